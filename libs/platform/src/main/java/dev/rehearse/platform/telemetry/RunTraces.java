package dev.rehearse.platform.telemetry;

import dev.rehearse.core.report.Result;
import dev.rehearse.core.text.Words;
import io.opentelemetry.api.trace.Span;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/** Adds this service's spans to the one trace of each run. */
@Singleton
public class RunTraces {
    /**
     * @param due when the platform was asked for it
     * @param began when its play did, if it had to wait for that
     * @param storing when the write of its result began
     */
    public record Times(Instant due, @Nullable Instant began, Instant storing) {}

    private final @Nullable Exporter exporter;
    private final double sample;

    RunTraces(OtlpSettings settings, @ConfigProperty(name = "quarkus.application.name") String service) {
        sample = settings.sample();
        if (!(sample >= 0 && sample <= 1)) {
            throw new IllegalArgumentException("REHEARSE_OTLP_SAMPLE must be from 0 to 1, not " + sample + ".");
        }
        exporter = settings.endpoint()
                .map(endpoint ->
                        new Exporter(service, endpoint, settings.headers().orElse(List.of())))
                .orElse(null);
    }

    public boolean exported() {
        return exporter != null;
    }

    /** @param key gives the {@link TraceIds}, and is asked only for a span or a line of the log */
    public RunStep begin(String step, @Nullable UUID batch, Supplier<UUID> key) {
        return RunStep.enter(batch, key, exporter == null ? null : start(exporter, step, new TraceIds(key.get())));
    }

    /** Ends a run's trace with its root. */
    public void stored(TraceIds ids, @Nullable UUID batch, Result result, Times times) {
        if (exporter == null || !ids.isAmong(sample)) {
            return;
        }
        Span root = RunStep.name(exporter.startRoot(ids, times.due()), UUID.fromString(result.id()), batch)
                .setAttribute("rehearse.outcome", Words.name(result.outcome()));
        if (result.fault() != null) {
            RunStep.markFailed(root, Words.name(result.fault()));
        }
        if (times.began() != null && times.began().isAfter(times.due())) {
            exporter.under(root, "due")
                    .setStartTimestamp(times.due())
                    .startSpan()
                    .end(times.began());
        }
        Instant now = Instant.now();
        exporter.under(root, "store")
                .setStartTimestamp(times.storing())
                .startSpan()
                .end(now);
        root.end(now);
    }

    /** After the workers have drained. */
    void flush(@Observes @Priority(30) ShutdownEvent event) {
        if (exporter != null) {
            exporter.close();
        }
    }

    private RunStep.@Nullable Traced start(Exporter to, String step, TraceIds ids) {
        return ids.isAmong(sample)
                ? new RunStep.Traced(to, to.underRoot(ids, step).startSpan())
                : null;
    }
}
