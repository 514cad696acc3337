package dev.rehearse.results.store;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.report.BatchInfo;
import dev.rehearse.core.report.Tally;
import dev.rehearse.platform.blob.Transcript;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.message.Intake;
import dev.rehearse.platform.message.Message;
import dev.rehearse.platform.message.Outbox;
import dev.rehearse.results.recorded.RecordedTraces;
import io.smallrye.common.annotation.Blocking;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jspecify.annotations.Nullable;

/** Stores what arrives from Kafka: in any order, and once however often it comes. A stored result never changes. */
@Singleton
public class Recorder {
    private final Intake intake;
    private final Database database;
    private final Outbox outbox;
    private final BatchStore batches;
    private final ResultWriter writer;
    private final LostRuns lostRuns;
    private final TranscriptWriter transcripts;
    private final RecordedTraces traces;
    private final Retries retries;
    private final ProjectLocks locks;
    private final Tombstones tombstones;
    private final Recovery recovery;

    Recorder(
            Intake intake,
            Database database,
            Outbox outbox,
            BatchStore batches,
            ResultWriter writer,
            LostRuns lostRuns,
            TranscriptWriter transcripts,
            RecordedTraces traces,
            Retries retries,
            ProjectLocks locks,
            Tombstones tombstones,
            Recovery recovery) {
        this.recovery = recovery;
        this.locks = locks;
        this.tombstones = tombstones;
        this.retries = retries;
        this.transcripts = transcripts;
        this.traces = traces;
        this.intake = intake;
        this.database = database;
        this.outbox = outbox;
        this.batches = batches;
        this.writer = writer;
        this.lostRuns = lostRuns;
    }

    @Incoming("results-in")
    @Blocking
    void receive(ConsumerRecords<String, byte[]> records) throws InterruptedException {
        intake.take(records, this::store);
    }

    private void store(List<Intake.Delivery> deliveries) {
        // Sorted, so that replicas lock batches in the same order.
        SortedMap<UUID, Arrivals> arrivals = new TreeMap<>();
        BiFunction<UUID, UUID, Arrivals> of =
                (project, batch) -> arrivals.computeIfAbsent(batch, key -> new Arrivals(project, batch));
        List<UUID> removed = new ArrayList<>();
        List<Message.ProjectRestored> restored = new ArrayList<>();
        List<Message.RunRecorded> recorded = new ArrayList<>();
        for (Intake.Delivery delivery : deliveries) {
            switch (delivery.message()) {
                case Message.BatchStarted started ->
                    of.apply(started.project(), started.info().id()).started = started;
                case Message.RunPlayed played
                when played.kind() == BatchInfo.Kind.RUN -> {
                    Arrivals group =
                            of.apply(played.run().project(), played.run().batch());
                    group.played.put(played.id(), played.transcript());
                    group.checks = played.checks();
                }
                case Message.RunEvaluated run -> {
                    Arrivals group = of.apply(
                            run.verdict().run().project(), run.verdict().run().batch());
                    group.played.put(UUID.fromString(run.verdict().result().id()), run.transcript());
                    group.judged.add(run.verdict());
                }
                case Message.RunRecorded run -> recorded.add(run);
                case Message.RunJudged judged ->
                    of.apply(judged.run().project(), judged.run().batch())
                            .judged
                            .add(judged);
                case Message.RunsLost lost ->
                    of.apply(lost.runs().project(), lost.runs().batch()).judged.addAll(lostRuns.errors(lost));
                case Message.ProjectRestored project -> restored.add(project);
                case Message.ProjectRemoved project -> removed.add(project.project());
                default -> {}
            }
        }
        long finished = database.inLeasedTransaction(() -> {
            dropDeleted(arrivals.values());
            return arrivals.values().stream().filter(this::storeAndFinish).count();
        });
        if (finished > 0) {
            batches.someFinished();
        }
        traces.store(recorded);
        restored.forEach(this::endUnfinished);
        removed.forEach(this::removeProject);
    }

    private void endUnfinished(Message.ProjectRestored restored) {
        UUID project = restored.project();
        recovery.repeatFinishes(restored);
        recovery.unannounced(restored).forEach(info -> announce(new Message.BatchStarted(project, info)));
        for (BatchInfo batch : recovery.unfinished(restored)) {
            Arrivals errors = new Arrivals(project, batch.id());
            errors.lastToCome = true;
            recovery.lostRuns(project, batch).forEach(lost -> errors.judged.addAll(lostRuns.errors(lost)));
            database.transact(() -> {
                dropDeleted(List.of(errors));
                storeAndFinish(errors);
                // Whatever jobs are left would only spend money.
                outbox.add(new Message.BatchCancelled(project, batch.id()));
            });
        }
    }

