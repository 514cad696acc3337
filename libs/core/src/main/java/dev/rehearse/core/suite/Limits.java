package dev.rehearse.core.suite;

import static dev.rehearse.core.shape.Key.optional;

import dev.rehearse.core.input.Field;
import dev.rehearse.core.shape.Keys;
import dev.rehearse.core.shape.Shape;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What one run may use.
 *
 * @param turns those that the customer model adds
 * @param tokens the agent's own, as is cost
 * @param burnRate the agent's tokens within one minute
 * @param repeats how often the same calls make a loop; null for the default, which only sandboxes and teams have
 */
public record Limits(
        Duration time,
        int callsPerTurn,
        int calls,
        int turns,
        Duration judgeTime,
        @Nullable Integer tokens,
        @Nullable Double cost,
        @Nullable Integer burnRate,
        @Nullable Integer repeats) {
    public static final Limits DEFAULT =
            new Limits(Duration.ofMinutes(8), 5, 100, 30, Duration.ofMinutes(3), null, null, null, null);
    public static final int DEFAULT_REPEATS = 5;

    private static final Shape.Whole CALLS_PER_TURN = new Shape.Whole(1, 1000);
    private static final Shape.Whole CALLS = new Shape.Whole(1, 10_000);
    private static final Shape.Whole TURNS = new Shape.Whole(1, 1000);
    private static final Shape.Whole TOKENS = Shape.Whole.atLeast(1);
    private static final Shape.Whole REPEATS = new Shape.Whole(2, 10_000);

    static final Keys KEYS = new Keys(
                    "limits",
                    optional(
                                    "time",
                                    Shape.Plain.DURATION,
                                    "Reaching it fails the run. Waits for a slot or a rate limit do not count.")
                            .byDefault(DEFAULT.time),
                    optional("calls_per_turn", CALLS_PER_TURN, "Further calls in one message get an error result.")
                            .byDefault(DEFAULT.callsPerTurn),
                    optional("calls", CALLS, "Reaching this many tool calls fails the run.")
                            .byDefault(DEFAULT.calls),
                    optional("turns", TURNS, "Reaching this many turns of the customer's model fails the run.")
                            .byDefault(DEFAULT.turns),
                    optional("judge_time", Shape.Plain.DURATION, "Reaching it is an error of the judge.")
                            .byDefault(DEFAULT.judgeTime),
                    optional("tokens", TOKENS, "Reaching this many of the agent's tokens fails the run."),
                    optional("cost", Shape.Plain.POSITIVE, "Reaching this many dollars of the agent's fails the run."),
                    optional(
                            "burn_rate",
                            TOKENS,
                            "Reaching this many tokens within one minute trips the circuit breaker."),
                    optional(
                            "repeats",
                            REPEATS,
                            "The same calls this often in a row trip the circuit breaker. 5 in a sandbox or a team."))
            .and(Resources.KEYS);

    static Limits read(Field limits) {
        KEYS.check(limits);
        Double cost = limits.get("cost").ifPresent(Field::number);
        if (cost != null && cost <= 0) {
            throw limits.get("cost").mustBe("above 0");
        }
        return new Limits(
                limits.get("time").orElse(Limits::time, DEFAULT.time),
                limits.get("calls_per_turn").orElse(CALLS_PER_TURN::read, DEFAULT.callsPerTurn),
                limits.get("calls").orElse(CALLS::read, DEFAULT.calls),
                limits.get("turns").orElse(TURNS::read, DEFAULT.turns),
                limits.get("judge_time").orElse(Limits::time, DEFAULT.judgeTime),
                limits.get("tokens").ifPresent(TOKENS::read),
                cost,
                limits.get("burn_rate").ifPresent(TOKENS::read),
                limits.get("repeats").ifPresent(REPEATS::read));
    }

    static Duration time(Field time) {
        if (time.duration().compareTo(Duration.ofDays(1)) > 0) {
            throw time.mustBe("at most 24h");
        }
        return time.duration();
    }
}
