package dev.rehearse.platform.work;

import java.time.Duration;

/** Keeps one worker's jobs its own, and frees those of workers that went silent. */
final class Lease {
    private static final int BEATS_PER_LEASE = 8;

    /** Long enough for a worker to restart. */
    private static final int LEASES_UNTIL_DESERTED = 4;

    private final Inbox inbox;
    private final Duration length;
    private volatile long lastBeat;
    private long beatingSince;

    private final boolean lastResort;
    private volatile long othersSeenAt = System.nanoTime();

    Lease(Inbox inbox, Duration length, boolean lastResort) {
        this.lastResort = lastResort;
        this.inbox = inbox;
        this.length = length;
        this.lastBeat = System.nanoTime() - length.toNanos();
    }

    Duration beatPeriod() {
        return length.dividedBy(BEATS_PER_LEASE);
    }

    /** Whether it is safe to claim: a job held by a worker that is not on record could never be freed. */
    boolean mayClaim() {
        return held() && (!lastResort || System.nanoTime() - othersSeenAt > LEASES_UNTIL_DESERTED * length.toNanos());
    }

    private boolean held() {
        return System.nanoTime() - lastBeat < length.toNanos() / 2;
    }

    void beat() {
        long now = System.nanoTime();
        if (!held()) {
            beatingSince = now;
        }
        if (lastResort && (!held() || inbox.hasWorker())) {
            othersSeenAt = now;
        }
        inbox.renewLease(length, !lastResort);
        lastBeat = now;
        // After an outage every lease looks expired, so the others first get time to renew theirs.
        if (held() && now - beatingSince > length.toNanos() / 2) {
            inbox.reclaimExpired();
        }
    }
}
