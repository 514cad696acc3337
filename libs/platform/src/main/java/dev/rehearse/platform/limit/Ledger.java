package dev.rehearse.platform.limit;

import dev.rehearse.models.Connection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What all processes know about one connection's limits. It is one row, which each changes in its turn. Times are seconds on
 * the database's clock.
 *
 * @param requests how many may be sent now, as are the tokens. Those may be owed
 */
record Ledger(SortedMap<UUID, Holder> holders, Ease ease, double requests, double tokens, double at) {
    /** A second's worth may go at once, so the rest of a minute's is spread over the other sixty. */
    private static final double SECONDS_PER_BUDGET = 61;

    /** @param held the most calls that it can have under way until it next reports */
    record Holder(int demand, int held, double expiresAt) {}

    /**
     * One process's news.
     *
     * @param demand its calls that are under way or waiting; 0 when it leaves
     * @param waiting the likely tokens of each call that waits for a rate
     * @param correction how many more tokens its calls used than was likely
     */
    record Report(UUID holder, int demand, int held, List<Long> waiting, long correction, int calls, int refused) {}

    /** @param admitted how many of the waiting calls may go */
    record Turn(Ledger ledger, int slots, int admitted) {}

    static Ledger empty() {
        return new Ledger(new TreeMap<>(), Ease.NONE, 0, 0, 0);
    }

    Turn after(Report report, Connection limits, double now, double leaseSeconds) {
        SortedMap<UUID, Holder> alive = new TreeMap<>(holders);
        alive.values().removeIf(holder -> holder.expiresAt() < now);
        alive.remove(report.holder());
        int heldByOthers = alive.values().stream().mapToInt(Holder::held).sum();
        alive.put(report.holder(), new Holder(report.demand(), 0, 0));
        List<Integer> demands = alive.values().stream().map(Holder::demand).toList();
        Ease eased = ease.after(
                report.calls(),
                report.refused(),
                demands.stream().mapToInt(each -> each).sum(),
                limits.concurrency(),
                now);
        int share = FairShare.of(
                eased.limitOf(limits.concurrency()),
                demands,
                alive.headMap(report.holder()).size(),
                (long) now);
        int slots = Math.clamp(limits.concurrency() - heldByOthers, 0, share);
        if (report.demand() == 0) {
            alive.remove(report.holder());
            slots = 0;
        } else {
            alive.put(report.holder(), new Holder(report.demand(), Math.max(slots, report.held()), now + leaseSeconds));
        }

        double requestsLeft = refilled(requests, limits.requestsPerMinute(), now);
        double tokensLeft = refilled(tokens - report.correction(), limits.tokensPerMinute(), now);
        int admitted = 0;
        for (; admitted < report.waiting().size() && requestsLeft >= 1 && tokensLeft > 0; admitted++) {
            requestsLeft--;
            tokensLeft -= report.waiting().get(admitted);
        }
        return new Turn(new Ledger(alive, eased, requestsLeft, tokensLeft, now), slots, admitted);
    }

    private double refilled(double left, @Nullable Integer perMinute, double now) {
        if (perMinute == null) {
            return Long.MAX_VALUE;
        }
        double perSecond = perMinute / SECONDS_PER_BUDGET;
        return Math.min(Math.max(1, perSecond), left + perSecond * Math.max(0, now - at));
    }
}
