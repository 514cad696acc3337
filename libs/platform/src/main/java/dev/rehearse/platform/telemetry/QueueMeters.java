package dev.rehearse.platform.telemetry;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;

/** The metrics of the platform's own tables, and of each attempt at a job. */
@Singleton
@Startup
public class QueueMeters {
    /** What every queue reports, in this order. */
    public static final List<String> DEPTH = List.of("rehearse.jobs.backlog", "rehearse.jobs.oldest.waiting.seconds");

    /** This process's attempts at one queue's jobs. */
    public final class Attempts {
        private final String queue;
        private final Timer timer;
        private final Counter lost;

        private Attempts(String queue) {
            this.queue = queue;
            this.timer = meters.timer("rehearse.jobs", "queue", queue);
            this.lost = meters.counter("rehearse.attempts.lost", "queue", queue);
        }

        /** @param failed attempts before this one. A worker that died could not count its own, so the next one does */
        public Attempt begin(UUID batch, Supplier<UUID> key, int failed) {
            if (failed > 0) {
                lost.increment();
            }
            return new Attempt(traces.begin(queue, batch, key), timer, Timer.start());
        }
    }

    public record Attempt(RunStep step, Timer timer, Timer.Sample clock) {
        public void end() {
            clock.stop(timer);
            step.close();
        }
    }

    private final MeterRegistry meters;
    private final StoreGauges gauges;
    private final RunTraces traces;

    QueueMeters(MeterRegistry meters, StoreGauges gauges, RunTraces traces) {
        this.meters = meters;
        this.gauges = gauges;
        this.traces = traces;
        gauges.watch(
                List.of("rehearse.outbox.messages", "rehearse.outbox.oldest.seconds"),
                Tags.empty(),
                "select count(*), extract(epoch from now() - min(queued_at)) from platform.outbox");
        gauges.watch(List.of("rehearse.dead.letters.kept"), Tags.empty(), "select count(*) from platform.dead_letters");
        // A counter that first appears at 1 shows no increase.
        List.of("postgresql", "kafka", "scheduler").forEach(name -> meters.counter("rehearse.outages", "of", name));
    }

    public Attempts attemptsAt(String queue) {
        return new Attempts(queue);
    }

    /** For a worker on a queue of the inbox. */
    public Attempts workerOn(String queue, Supplier<Number> running) {
        watchInbox(queue);
        Gauge.builder("rehearse.jobs.running", running).tag("queue", queue).register(meters);
        return attemptsAt(queue);
    }

    public void watchInbox(String queue) {
        Tags tags = Tags.of("queue", queue);
        gauges.watch(DEPTH, tags, """
                select count(*), extract(epoch from now() - min(queued_at) filter (where holder is null))
                from platform.jobs where queue = ?""", queue);
        gauges.watch(
                List.of("rehearse.workers"),
                tags,
                "select count(*) from platform.workers where queue = ? and expires_at > now()",
                queue);
    }
}
