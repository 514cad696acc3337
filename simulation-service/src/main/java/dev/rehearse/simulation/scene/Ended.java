package dev.rehearse.simulation.scene;

import dev.rehearse.core.run.Ending;
import dev.rehearse.core.run.Fault;
import org.jspecify.annotations.Nullable;

/** Ends a conversation from wherever it stands. */
public final class Ended extends Exception {
    public final Ending ending;
    public final @Nullable Fault fault;

    public final boolean catastrophic;

    private Ended(Ending ending, @Nullable Fault fault, boolean catastrophic, String detail) {
        super(detail, null, false, false);
        this.ending = ending;
        this.fault = fault;
        this.catastrophic = catastrophic;
    }

    public static Ended atLimit(String limit) {
        return new Ended(Ending.LIMIT, null, false, "the run reached its limit of " + limit);
    }

    public static Ended byBreaker(String cause) {
        return new Ended(Ending.LIMIT, null, true, "the circuit breaker stopped the run: " + cause);
    }

    public static Ended inError(Fault fault, String cause) {
        return new Ended(Ending.ERROR, fault, false, cause);
    }
}
