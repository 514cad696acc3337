package dev.rehearse.core.journey;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/** The tokens used within the last minute. A short burst is never scaled up to a minute. */
public final class BurnRate {
    private static final long MINUTE = TimeUnit.MINUTES.toNanos(1);

    private record Spent(long nanos, long tokens) {}

    private final Deque<Spent> recent = new ArrayDeque<>();
    private long sum;
    private long peak;

    public void add(long nanos, long tokens) {
        while (!recent.isEmpty() && nanos - recent.getFirst().nanos() >= MINUTE) {
            sum -= recent.removeFirst().tokens();
        }
        recent.add(new Spent(nanos, tokens));
        sum += tokens;
        peak = Math.max(peak, sum);
    }

    public long peak() {
        return peak;
    }
}
