package dev.rehearse.core.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.criteria.Judging;
import dev.rehearse.core.rules.Finding;
import dev.rehearse.core.rules.Outcome;
import dev.rehearse.core.run.Ending;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.run.Journey;
import dev.rehearse.core.run.Usage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on one run, and a row of a report.
 *
 * @param checks what each rule, and each criterion that can fail, found
 * @param path the names of the tools that were called, in order
 * @param usageByRole of the agent, the customer, the judge and embeddings
 * @param deductions the judge's itemised faults
 * @param forbiddenRoute whether it reached the right outcome while it broke a rule on its calls
 * @param retryable whether it failed, and only on the suite's own criteria or on the schema of its answer
 * @param attempts the earlier ones, oldest first, where the run was played again. All else is of this attempt alone
 */
public record Result(
        String id,
        @JsonProperty("case") String caseName,
        int trial,
        Outcome outcome,
        Ending ended,
        @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable Fault fault,
        Map<String, JsonNode> scores,
        List<Finding> findings,
        Map<String, Outcome> checks,
        List<String> path,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean forbiddenRoute,
        long tokens,
        @Nullable Double cost,

        @Nullable Map<String, Usage> usageByRole,

        @Nullable List<Judging.Deduction> deductions,
        @Nullable Journey journey,

        @Nullable Instant startedAt,
        @Nullable Long durationMs,
        @Nullable List<String> notes,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean retryable,
        @Nullable List<Result> attempts) {

    /** Whether it passed only on a retry. */
    @JsonProperty(value = "flaky", access = JsonProperty.Access.READ_ONLY)
    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    public boolean flaky() {
        return attempts != null && outcome == Outcome.PASS;
    }

    /** Whether the circuit breaker stopped it. */
    public boolean catastrophic() {
        return journey != null && journey.catastrophic();
    }

    public List<Result> earlierAttempts() {
        return attempts == null ? List.of() : attempts;
    }

    public Result firstAttempt() {
        return attempts == null ? this : attempts.getFirst();
    }

    public long tokensOfAllAttempts() {
        return attempts == null
                ? tokens
                : tokens + attempts.stream().mapToLong(Result::tokens).sum();
    }

    /** This result, as that of the attempt which followed another. */
    public Result after(Result previous) {
        return with(
                caseName,
                Stream.concat(previous.earlierAttempts().stream(), Stream.of(previous.with(caseName, null)))
                        .toList());
    }

    Result inCase(String name) {
        return with(
                name,
                attempts == null
                        ? null
                        : attempts.stream().map(attempt -> attempt.inCase(name)).toList());
    }

    private Result with(String name, @Nullable List<Result> earlier) {
        return new Result(
                id,
                name,
                trial,
                outcome,
                ended,
                fault,
                scores,
                findings,
                checks,
                path,
                forbiddenRoute,
                tokens,
                cost,
                usageByRole,
                deductions,
                journey,
                startedAt,
                durationMs,
                notes,
                retryable,
                earlier);
    }
}
