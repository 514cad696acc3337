package dev.rehearse.results.recorded;

import static java.util.Objects.requireNonNull;

import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.report.BatchInfo;
import dev.rehearse.core.suite.Checks;
import dev.rehearse.core.suite.Suite;
import dev.rehearse.core.text.Words;
import dev.rehearse.platform.blob.Transcript;
import dev.rehearse.platform.catalog.PinnedChecks;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.message.Message;
import dev.rehearse.platform.message.Outbox;
import dev.rehearse.platform.message.Span;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A batch of runs that are stored already, and only need a verdict. It lives within one transaction. */
final class CheckBatch {
    /** @param at stands in for the start of a run that records none */
    record Member(UUID id, Transcript transcript, Instant at) {}

    /** @param sample the share of the runs that the judge scores */
    record Order(
            UUID project,
            BatchInfo.Kind kind,
            String suite,
            @Nullable String label,
            PinnedChecks pinned,
            Checks checks,
            double sample) {}

    private final Database database;
    private final Outbox outbox;
    private final Order order;
    private final UUID id = UUID.randomUUID();
    private int size;

    CheckBatch(Database database, Outbox outbox, Order order) {
        this.database = database;
        this.outbox = outbox;
        this.order = order;
    }

    int size() {
        return size;
    }

    void add(List<Member> members) {
        if (size + members.size() > Suite.MAX_RUNS) {
            throw new BadInput("There are more than the limit of " + Words.count(Suite.MAX_RUNS, "run")
                    + " in a batch. Take fewer at a time.");
        }
        database.update(
                "insert into results.members select ?, ? + place - 1, id from unnest(?) with ordinality as listed (id, place)",
                id,
                size,
                Database.column(members, Member::id, UUID[]::new));
        List<Outbox.Letter> letters = new ArrayList<>();
        for (Member member : members) {
            letters.add(Outbox.Letter.of(new Message.RunPlayed(
                    Span.of(order.project(), id, size++),
                    member.id(),
                    order.suite(),
                    order.kind(),
                    blob(),
                    order.pinned().judgeWidth(),
                    sampled(member.id()),
                    member.at(),
                    member.transcript())));
        }
        outbox.add(letters);
    }

    /** Returns the batch's id, or nothing if it has no run. */
    Optional<UUID> announce(List<String> problems) {
        if (size == 0) {
            return Optional.empty();
        }
        Checks checks = order.checks();
        BatchInfo info = new BatchInfo(
                id,
                order.kind(),
                order.suite(),
                order.pinned().version(),
                blob(),
                order.label(),
                null,
                Instant.now().truncatedTo(ChronoUnit.MILLIS),
                size,
                checks.gate(),
                checks.names(),
                checks.criteria(),
                checks.definitions(),
                List.of(),
                problems,
                0,
                List.of());
        // So that its report is there at once. Its run count comes with the announcement, which it therefore cannot
        // overtake.
        database.update(
                "insert into results.batches (id, project, info) values (?, ?, ?)",
                id,
                order.project(),
                Json.text(info));
        outbox.add(new Message.BatchStarted(order.project(), info));
        return Optional.of(id);
    }

    private String blob() {
        return requireNonNull(order.pinned().blob());
    }

    /** An id is a hash, so this is a fair draw that always comes out the same. */
    private boolean sampled(UUID run) {
        return (run.getMostSignificantBits() >>> 32) < order.sample() * (1L << 32);
    }
}
