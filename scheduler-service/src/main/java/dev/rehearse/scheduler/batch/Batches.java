package dev.rehearse.scheduler.batch;

import static java.util.Objects.requireNonNull;

import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.report.BatchInfo;
import dev.rehearse.core.report.Cap;
import dev.rehearse.core.run.Setup;
import dev.rehearse.core.suite.Agent;
import dev.rehearse.core.suite.Checks;
import dev.rehearse.core.suite.Library;
import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.core.suite.Suite;
import dev.rehearse.core.suite.SuiteBundle;
import dev.rehearse.core.suite.SuiteLoader;
import dev.rehearse.core.suite.Tool;
import dev.rehearse.platform.Settings;
import dev.rehearse.platform.blob.Blobs;
import dev.rehearse.platform.blob.Transcripts;
import dev.rehearse.platform.catalog.PinnedChecks;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.http.Problem;
import dev.rehearse.platform.limit.ProjectLimits;
import dev.rehearse.platform.message.Intake;
import dev.rehearse.platform.message.Message;
import dev.rehearse.platform.message.Outbox;
import dev.rehearse.platform.message.Span;
import dev.rehearse.platform.spend.Caps;
import dev.rehearse.scheduler.connection.ConnectionView;
import dev.rehearse.scheduler.connection.Connections;
import dev.rehearse.scheduler.connection.StoredConnection;
import dev.rehearse.scheduler.project.Project;
import dev.rehearse.scheduler.suite.ProjectLibrary;
import dev.rehearse.scheduler.suite.SuiteVersion;
import dev.rehearse.scheduler.thread.ThreadStore;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.common.annotation.Blocking;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jspecify.annotations.Nullable;

/** Starts, cancels and closes batches. It never waits for a run. */
@Singleton
@io.quarkus.arc.Unremovable
public class Batches {
    private static final int RUNS_PER_MESSAGE = 250;

    /** Batches that results starts, and that are listed and cancelled here like any other. Those of traces are too many. */
    private static final Set<BatchInfo.Kind> ADOPTED = Set.of(BatchInfo.Kind.IMPORT, BatchInfo.Kind.BACKTEST);

    /** @param problem why no batch could start */
    public record Readiness(
            int cases,
            int runs,
            List<String> warnings,
            @Nullable String problem) {}

    private final Database database;
    private final Blobs blobs;
    private final Outbox outbox;
    private final Intake intake;
    private final Connections connections;
    private final ThreadStore threads;
    private final Caps caps;
    private final ProjectLimits limits;
    private final Optional<ModelRef> defaultJudge;
    private final Counter started;

    Batches(
            Database database,
            Blobs blobs,
            Outbox outbox,
            Intake intake,
            Connections connections,
            ThreadStore threads,
            Caps caps,
            ProjectLimits limits,
            Settings settings,
            MeterRegistry meters) {
        this.limits = limits;
        this.database = database;
        this.blobs = blobs;
        this.outbox = outbox;
        this.intake = intake;
        this.connections = connections;
        this.threads = threads;
        this.caps = caps;
        this.defaultJudge = settings.judgeModel().map(ModelRef::parse);
        this.started = meters.counter("rehearse.batches.started");
    }

    Batch start(UUID project, BatchRequest request, @Nullable String idempotencyKey) {
        return database.inTransaction(() -> Optional.ofNullable(idempotencyKey)
                .flatMap(key -> startedBefore(project, request, key))
                .orElseGet(() -> create(project, request, idempotencyKey)));
    }

    /** Its connections need not exist yet. */
    Suite plan(UUID project, BatchRequest request) {
        return database.inTransaction(() -> load(
                project,
                SuiteVersion.resolve(project, request.suite()).version,
                request,
                new ProjectLibrary(project, threads, judgeOf(request))));
    }

    public Readiness readiness(UUID project, String version) {
        try {
            Suite suite = playable(
                    project, version, BatchRequest.plain(version, null), connections.available(project, List.of()));
            return new Readiness(suite.cases().size(), suite.runs(), suite.warnings(), null);
        } catch (BadInput wrong) {
            return new Readiness(
                    0, 0, List.of(), wrong.place().map(BadInput.Place::cause).orElse(wrong.getMessage()));
        }
    }

    void cancel(UUID project, UUID id) {
        database.transact(() -> {
            if (Batch.update(
                            "cancelled = true where project = ?1 and id = ?2 and not finished and not cancelled",
                            project,
                            id)
                    > 0) {
                outbox.add(new Message.BatchCancelled(project, id));
            }
        });
    }

    /** For a platform that knows that every command has ended. Returns whether any such batch is still under way. */
    public boolean cancelAttended() {
        return database.inTransaction(() -> {
            List<Batch> abandoned = Batch.list("attended and not finished");
            abandoned.forEach(batch -> cancel(batch.project, batch.id));
            return !abandoned.isEmpty();
        });
    }

    @Incoming("scheduler-in")
    @Blocking
    void receive(ConsumerRecords<String, byte[]> records) throws InterruptedException {
        intake.take(
                records,
                deliveries -> deliveries.forEach(delivery -> {
                    if (delivery.message() instanceof Message.BatchStarted announced
                            && ADOPTED.contains(announced.info().kind())) {
                        adopt(announced.project(), announced.info());
                    } else if (delivery.message() instanceof Message.BatchFinished finished) {
                        database.transact(() -> {
                            boolean capped = caps.find(finished.batch())
                                    .filter(Cap::stopped)
                                    .isPresent();
                            Batch.update(
                                    "finished = true" + (capped ? ", cancelled = true" : "") + " where id = ?1",
                                    finished.batch());
                            StoredConnection.delete(
                                    "project = ?1 and batch = ?2", finished.project(), finished.batch());
                        });
                    }
                }));
    }

