package dev.rehearse.core.run;

/**
 * How the agent got where it did. {@link dev.rehearse.core.journey.Journeys} says what each count means.
 *
 * @param timeMs the agent's own, without set-up and verification
 * @param burnRate the most tokens that it used within one minute
 * @param catastrophic whether the circuit breaker stopped it
 */
public record Journey(
        long timeMs,
        long tokens,
        long burnRate,
        int calls,
        int searches,
        int reads,
        int blindGuesses,
        int repeatedReads,
        int oversizedReads,
        int failedCalls,
        boolean catastrophic) {}
