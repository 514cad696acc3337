package dev.rehearse.results.recorded;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rehearse.core.formats.RunFiles;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.mask.Masks;
import dev.rehearse.core.report.BatchInfo;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.suite.Checks;
import dev.rehearse.core.text.Hashes;
import dev.rehearse.platform.blob.Screenshots;
import dev.rehearse.platform.blob.Transcript;
import dev.rehearse.platform.blob.Transcripts;
import dev.rehearse.platform.catalog.Catalog;
import dev.rehearse.platform.catalog.PinnedChecks;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.message.Outbox;
import dev.rehearse.results.store.ProjectLocks;
import dev.rehearse.results.store.Tombstones;
import dev.rehearse.results.store.TranscriptWriter;
import jakarta.inject.Singleton;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Stores the runs of a file, and has the new ones checked. It is all or nothing. */
@Singleton
class Imports {
    private static final String UNFILED = "imported";
    private static final int RUNS_PER_INSERT = 200;
    private static final int BYTES_PER_INSERT = 8 << 20;
    private static final int MAX_PROBLEMS = 100;

    /** @param suite whose checks apply; without one the runs are only stored */
    record Request(
            String file,
            @Nullable String suite,
            @Nullable String label,
            @Nullable Double sample,
            @Nullable String judgeModel) {}

    /** @param batch null when no run was new */
    public record Imported(
            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            UUID batch,

            int runs,
            int added,
            List<String> problems) {}

    private final Database database;
    private final Outbox outbox;
    private final Orders orders;
    private final Catalog catalog;
    private final Transcripts transcripts;
    private final Screenshots screenshots;
    private final TranscriptWriter writer;
    private final ProjectLocks locks;
    private final Tombstones tombstones;

    Imports(
            Database database,
            Outbox outbox,
            Orders orders,
            Catalog catalog,
            Transcripts transcripts,
            Screenshots screenshots,
            TranscriptWriter writer,
            ProjectLocks locks,
            Tombstones tombstones) {
        this.locks = locks;
        this.tombstones = tombstones;
        this.database = database;
        this.outbox = outbox;
        this.orders = orders;
        this.catalog = catalog;
        this.transcripts = transcripts;
        this.screenshots = screenshots;
        this.writer = writer;
    }

    Imported store(UUID project, Request request, byte[] file) {
        PinnedChecks pinned = request.suite() == null
                ? orders.none(project, UNFILED)
                : orders.required(project, request.suite(), null, request.judgeModel());
        Checks checks = orders.checks(project, pinned);
        Reading reading = new Reading(
                catalog.masks(project),
                new CheckBatch.Order(
                        project,
                        BatchInfo.Kind.IMPORT,
                        checks.name(),
                        request.label(),
                        pinned,
                        checks,
                        requireNonNullElse(request.sample(), checks.sample())));
        return database.inTransaction(() -> {
            // Two imports that share runs in another order would deadlock.
            locks.changeRuns(project);
            RunFiles.read(request.file(), new ByteArrayInputStream(file), "", reading);
            return reading.finish(request.file());
        });
    }

    private final class Reading implements RunFiles.Sink {
        private final Masks masks;
        private final CheckBatch.Order order;
        private final CheckBatch batch;
        private final Instant now = Instant.now();
        private final List<byte[]> pending = new ArrayList<>();
        private final Deque<List<String>> pendingScreenshots = new ArrayDeque<>();
        private final List<String> problems = new ArrayList<>();
        private int pendingBytes;
        private int runs;

        Reading(Masks masks, CheckBatch.Order order) {
            this.masks = masks;
            this.order = order;
            this.batch = new CheckBatch(database, outbox, order);
        }

        @Override
        public void run(Run run) {
            runs++;
            List<String> shots = screenshots.store(order.project(), requireNonNullElse(run.screenshots(), List.of()));
            pendingScreenshots.add(shots);
            // A mask would spoil a picture or its hash.
            pending.add(Json.bytes(
                    shots.isEmpty()
                            ? masks.mask(run, Run.class)
                            : masks.mask(run.toBuilder().screenshots(null).build(), Run.class).toBuilder()
                                    .screenshots(shots)
                                    .build()));
            pendingBytes += pending.getLast().length;
            if (pending.size() == RUNS_PER_INSERT || pendingBytes > BYTES_PER_INSERT) {
                flush();
            }
        }

        @Override
        public void broken(BadInput problem) {
            problems.add(masks.mask(String.valueOf(problem.getMessage())));
            if (problems.size() > MAX_PROBLEMS) {
                throw new BadInput("More than " + MAX_PROBLEMS
                        + " records cannot be read, so nothing was stored. The first: " + problems.getFirst());
            }
        }

        Imported finish(String file) {
            if (runs == 0) {
                throw problems.isEmpty()
                        ? new BadInput(file, 0, "there is no run in it.")
                        : new BadInput(problems.getFirst());
            }
            flush();
            return new Imported(batch.announce(problems).orElse(null), runs, batch.size(), problems);
        }

        private void flush() {
            Map<UUID, Transcript> fresh = new LinkedHashMap<>();
            for (Transcript transcript : transcripts.shelve(order.project(), pending)) {
                // Named by its content, so that importing it again stores nothing.
                UUID id = Hashes.idOf(order.project(), order.suite(), transcript.hash());
                fresh.put(id, transcript);
                screenshots.hold(order.project(), id, pendingScreenshots.remove());
            }
            fresh.keySet().retainAll(writer.add(order.project(), fresh));
            tombstones.lift(fresh.keySet());
            batch.add(fresh.entrySet().stream()
                    .map(run -> new CheckBatch.Member(run.getKey(), run.getValue(), now))
                    .toList());
            pending.clear();
            pendingBytes = 0;
        }
    }
}