    private void adopt(UUID project, BatchInfo info) {
        database.update("""
                insert into scheduler.batches (id, project, suite, label, info, attended, cancelled, finished, request_hash, created_at)
                select ?, id, ?, ?, ?, false, false, false, '', ? from scheduler.projects where id = ? on conflict do nothing""", info.id(), info.suite(), info.label(), Json.text(info), info.createdAt(), project);
    }

    private Optional<Batch> startedBefore(UUID project, BatchRequest request, String key) {
        // Makes the second of two equal requests wait for the first to commit.
        database.query("select pg_advisory_xact_lock(hashtextextended(?, 0))", row -> true, project + key);
        Optional<Batch> earlier =
                Batch.find("project = ?1 and idempotencyKey = ?2", project, key).firstResultOptional();
        if (earlier.isPresent() && !earlier.get().requestHash.equals(request.hash())) {
            throw new Problem(409, "This Idempotency-Key was already used for a different request.");
        }
        return earlier;
    }

    private Batch create(UUID project, BatchRequest request, @Nullable String idempotencyKey) {
        String version = SuiteVersion.resolve(project, request.suite()).version;
        Map<String, ConnectionView> available = connections.available(project, request.connections());
        Suite suite = playable(project, version, request, available);
        ProjectLimits.Standing standing = limits.of(project);
        if (standing.exhaustedBy(0) && !suite.connections().isEmpty()) {
            throw new Problem(402, "No batch was started: " + standing.exhaustion());
        }
        Checks checks = Checks.of(suite, 1);
        BatchInfo info = new BatchInfo(
                UUID.randomUUID(),
                BatchInfo.Kind.RUN,
                suite.name(),
                version,
                blobs.put(project, Json.bytes(suite)),
                request.label(),
                suite.agentLabel(),
                Instant.now().truncatedTo(ChronoUnit.MILLIS),
                suite.runs(),
                suite.gate(),
                checks.names(),
                suite.criteria(),
                checks.definitions(),
                suite.warnings(),
                List.of(),
                suite.retries(),
                suite.agents().size() > 1
                        ? suite.agents().stream().map(Agent::label).toList()
                        : List.of());

        Batch batch = new Batch();
        batch.id = info.id();
        batch.project = project;
        batch.suite = suite.name();
        batch.label = info.label();
        batch.info = Json.text(info);
        batch.attended = request.attended();
        batch.idempotencyKey = idempotencyKey;
        batch.requestHash = request.hash();
        batch.createdAt = info.createdAt();
        batch.persist();
        if (request.maxCost() != null) {
            caps.set(project, info.id(), request.maxCost());
        }
        request.connections().stream()
                .filter(connection -> suite.connections().contains(connection.name()))
                .forEach(connection -> connections.save(project, info.id(), connection));
        announce(
                project,
                info,
                suite,
                checks,
                name -> requireNonNull(available.get(name)).concurrency());
        started.increment();
        return batch;
    }

    private Suite playable(UUID project, String version, BatchRequest request, Map<String, ConnectionView> available) {
        Suite suite = load(project, version, request, new BatchLibrary(project, threads, available, judgeOf(request)));
        request.selection().cast().checkComplete(suite);
        return suite;
    }

    private Suite load(UUID project, String version, BatchRequest request, Library library) {
        SuiteLoader loader = new SuiteLoader(Json.read(blobs.get(project, version), SuiteBundle.class), library);
        // Again, for a PDF's text and for what was stored before masking was turned on.
        return Project.masks(project).mask(loader.load(request.selection()), Suite.class);
    }

    private Optional<ModelRef> judgeOf(BatchRequest request) {
        return Optional.ofNullable(request.judgeModel()).or(() -> defaultJudge);
    }

    private void announce(UUID project, BatchInfo info, Suite suite, Checks checks, ToIntFunction<String> concurrency) {
        Setup setup = new Setup(
                info.agent(),
                suite.agent().prompt(),
                suite.tools().stream().map(Tool::name).toList());
        String base = blobs.put(project, Json.bytes(new Transcripts.Base(suite.state(), setup)));
        int playWidth = suite.width(concurrency);
        int judgeWidth = suite.judge() == null
                ? PinnedChecks.WIDTH_WITHOUT_JUDGE
                : concurrency.applyAsInt(suite.judge().model().connection());

        Function<Checks, Message.RunsDue> allAgainst = wanted -> new Message.RunsDue(
                new Span(project, info.id(), 0, info.runs()),
                info.plan(),
                blobs.put(project, Json.bytes(wanted)),
                base,
                playWidth,
                judgeWidth,
                suite.sandbox() != null);
        Message.RunsDue due = allAgainst.apply(checks);
        Message.RunsDue retry = info.retries() > 0 ? allAgainst.apply(checks.judgedAfresh()) : null;
        List<Message> messages = new ArrayList<>(List.of(new Message.BatchStarted(project, info, retry)));
        for (int from = 0; from < info.runs(); from += RUNS_PER_MESSAGE) {
            Span runs = new Span(project, info.id(), from, Math.min(from + RUNS_PER_MESSAGE, info.runs()));
            messages.add(due.of(runs));
        }
        outbox.add(messages.stream().map(Outbox.Letter::of).toList());
    }
}
