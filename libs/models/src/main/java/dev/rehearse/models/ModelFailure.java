package dev.rehearse.models;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A call that got no answer. The message names the connection and the cause, and holds no secret. */
public final class ModelFailure extends Exception {
    private final boolean mayPass;
    private final transient @Nullable ClientReply refusal;

    public ModelFailure(String message) {
        this(message, false);
    }

    ModelFailure(String message, boolean mayPass) {
        this(message, mayPass, null);
    }

    private ModelFailure(String message, boolean mayPass, @Nullable ClientReply refusal) {
        super(message, null, false, false);
        this.mayPass = mayPass;
        this.refusal = refusal;
    }

    ModelFailure passedOnAs(@Nullable ClientReply reply) {
        return new ModelFailure(reason(), mayPass, reply);
    }

    /** What the provider said, where it refused a {@link ClientRequest} itself. The client may do better with another. */
    public @Nullable ClientReply refusal() {
        return refusal;
    }

    /** Whether another attempt may work, which only a model behind a {@link Gate} leaves to its caller. */
    public boolean mayPass() {
        return mayPass;
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
