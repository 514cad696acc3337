package dev.rehearse.core.rules;

import static dev.rehearse.core.shape.Key.optional;
import static dev.rehearse.core.shape.Key.required;

import dev.rehearse.core.input.Field;
import dev.rehearse.core.shape.Keys;
import dev.rehearse.core.shape.Shape;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A command that must succeed on what the agent left.
 *
 * @param junit the path or glob of the JUnit XML that it writes
 */
public record Verification(
        String name, String run, @Nullable String junit, Duration time) {
    private static final Duration DEFAULT_TIME = Duration.ofMinutes(5);
    private static final Keys KEYS = new Keys(
            "verification",
            optional("name", Shape.Plain.TEXT, "Names the check in reports. Defaults to the command."),
            required("run", Shape.Plain.TEXT, "A shell command, run in the workspace. Exit status 0 passes."),
            optional(
                    "junit",
                    Shape.Plain.TEXT,
                    "The JUnit XML that it writes. At least one test must then pass, and none fail."),
            optional("time", Shape.Plain.DURATION, "Reaching it fails the check.")
                    .byDefault(DEFAULT_TIME));
    public static final Shape SHAPE = new Shape.Many(new Shape.Either(Shape.Plain.TEXT, KEYS));

    static Verification read(Field verify) {
        boolean bare = !verify.value().isObject();
        String run = (bare ? verify : KEYS.check(verify).get("run")).text();
        Duration time = verify.get("time").orElse(Field::duration, DEFAULT_TIME);
        if (time.compareTo(Duration.ofHours(1)) > 0) {
            throw verify.get("time").mustBe("at most 1h");
        }
        return new Verification(
                verify.get("name").orElse(Field::label, RuleReader.asName(run)),
                run,
                verify.get("junit").ifPresent(Field::label),
                time);
    }
}
