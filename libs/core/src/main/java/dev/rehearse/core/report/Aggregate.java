package dev.rehearse.core.report;

import dev.rehearse.core.rules.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Adds results up without keeping them, so that its size follows the number of named cases and not of runs. Where runs
 * were played again, totals, checks and the gate are of deciding attempts, rates of first attempts, and spend of all.
 */
@SuppressWarnings("EnumOrdinal") // Counters are indexed by outcome, and never stored.
public final class Aggregate {
    private final Map<String, long[]> checks = new LinkedHashMap<>();
    private final Map<String, Sums> named = new LinkedHashMap<>();
    private final Sums all = new Sums();
    private final Sums unnamed = new Sums();
    private final CostSums costs = new CostSums();
    private final JourneySummary.Builder journeys = new JourneySummary.Builder();
    private boolean anyRetried;

    /** @param checkNames the order of the report's rows */
    public Aggregate(List<String> checkNames) {
        checkNames.forEach(this::countsOf);
    }

    public void add(Result result) {
        all.add(result);
        costs.add(result);
        journeys.add(result.outcome(), result.journey());
        for (Result earlier : result.earlierAttempts()) {
            costs.add(earlier);
            anyRetried = true;
        }
        (result.caseName().equals(result.id()) ? unnamed : named.computeIfAbsent(result.caseName(), name -> new Sums()))
                .add(result);
        for (Map.Entry<String, Outcome> check : result.checks().entrySet()) {
            countsOf(check.getKey())[check.getValue().ordinal()]++;
        }
    }

    public Totals totals() {
        Tally tally = all.tally();
        return new Totals(
                tally.runs(),
                tally.passed(),
                tally.failed(),
                tally.errors(),
                all.steps,
                all.tokens,
                tally.skipped(),
                all.flaky);
    }

    /** @param whole whether all of the input could be read. What is missing might have turned any gate but one that allows no failure. */
    public Gate.Decision decide(Gate gate, boolean whole) {
        Gate.Decision decision = gate.decide(cases(sums -> sums.outcomes));
        return whole || (decision == Gate.Decision.FAIL && gate.passRate() == 1)
                ? decision
                : Gate.Decision.INCONCLUSIVE;
    }

    public Cost cost() {
        return costs.cost();
    }

    public List<Double> passK() {
        return Statistics.passK(cases(sums -> sums.firstOutcomes));
    }

    public Statistics statistics() {
        List<Statistics.CaseRow> rows = new ArrayList<>();
        List<String> flaky = new ArrayList<>();
        named.forEach((name, sums) -> {
            Tally tally = tally(sums.firstOutcomes);
            if (sums.flaky > 0 || (tally.passed() > 0 && tally.failed() > 0)) {
                flaky.add(name);
            }
            rows.add(new Statistics.CaseRow(name, tally.passed(), tally.failed(), tally.errors(), sums.means()));
        });
        return Statistics.of(cases(sums -> sums.firstOutcomes), all.means(), journeys.build(), rows, flaky, anyRetried);
    }

    public List<Report.CheckRow> checkRows() {
        List<Report.CheckRow> rows = new ArrayList<>();
        checks.forEach((name, counts) -> {
            Tally tally = tally(counts);
            rows.add(new Report.CheckRow(name, tally.passed(), tally.failed(), tally.errors(), tally.skipped()));
        });
        return rows;
    }

    /** A run without a case is a case of its own. */
    private List<Tally> cases(Function<Sums, long[]> outcomes) {
        List<Tally> cases = new ArrayList<>();
        named.values().forEach(sums -> cases.add(tally(outcomes.apply(sums))));
        for (Outcome outcome : Outcome.values()) {
            cases.addAll(Collections.nCopies(
                    Math.toIntExact(outcomes.apply(unnamed)[outcome.ordinal()]), Tally.of(outcome)));
        }
        return cases;
    }

    private long[] countsOf(String check) {
        return checks.computeIfAbsent(check, name -> new long[Outcome.values().length]);
    }

    private static Tally tally(long[] counts) {
        return new Tally(
                counts[Outcome.PASS.ordinal()],
                counts[Outcome.FAIL.ordinal()],
                counts[Outcome.ERROR.ordinal()],
                counts[Outcome.SKIPPED.ordinal()]);
    }

    private static final class Sums {
        final long[] outcomes = new long[Outcome.values().length];
        final long[] firstOutcomes = new long[Outcome.values().length];
        long flaky;
        long steps;
        long tokens;
        double cost;
        long millis;
        int withTokens;
        int withCost;
        int withTime;
        boolean unpriced;

        void add(Result result) {
            outcomes[result.outcome().ordinal()]++;
            firstOutcomes[result.firstAttempt().outcome().ordinal()]++;
            flaky += result.flaky() ? 1 : 0;
            steps += result.path().size();
            long used = result.tokensOfAllAttempts();
            tokens += used;
            withTokens += used > 0 ? 1 : 0;
            withCost += result.firstAttempt().cost() != null ? 1 : 0;
            addCost(result);
            for (Result earlier : result.earlierAttempts()) {
                addCost(earlier);
            }
            if (result.durationMs() != null) {
                millis += result.durationMs();
                withTime++;
            }
        }

        private void addCost(Result attempt) {
            if (attempt.cost() != null) {
                cost += attempt.cost();
            } else {
                unpriced |= attempt.usageByRole() != null;
            }
        }

        Tally tally() {
            return Aggregate.tally(outcomes);
        }

        Statistics.Means means() {
            return new Statistics.Means(
                    mean((double) steps, tally().runs()),
                    mean((double) tokens, withTokens),
                    unpriced ? null : mean(cost, withCost),
                    mean((double) millis, withTime));
        }

        private static @Nullable Double mean(double sum, long count) {
            return count == 0 ? null : sum / count;
        }
    }
}
