package dev.rehearse.platform.access;

import java.time.Duration;

/** So many events a minute, all of which may come at once. It fills again evenly. Times are nanoseconds. */
final class Allowance {
    private static final long MINUTE = Duration.ofMinutes(1).toNanos();

    private final long each;
    private long fullAt;

    Allowance(int perMinute, long now) {
        each = MINUTE / perMinute;
        fullAt = now;
    }

    /** How long until there is one to take. */
    synchronized long delay(long now) {
        return Math.max(0, fullAt - now + each - MINUTE);
    }

    /** Takes one and returns 0, or else returns the delay. */
    synchronized long take(long now) {
        long delay = delay(now);
        if (delay == 0) {
            fullAt = now + Math.max(0, fullAt - now) + each;
        }
        return delay;
    }
}
