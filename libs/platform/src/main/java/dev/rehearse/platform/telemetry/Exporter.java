package dev.rehearse.platform.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporterBuilder;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.IdGenerator;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The OpenTelemetry SDK, which is loaded only if there is an endpoint. A slow collector loses spans, and holds up no run. */
final class Exporter implements AutoCloseable {
    private static final ThreadLocal<TraceIds> NEXT_ROOT = new ThreadLocal<>();

    /** The SDK takes a span's own id from nowhere else. */
    private static final class RootIds implements IdGenerator {
        @Override
        public String generateSpanId() {
            TraceIds root = NEXT_ROOT.get();
            return root == null ? IdGenerator.random().generateSpanId() : root.root();
        }

        @Override
        public String generateTraceId() {
            return requireNonNull(NEXT_ROOT.get()).trace();
        }
    }

    private final SdkTracerProvider provider;
    private final Tracer tracer;

    Exporter(String service, String endpoint, List<String> headers) {
        provider = SdkTracerProvider.builder()
                .addResource(Resource.create(Attributes.of(AttributeKey.stringKey("service.name"), service)))
                .setIdGenerator(new RootIds())
                .addSpanProcessor(BatchSpanProcessor.builder(sender(endpoint, headers))
                        .setScheduleDelay(Duration.ofSeconds(1))
                        .setMaxQueueSize(32_768)
                        .setMaxExportBatchSize(2048)
                        .build())
                .build();
        tracer = provider.get("dev.rehearse");
    }

    Span startRoot(TraceIds ids, Instant start) {
        NEXT_ROOT.set(ids);
        try {
            return tracer.spanBuilder("run")
                    .setNoParent()
                    .setStartTimestamp(start)
                    .startSpan();
        } finally {
            NEXT_ROOT.remove();
        }
    }

    /** The root itself is sent last, by the service that stores the result. */
    SpanBuilder underRoot(TraceIds ids, String name) {
        return under(
                Span.wrap(SpanContext.createFromRemoteParent(
                        ids.trace(), ids.root(), TraceFlags.getSampled(), TraceState.getDefault())),
                name);
    }

    SpanBuilder under(Span parent, String name) {
        return tracer.spanBuilder(name).setParent(Context.root().with(parent));
    }

    @Override
    public void close() {
        provider.close();
    }

    private static OtlpHttpSpanExporter sender(String endpoint, List<String> headers) {
        if (!endpoint.matches("https?://[^/].*")) {
            throw new IllegalArgumentException("The OTLP endpoint '" + endpoint
                    + "' must be an http or https URL, such as http://collector:4318.");
        }
        OtlpHttpSpanExporterBuilder sender =
                OtlpHttpSpanExporter.builder().setEndpoint(endpoint.replaceFirst("/*$", "/v1/traces"));
        for (String header : headers) {
            String[] parts = header.split("=", 2);
            if (parts.length < 2) {
                throw new IllegalArgumentException("The OTLP headers must be name=value, with commas between.");
            }
            // A plus is no space here, and base64 has them.
            sender.addHeader(
                    parts[0].strip(), URLDecoder.decode(parts[1].strip().replace("+", "%2B"), UTF_8));
        }
        return sender.build();
    }
}
