package dev.rehearse.core.report;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a batch's runs used, and what that found. Money is in US dollars, and null when any part of it is unknown.
 *
 * @param byRole of the agent, the customer, the judge and embeddings
 */
public record Cost(
        Spend total,
        Map<String, Spend> byRole,
        Map<String, Yield> bySeverity,
        Map<String, Yield> byKind,
        @Nullable Cap cap) {

    /**
     * Cached tokens are part of the input, and reasoning tokens part of the output.
     *
     * @param atLeast the part that is known, where the whole is not
     */
    public record Spend(
            long tokens,
            long inputTokens,
            long cachedTokens,
            long outputTokens,
            long reasoningTokens,

            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            Double cost,

            @Nullable Double atLeast) {}

    /**
     * @param cost for a severity, the whole batch's; for a kind of check, that of the checking alone
     * @param costPerFinding null also where nothing was found
     */
    public record Yield(
            long findings,

            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            Double cost,

            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            Double costPerFinding) {
        static Yield of(long findings, @Nullable Double cost) {
            return new Yield(findings, cost, cost == null || findings == 0 ? null : cost / findings);
        }
    }

    Cost under(Cap limit) {
        // The last calls may not have reached the cap's count yet.
        Double known = total.cost() != null ? total.cost() : total.atLeast();
        double spent = Math.max(limit.spent(), requireNonNullElse(known, 0.0));
        return new Cost(
                total, byRole, bySeverity, byKind, new Cap(limit.maxCost(), spent, limit.unpriced(), limit.stopped()));
    }
}
