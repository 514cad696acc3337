package dev.rehearse.simulation.sandbox.command;

import dev.rehearse.models.TimeBudget;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Charges a command for the time that passes, except for what its model calls spend waiting for a slot or a rate
 * limit. That share is known only when a call ends, so time with a call under way is held back until then.
 */
final class WorkingTime {
    private final TimeBudget budget;
    private final LongSupplier nanos;
    private long lookedAt;
    private long heldBack;
    private int underWay;

    WorkingTime(TimeBudget budget, LongSupplier nanos) {
        this.budget = budget;
        this.nanos = nanos;
    }

    void start() {
        lookedAt = nanos.getAsLong();
    }

    void callBegan() {
        catchUp();
        underWay++;
    }

    /** @param answering how long the provider worked on it. Calls that overlap are not charged twice. */
    void callEnded(Duration answering) {
        catchUp();
        long charged = Math.min(heldBack, answering.toNanos());
        budget.charge(Duration.ofNanos(charged));
        heldBack = --underWay == 0 ? 0 : heldBack - charged;
    }

    void catchUp() {
        long now = nanos.getAsLong();
        if (underWay == 0) {
            budget.charge(Duration.ofNanos(now - lookedAt));
        } else {
            heldBack += now - lookedAt;
        }
        lookedAt = now;
    }
}
