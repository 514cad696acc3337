package dev.rehearse.platform.limit;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * Lowers a connection's calls at once while its provider answers 429, and raises them again. It goes by the share of calls that
 * were refused in each second, so a stray refusal costs next to nothing.
 *
 * @param limit null while there is no need
 */
record Ease(@Nullable Integer limit, int calls, int refused, double since) {
    static final Ease NONE = new Ease(null, 0, 0, 0);
    private static final double FORGOTTEN_AFTER_SECONDS = 60;

    int limitOf(int concurrency) {
        return requireNonNullElse(limit, concurrency);
    }

    Ease after(int moreCalls, int moreRefused, int demand, int concurrency, double now) {
        int allCalls = calls + moreCalls;
        int allRefused = refused + moreRefused;
        if (now - since > FORGOTTEN_AFTER_SECONDS) {
            return new Ease(null, moreCalls, moreRefused, now);
        }
        if (now - since < 1) {
            return new Ease(limit, allCalls, allRefused, since);
        }
        double next = allRefused == 0
                ? 1.5 * limitOf(concurrency) + 1
                : 1.1 * Math.min(limitOf(concurrency), demand) * Math.max(0.4, 1 - (double) allRefused / allCalls) + 1;
        return new Ease(next >= concurrency ? null : (int) next, 0, 0, now);
    }
}
