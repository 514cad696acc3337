package dev.rehearse.core.run;

import dev.rehearse.core.rules.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What happened in a run's sandbox.
 *
 * @param readyMs how long it took to set up, once its template was there
 * @param hiddenFiles how many of the commit's files the agent could not see
 * @param diff null where it could not be taken
 * @param ignored the files and folders that changed and that git ignores. They are not in the diff
 * @param verification empty where the run ended before it
 */
public record SandboxRecord(
        String commit,
        long readyMs,
        int hiddenFiles,
        @Nullable List<ChangedFile> diff,
        List<String> ignored,
        List<ApiCall> requests,
        List<Verified> verification) {

    /**
     * What came of one command of the verification.
     *
     * @param message why it did not pass
     * @param tests from its JUnit XML
     * @param output the start and end of what it printed
     */
    public record Verified(
            String name,
            String command,
            Outcome outcome,
            @Nullable String message,
            List<Test> tests,
            String output,
            long durationMs) {}

    public record Test(
            String name, Outcome outcome, @Nullable String message) {}
}