    private void dropDeleted(Collection<Arrivals> arrivals) {
        locks.joinWriters(arrivals.stream().map(arrived -> arrived.project).toList());
        Function<Message.RunJudged, UUID> run =
                judged -> UUID.fromString(judged.result().id());
        Set<UUID> deleted = tombstones.among(arrivals.stream()
                .flatMap(arrived -> Stream.concat(
                        arrived.played.keySet().stream(),
                        arrived.judged.stream().map(run)))
                .toList());
        for (Arrivals arrived : arrivals) {
            arrived.played.keySet().removeAll(deleted);
            arrived.judged.removeIf(judged -> deleted.contains(run.apply(judged)));
        }
    }

    private boolean storeAndFinish(Arrivals arrived) {
        if (arrived.started != null) {
            announce(arrived.started);
        }
        int played = transcripts.add(arrived.project, arrived.played).size();
        Tally judged = writer.addResults(
                arrived.project, arrived.batch, retries.withEarlierAttempts(arrived.batch, arrived.judged));
        Standing standing = database.query(
                        """
                insert into results.batches as old (id, project, played, passed, failed, errors, unchecked, checks) values (?, ?, ?, ?, ?, ?, ?, ?)
                on conflict (id) do update set played = old.played + excluded.played, passed = old.passed + excluded.passed,
                    failed = old.failed + excluded.failed, errors = old.errors + excluded.errors, unchecked = old.unchecked + excluded.unchecked,
                    checks = coalesce(old.checks, excluded.checks)
                returning not done and passed + failed + errors + unchecked >= runs, runs, retries, retry""",
                        row -> new Standing(row.getBoolean(1), row.getInt(2), row.getInt(3), row.getString(4)),
                        arrived.batch,
                        arrived.project,
                        played,
                        judged.passed(),
                        judged.failed(),
                        judged.errors(),
                        judged.skipped(),
                        arrived.checks)
                .getFirst();
        boolean playsOn = standing.retry() != null
                && retries.askForDue(
                        (Message.RunsDue) Json.read(standing.retry(), Message.class),
                        standing.runs(),
                        standing.retries());
        boolean finished =
                standing.allJudged() && !playsOn && database.update("""
                update results.batches b set done = true
                where id = ? and (? or played >= runs + retried or not exists (
                    select from results.results r where batch = b.id and transcript is not null
                    and not exists (select from results.transcripts where id = r.id)))""", arrived.batch, arrived.lastToCome) > 0;
        if (finished) {
            outbox.add(new Message.BatchFinished(arrived.project, arrived.batch));
        }
        return finished;
    }

    private void announce(Message.BatchStarted started) {
        BatchInfo info = started.info();
        database.update(
                """
                insert into results.batches (id, project, info, runs, created_at, listed, retries, retry, suite, version) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                on conflict (id) do update set info = excluded.info, runs = excluded.runs, created_at = excluded.created_at,
                    listed = excluded.listed, retries = excluded.retries, retry = excluded.retry, suite = excluded.suite, version = excluded.version""",
                info.id(),
                started.project(),
                Json.text(info),
                info.runs(),
                info.createdAt(),
                info.kind() != BatchInfo.Kind.TRACES,
                info.retries(),
                started.retry() == null ? null : Json.text(started.retry()),
                info.suite(),
                info.kind() == BatchInfo.Kind.TRACES
                                || info.kind() == BatchInfo.Kind.BACKTEST
                                || info.version().isEmpty()
                        ? null
                        : info.version());
    }

    private void removeProject(UUID project) {
        database.update(
                "delete from results.members where batch in (select id from results.batches where project = ?)",
                project);
        for (String table : List.of(
                "retention", "deleted", "labels", "results", "superseded", "transcripts", "schemas", "batches")) {
            database.update("delete from results." + table + " where project = ?", project);
        }
    }

    private record Standing(
            boolean allJudged,
            int runs,
            int retries,
            @Nullable String retry) {}

    private static final class Arrivals {
        final UUID project;
        final UUID batch;
        final Map<UUID, Transcript> played = new HashMap<>();
        final List<Message.RunJudged> judged = new ArrayList<>();

        Message.@Nullable BatchStarted started;

        @Nullable
        String checks;

        /** Whether transcripts that are still missing have been given up. */
        boolean lastToCome;

        Arrivals(UUID project, UUID batch) {
            this.project = project;
            this.batch = batch;
        }
    }
}
