package dev.rehearse.results.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.report.BatchInfo;
import dev.rehearse.core.report.Result;
import dev.rehearse.core.rules.Outcome;
import dev.rehearse.core.run.Ending;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.suite.Checks;
import dev.rehearse.core.text.Words;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.message.Message;
import dev.rehearse.platform.message.Span;
import dev.rehearse.platform.telemetry.RunTraces;
import dev.rehearse.platform.telemetry.TraceIds;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Counts new results and ends their traces, once their transaction has committed. */
@Singleton
class Receipts {
    /** @param due when their batch began, if that is known and a trace needs it */
    record Written(List<Message.RunJudged> runs, @Nullable Instant due, Instant storing) {}

    private final Database database;
    private final RunTraces traces;
    private final Event<Written> written;
    private final Counter lost;
    private final Map<Outcome, Counter> outcomes = new EnumMap<>(Outcome.class);
    private final Map<Fault, Counter> faults = new EnumMap<>(Fault.class);

    Receipts(Database database, RunTraces traces, Event<Written> written, MeterRegistry meters) {
        this.database = database;
        this.traces = traces;
        this.written = written;
        this.lost = meters.counter("rehearse.runs.lost");
        for (Outcome outcome : Outcome.values()) {
            outcomes.put(outcome, meters.counter("rehearse.results", "outcome", Words.name(outcome)));
        }
        for (Fault fault : Fault.values()) {
            faults.put(fault, meters.counter("rehearse.faults", "fault", Words.name(fault)));
        }
    }

    /** @param added the ids of those runs whose results were new */
    void note(UUID batch, List<Message.RunJudged> runs, List<String> added, Instant storing) {
        Set<String> unseen = new HashSet<>(added);
        written.fire(new Written(
                runs.stream().filter(run -> unseen.remove(run.result().id())).toList(),
                traces.exported() ? start(batch) : null,
                storing));
    }

    void committed(@Observes(during = TransactionPhase.AFTER_SUCCESS) Written stored) {
        for (Message.RunJudged run : stored.runs()) {
            requireNonNull(outcomes.get(run.result().outcome())).increment();
            if (run.transcript() == null) {
                lost.increment();
            }
            if (run.result().fault() != null && !cancelled(run.result())) {
                requireNonNull(faults.get(run.result().fault())).increment();
            }
            if (traces.exported()) {
                trace(run, stored);
            }
        }
    }

    /** Such a result has the platform's fault too, but somebody asked for it. */
    private static boolean cancelled(Result result) {
        return result.ended() == Ending.CANCELLED
                || result.findings().stream()
                        .anyMatch(finding -> finding.message().equals(Checks.CANCELLED));
    }

    private void trace(Message.RunJudged run, Written stored) {
        Result result = run.result();
        Instant began = requireNonNull(result.startedAt());
        Instant storing = stored.storing();
        RunTraces.Times times = switch (run.kind()) {
            // A retry was not due when its batch began.
            case RUN ->
                new RunTraces.Times(
                        result.attempts() == null ? requireNonNullElse(stored.due(), began) : began, began, storing);
            case EVALUATION -> new RunTraces.Times(began, null, storing);
            // Their batch stays open, and may be far older than they are.
            case TRACES -> new RunTraces.Times(storing, null, storing);
            default -> new RunTraces.Times(requireNonNullElse(stored.due(), storing), null, storing);
        };
        if (run.kind() == BatchInfo.Kind.EVALUATION) {
            traces.stored(new TraceIds(UUID.fromString(result.id())), null, result, times);
        } else {
            UUID batch = run.run().batch();
            traces.stored(new TraceIds(Span.runId(batch, run.run().from())), batch, result, times);
        }
    }

    private @Nullable Instant start(UUID batch) {
        return database
                .query(
                        "select created_at from results.batches where id = ? and created_at is not null",
                        row -> row.getTimestamp(1).toInstant(),
                        batch)
                .stream()
                .findFirst()
                .orElse(null);
    }
}
