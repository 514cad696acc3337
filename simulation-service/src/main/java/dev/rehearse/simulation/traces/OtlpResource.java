package dev.rehearse.simulation.traces;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.traces.Otlp;
import dev.rehearse.core.traces.TraceSpan;
import dev.rehearse.platform.access.Caller;
import dev.rehearse.platform.catalog.Catalog;
import dev.rehearse.platform.http.Problem;
import dev.rehearse.platform.http.Requests;
import dev.rehearse.platform.http.Takes;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceResponse;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestHeader;
import org.jspecify.annotations.Nullable;

@Path(OtlpResource.BASE)
@RunOnVirtualThread
public class OtlpResource {
    static final String BASE = "/api/v1/otlp";
    private static final String SUITE = "Rehearse-Suite";

    private final Caller caller;
    private final Catalog catalog;
    private final SpanIntake intake;

    OtlpResource(Caller caller, Catalog catalog, SpanIntake intake) {
        this.caller = caller;
        this.catalog = catalog;
        this.intake = intake;
    }

    @POST
    @Path("v1/traces")
    @Operation(
            summary = "Take spans over OTLP/HTTP",
            description = "Protobuf or JSON, gzipped or not. Each trace of an agent becomes a run.")
    @Takes(megabytes = 64)
    public Response export(
            @RestHeader("Content-Type") @Nullable String contentType,
            @RestHeader("Content-Encoding") @Nullable String compression,
            @RestHeader(SUITE) @Nullable String suite,
            byte[] body) {
        OtlpEncoding encoding = OtlpEncoding.of(contentType)
                .orElseThrow(() -> new Problem(415, "Send application/x-protobuf or application/json."));
        String checkedSuite = Requests.parameter(SUITE, suite).ifPresent(Field::label);
        JsonNode document = encoding.read(decompressed(requireNonNullElse(body, new byte[0]), compression));

        Refusals refusals = new Refusals();
        var masks = catalog.masks(caller.project());
        List<TraceSpan> spans = Otlp.spans(document, refusals::add).stream()
                .map(span -> span.mapContent(masks::mask))
                .toList();
        intake.store(caller.project(), checkedSuite, spans, refusals);

        ExportTraceServiceResponse.Builder answer = ExportTraceServiceResponse.newBuilder();
        if (refusals.count() > 0) {
            answer.getPartialSuccessBuilder()
                    .setRejectedSpans(refusals.count())
                    .setErrorMessage(refusals.firstReason());
        } else if (!document.isEmpty() && !Otlp.recognises(document)) {
            answer.getPartialSuccessBuilder()
                    .setErrorMessage("The body has no 'resourceSpans', so nothing was stored.");
        }
        return Response.ok(encoding.write(answer.build()), encoding.mediaType()).build();
    }

    private static byte[] decompressed(byte[] body, @Nullable String compression) {
        return switch (requireNonNullElse(compression, "identity").toLowerCase(Locale.ROOT)) {
            case "identity", "" -> body;
            case "gzip" -> gunzipped(body);
            default -> throw new Problem(415, "Send the body with 'Content-Encoding: gzip', or uncompressed.");
        };
    }

    private static byte[] gunzipped(byte[] body) {
        try (InputStream content = new GZIPInputStream(new ByteArrayInputStream(body))) {
            return content.readAllBytes();
        } catch (IOException e) {
            throw new BadInput("The body is not valid gzip.");
        }
    }
}
