package dev.rehearse.core.suite;

import dev.rehearse.core.repository.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The throwaway workspace that each run of a suite gets.
 *
 * @param setupFiles all that the set-up sees, and so all that its cache depends on; empty for the whole repository
 * @param hidden the paths that only the verification sees
 * @param guarded the paths whose changes the verification does not see
 * @param site the workspace's folder that is served
 * @param readState commands whose JSON becomes a key of the state
 * @param freshData whether the verification gets a newly seeded database
 * @param screenshots the pages that are photographed after the verification
 * @param tools the built-in tools that a model is given
 */
public record Sandbox(
        Repo repo,
        List<String> setup,
        List<String> setupFiles,
        Map<String, String> env,
        List<String> hidden,
        List<String> guarded,
        List<Service> services,
        @Nullable MockApi api,
        @Nullable String site,
        Map<String, String> readState,
        boolean freshData,
        List<String> screenshots,
        List<BuiltIn> tools,
        @Nullable ModelRef embeddings,
        Resources resources) {

    public static final String DONE = "done";

    /** @param blob the hash of the packed snapshot */
    public record Repo(Snapshot snapshot, String blob) {}

    /** It is ready once it listens on the port, or once the command succeeds. */
    public record Service(
            String name,
            String run,
            @Nullable Integer port,
            @Nullable String readyWhen,
            Duration startTime) {}

    public enum BuiltIn {
        READ,
        EDIT,
        LIST,
        GREP,
        RUN,
        SEARCH
    }
}
