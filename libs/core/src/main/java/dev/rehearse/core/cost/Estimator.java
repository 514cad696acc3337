package dev.rehearse.core.cost;

import dev.rehearse.core.report.Report;
import dev.rehearse.core.run.Usage;
import dev.rehearse.core.suite.Agent;
import dev.rehearse.core.suite.Case;
import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.core.suite.Suite;
import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Estimates a batch without calling a model: each role from an earlier batch where it can, and otherwise from sizes. */
public final class Estimator {
    private final Suite suite;
    private final PriceTable prices;
    private final Sizing sizing;
    private final @Nullable Report earlier;
    private final boolean sameVersion;

    /** @param sameVersion whether the earlier batch played the same files */
    public Estimator(Suite suite, PriceTable prices, @Nullable Report earlier, boolean sameVersion) {
        this.suite = suite;
        this.prices = prices;
        this.sizing = new Sizing(suite);
        this.earlier = earlier;
        this.sameVersion = sameVersion;
    }

    public Estimate estimate() {
        Map<String, Estimate.Range> byRole = new LinkedHashMap<>();
        List<String> remembered = new ArrayList<>();
        List<String> sized = new ArrayList<>();
        List<String> onPrices = new ArrayList<>();
        Bounds total = Bounds.NONE;
        for (ModelRole role : ModelRole.values()) {
            List<Case> cases = suite.cases().stream()
                    .filter(played -> role.takesPartIn(suite, played))
                    .toList();
            if (cases.isEmpty()) {
                continue;
            }
            History history = new History(earlier == null ? List.of() : earlier.runs(), role);
            (history.isEmpty() ? sized : remembered).add(Words.name(role));
            Bounds used = cases.stream()
                    .map(played -> history.isEmpty() ? sizing.of(role, played) : history.of(played))
                    .reduce(Bounds.NONE, Bounds::plus)
                    .times(suite.trials(), suite.trials());
            Bounds priced = new Bounds(
                    priced(role, used.low(), DoubleSummaryStatistics::getMin),
                    priced(role, used.high(), DoubleSummaryStatistics::getMax));
            noteOnPrices(role, priced).ifPresent(onPrices::add);
            byRole.put(Words.name(role), Estimate.Range.of(priced));
            total = total.plus(priced);
        }
        return new Estimate(
                suite.name(),
                suite.runs(),
                earlier == null || remembered.isEmpty() ? null : earlier.batch(),
                Estimate.Range.of(total),
                byRole,
                Stream.concat(sources(remembered, sized).stream(), onPrices.stream())
                        .toList());
    }

    /**
     * Several judges read the same prompts, so each takes an equal share of the tokens. Any member of a team may use most of them.
     *
     * @param inTeam picks from what the tokens would cost on each member's model
     */
    private Usage priced(ModelRole role, Usage used, ToDoubleFunction<DoubleSummaryStatistics> inTeam) {
        Double cost;
        if (unpriced(role).isEmpty()) {
            DoubleSummaryStatistics costs = role.modelsIn(suite).stream()
                    .mapToDouble(model -> prices.of(model).orElseThrow().costOf(used))
                    .summaryStatistics();
            cost = role == ModelRole.AGENT && suite.agent() instanceof Agent.Team
                    ? inTeam.applyAsDouble(costs)
                    : costs.getAverage();
        } else {
            cost = sameAgent() && (role == ModelRole.AGENT || sameVersion) ? used.cost() : null;
        }
        return new Usage(used.inputTokens(), used.outputTokens(), used.cachedTokens(), used.reasoningTokens(), cost);
    }

    private Optional<String> noteOnPrices(ModelRole role, Bounds priced) {
        if (unpriced(role).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(Words.name(role) + ": " + String.join(", ", unpriced(role)) + " has no price, so "
                + (priced.high().cost() == null
                        ? "its cost is unknown. Add one with: rehearse price add"
                        : "it is taken to charge what it did in that batch."));
    }

    private List<String> sources(List<String> remembered, List<String> sized) {
        List<String> sources = new ArrayList<>();
        if (earlier != null && !remembered.isEmpty()) {
            sources.add(String.join(", ", remembered) + ": from each case's smallest and largest run in batch "
                    + earlier.batch() + ", widened by " + Math.round(100 * History.MARGIN) + "%."
                    + (sameVersion && sameAgent() ? "" : " The suite or its agent's model has changed since."));
        }
        if (!sized.isEmpty()) {
            sources.add(String.join(", ", sized) + ": from the sizes of the prompts, tools and cases, where "
                    + sizing.assumptions() + ".");
        }
        return sources;
    }

    private List<String> unpriced(ModelRole role) {
        return role.modelsIn(suite).stream()
                .filter(model -> prices.of(model).isEmpty())
                .map(ModelRef::toString)
                .distinct()
                .toList();
    }

    private boolean sameAgent() {
        return earlier != null && suite.agentLabel().equals(earlier.agent());
    }
}
