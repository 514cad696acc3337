package dev.rehearse.core.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.hipparchus.distribution.continuous.TDistribution;
import org.jspecify.annotations.Nullable;

/**
 * How far the results can be believed, and what a run takes. Errors count towards no rate.
 *
 * @param interval of the pass rate, at 95%; absent with fewer than two decided cases
 * @param flaky the cases that both passed and failed
 * @param cases those that have a name
 * @param firstAttempts whether runs were played again, in which case these counts and rates, like pass^k, are of first attempts
 */
public record Statistics(
        @Nullable Double passRate,
        @Nullable Interval interval,
        List<String> flaky,
        Means mean,
        @Nullable JourneySummary journey,
        List<CaseRow> cases,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean firstAttempts) {

    public record Interval(double low, double high) {}

    /** Each over the runs that report it, and absent where none does. Cost is absent where any run used a model without a price. */
    public record Means(
            @Nullable Double steps,
            @Nullable Double tokens,
            @Nullable Double cost,
            @Nullable Double durationMs) {}

    public record CaseRow(String name, long passed, long failed, long errors, Means mean) {}

    static Statistics of(
            Collection<Tally> cases,
            Means mean,
            @Nullable JourneySummary journey,
            List<CaseRow> rows,
            List<String> flaky,
            boolean firstAttempts) {
        Tally all = cases.stream().reduce(Tally.NONE, Tally::plus);
        return new Statistics(
                all.decided() == 0 ? null : (double) all.passed() / all.decided(),
                interval(cases),
                flaky,
                mean,
                journey,
                rows,
                firstAttempts);
    }

    /**
     * Trials of one case are not independent. This is Wilson's interval at the effective sample size that the
     * cluster-robust variance gives, with Student's t for the number of cases.
     */
    static @Nullable Interval interval(Collection<Tally> cases) {
        List<Tally> decided =
                cases.stream().filter(tally -> tally.decided() > 0).toList();
        int clusters = decided.size();
        if (clusters < 2) {
            return null;
        }
        Tally all = decided.stream().reduce(Tally.NONE, Tally::plus);
        double runs = (double) all.decided();
        double rate = all.passed() / runs;
        double spread = decided.stream()
                .mapToDouble(tally -> Math.pow(tally.passed() - rate * tally.decided(), 2))
                .sum();
        double variance = clusters / (clusters - 1.0) * spread / (runs * runs);
        // When every run agrees, nothing shows how alike a case's trials are, so they count as one.
        double size = all.passed() == 0 || all.failed() == 0 ? clusters : Math.min(runs, rate * (1 - rate) / variance);
        double t = new TDistribution(clusters - 1).inverseCumulativeProbability(0.975);
        return wilson(rate, size, t);
    }

    /** @param t how many standard errors it reaches to each side */
    public static Interval wilson(double rate, double size, double t) {
        double pull = t * t / size;
        double centre = (rate + pull / 2) / (1 + pull);
        double half = Math.sqrt(pull * rate * (1 - rate) + pull * pull / 4) / (1 + pull);
        return new Interval(Math.clamp(centre - half, 0, rate), Math.clamp(centre + half, rate, 1));
    }

    /** The chance that k trials of a case all pass, for each k that every decided case can speak for. */
    static List<Double> passK(Collection<Tally> cases) {
        List<Tally> decided =
                cases.stream().filter(tally -> tally.decided() > 0).toList();
        double[] sums = new double
                [(int) decided.stream().mapToLong(Tally::decided).min().orElse(0)];
        for (Tally tally : decided) {
            double chance = 1;
            for (int k = 0; k < sums.length; k++) {
                chance *= (double) Math.max(0, tally.passed() - k) / (tally.decided() - k);
                sums[k] += chance;
            }
        }
        return Arrays.stream(sums).map(sum -> sum / decided.size()).boxed().toList();
    }
}
