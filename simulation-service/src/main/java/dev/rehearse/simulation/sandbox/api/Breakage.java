package dev.rehearse.simulation.sandbox.api;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Keeps the first reason why a run's mock API cannot be trusted. */
final class Breakage {

    private final AtomicReference<@Nullable String> first = new AtomicReference<>();

    void report(String reason) {
        first.compareAndSet(null, reason);
    }

    /** Reports it, and gives what to tell the caller. */
    Refusal refusal(String reason) {
        report(reason);
        return new Refusal(500, "The mock API is broken: " + reason);
    }

    Optional<String> first() {
        return Optional.ofNullable(first.get());
    }
}
