package dev.rehearse.results.store;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.report.BatchInfo;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.message.Message;
import dev.rehearse.platform.message.Outbox;
import dev.rehearse.platform.message.Span;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Finds what a restored database's batches still wait for. It may have been in Kafka at the time, and never come. */
@Singleton
class Recovery {
    private static final String CAUSE = "it was under way when the database was restored, and an operator ended it";

    private final Database database;
    private final Outbox outbox;

    Recovery(Database database, Outbox outbox) {
        this.database = database;
        this.outbox = outbox;
    }

    /** The project's batches whose announcement has not come. */
    List<BatchInfo> unannounced(Message.ProjectRestored restored) {
        Set<UUID> announced = Set.copyOf(among(restored.unfinished(), "runs is not null"));
        return Stream.concat(
                        restored.unfinished().stream().filter(info -> !announced.contains(info.id())),
                        batches(restored, "runs is null").stream())
                .toList();
    }

    List<BatchInfo> unfinished(Message.ProjectRestored restored) {
        return batches(restored, "not done");
    }

    /** The runs without a result, further attempts that were asked for included. */
    List<Message.RunsLost> lostRuns(UUID project, BatchInfo batch) {
        return database.query(
                """
                with missing (run_index) as (
                    (select generate_series(0, ? - 1) union select run_index + ? from results.results where batch = ? and retried)
                    except select run_index from results.results where batch = ?)
                select min(run_index), max(run_index) + 1
                from (select run_index, run_index / ? as attempt, run_index - row_number() over (order by run_index) as stretch from missing) runs
                group by attempt, stretch""",
                row -> new Message.RunsLost(new Span(project, batch.id(), row.getInt(1), row.getInt(2)), CAUSE),
                batch.runs(),
                batch.runs(),
                batch.id(),
                batch.id(),
                batch.runs());
    }

    /** Tells the scheduler again of the batches that had finished without its hearing of it. */
    void repeatFinishes(Message.ProjectRestored restored) {
        database.transact(() -> among(restored.unfinished(), "done")
                .forEach(batch -> outbox.add(new Message.BatchFinished(restored.project(), batch))));
    }

    private List<UUID> among(List<BatchInfo> batches, String condition) {
        return database.query(
                "select id from results.batches where id = any(?) and " + condition,
                row -> row.getObject(1, UUID.class),
                (Object) Database.column(batches, BatchInfo::id, UUID[]::new));
    }

    private List<BatchInfo> batches(Message.ProjectRestored restored, String condition) {
        return database
                .query(
                        "select info from results.batches where project = ? and info is not null and " + condition,
                        row -> Json.read(row.getString(1), BatchInfo.class),
                        restored.project())
                .stream()
                .filter(info -> info.createdAt().isBefore(restored.before()))
                .toList();
    }
}
