package dev.rehearse.platform.telemetry;

import static java.util.Objects.requireNonNullElseGet;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One service's turn at one run. Until it is closed, it names the run in what its thread logs and takes the spans of
 * its model calls. So it does for the threads that this one starts.
 */
public final class RunStep implements AutoCloseable {
    private static final InheritableThreadLocal<RunStep> CURRENT = new InheritableThreadLocal<>();

    record Traced(Exporter exporter, Span span) {}

    private final @Nullable UUID batch;
    private final Supplier<UUID> key;
    private final @Nullable Traced traced;
    private volatile @Nullable UUID storedId;
    private volatile boolean closed;

    private RunStep(@Nullable UUID batch, Supplier<UUID> key, @Nullable Traced traced) {
        this.batch = batch;
        this.key = key;
        this.traced = traced;
    }

    static RunStep enter(@Nullable UUID batch, Supplier<UUID> key, @Nullable Traced traced) {
        RunStep step = new RunStep(batch, key, traced);
        CURRENT.set(step);
        return step;
    }

    /** A pool's thread may outlive the step that happened to start it. */
    static Optional<RunStep> current() {
        return Optional.ofNullable(CURRENT.get()).filter(step -> !step.closed);
    }

    /** Says which run the current step is about. A recorded run's id does not follow from its place in a batch. */
    public static void isAbout(UUID run) {
        current().ifPresent(step -> step.storedId = run);
    }

    public void failed(Throwable cause) {
        if (traced != null) {
            markFailed(traced.span(), cause.getClass().getName());
        }
    }

    @Override
    public void close() {
        closed = true;
        CURRENT.remove();
        if (traced != null) {
            name(traced.span(), run(), batch).end();
        }
    }

    Map<String, String> logFields() {
        Map<String, String> fields =
                new HashMap<>(Map.of("run", run().toString(), "trace_id", new TraceIds(key.get()).trace()));
        if (batch != null) {
            fields.put("batch", batch.toString());
        }
        return fields;
    }

    Optional<Span> startCall(String name) {
        return Optional.ofNullable(traced)
                .map(parent -> parent.exporter()
                        .under(parent.span(), name)
                        .setSpanKind(SpanKind.CLIENT)
                        .startSpan());
    }

    static Span name(Span span, UUID run, @Nullable UUID batch) {
        span.setAttribute("rehearse.run", run.toString());
        return batch == null ? span : span.setAttribute("rehearse.batch", batch.toString());
    }

    /** Never with a message, which could quote a prompt or a transcript. */
    static void markFailed(Span span, String type) {
        span.setStatus(StatusCode.ERROR).setAttribute("error.type", type);
    }

    public UUID run() {
        return requireNonNullElseGet(storedId, key);
    }
}
