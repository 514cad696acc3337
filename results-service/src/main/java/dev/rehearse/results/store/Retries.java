package dev.rehearse.results.store;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.report.BatchInfo;
import dev.rehearse.core.report.Result;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.message.Message;
import dev.rehearse.platform.message.Outbox;
import dev.rehearse.platform.message.Span;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Has failed runs played again, in their own batch. What is due follows from the stored rows, and is marked in the
 * transaction that asks for it, so each attempt is asked for once, whatever comes twice or out of order.
 */
@Singleton
class Retries {
    private final Database database;
    private final Outbox outbox;

    Retries(Database database, Outbox outbox) {
        this.database = database;
        this.outbox = outbox;
    }

    /**
     * The verdicts, those on further attempts with their earlier ones. An attempt that was never asked for is left out: it
     * comes from a Kafka that is ahead of a restored database, and would count as a further run.
     */
    List<Message.RunJudged> withEarlierAttempts(UUID batch, List<Message.RunJudged> verdicts) {
        if (verdicts.isEmpty() || verdicts.getFirst().kind() != BatchInfo.Kind.RUN) {
            return verdicts;
        }
        Map<Integer, Optional<Result>> previous = database
                .query(
                        """
                select place, r.result from results.batches b cross join unnest(?) as place
                        left join results.results r on r.batch = b.id and r.run_index = place - b.runs and r.retried
                        where b.id = ? and place >= b.runs""",
                        row -> Map.entry(
                                row.getInt(1),
                                Optional.ofNullable(row.getBytes(2)).map(earlier -> Json.read(earlier, Result.class))),
                        Database.column(verdicts, verdict -> verdict.run().from(), Integer[]::new),
                        batch)
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (first, again) -> first));
        return verdicts.stream()
                .flatMap(verdict -> {
                    Optional<Result> earlier = previous.get(verdict.run().from());
                    return earlier == null
                            ? Stream.of(verdict)
                            : earlier
                                    .map(result -> verdict.with(verdict.result().after(result)))
                                    .stream();
                })
                .toList();
    }

    /**
     * Within the transaction that holds the batch's row. The runs that are asked for count as unjudged again.
     *
     * @param template asks for a further attempt, once it is given the run
     * @return whether any was due
     */
    boolean askForDue(Message.RunsDue template, int runs, int retries) {
        Span batch = template.runs();
        List<Integer> due = database.query(
                "update results.results set retried = true where batch = ? and retryable and not retried and run_index < ? returning run_index",
                row -> row.getInt(1) + runs,
                batch.batch(),
                runs * retries);
        if (due.isEmpty()) {
            return false;
        }
        database.update(
                "update results.batches set failed = failed - ?, retried = retried + ? where id = ?",
                due.size(),
                due.size(),
                batch.batch());
        outbox.add(due.stream()
                .map(index -> Outbox.Letter.of(template.of(Span.of(batch.project(), batch.batch(), index))))
                .toList());
        return true;
    }
}
