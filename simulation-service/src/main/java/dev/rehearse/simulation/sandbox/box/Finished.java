package dev.rehearse.simulation.sandbox.box;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What came of a command.
 *
 * @param stopped the limit that ended it, such as "2m" or "10 MB of output"
 * @param errors apart from the output only for a command that gives data
 */
public record Finished(int status, @Nullable String stopped, Output output, Output errors, Duration took) {
    public static final int NOT_FOUND = 127;

    public boolean succeeded() {
        return status == 0 && stopped == null;
    }

    /** How it ended, to follow the command's name. */
    public String ending() {
        return stopped == null ? "exited with status " + status : "was stopped at the limit of " + stopped;
    }

    /** The same, with the end of its log. */
    public String account() {
        String log = errors.ending().isEmpty() ? output.ending() : errors.ending();
        return ending() + (log.isEmpty() ? "" : ":\n" + log);
    }
}
