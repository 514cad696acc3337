package dev.rehearse.core.report;

import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.criteria.Criterion;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a batch is, fixed when it starts.
 *
 * @param version the hash of the suite's files
 * @param plan the blob of the suite as it is played, or of its checks where nothing is played
 * @param checks the rules, and the criteria that can fail, in the suite's order
 * @param definitions a hash for each rule and criterion, by name
 * @param problems parts of the input that could not be read, so that the gate cannot pass
 * @param retries how often a run may be played again
 * @param variants the labels of its agents, where it has several
 */
public record BatchInfo(
        UUID id,
        Kind kind,
        String suite,
        String version,
        String plan,
        @Nullable String label,
        @Nullable String agent,
        Instant createdAt,
        int runs,
        Gate gate,
        List<String> checks,
        List<Criterion> schema,
        Map<String, String> definitions,
        List<String> warnings,
        List<String> problems,
        int retries,
        List<String> variants) {

    public BatchInfo {
        variants = requireNonNullElse(variants, List.of());
    }

    /** Where its runs come from. */
    public enum Kind {
        RUN,
        IMPORT,
        TRACES,
        BACKTEST,
        EVALUATION
    }
}
