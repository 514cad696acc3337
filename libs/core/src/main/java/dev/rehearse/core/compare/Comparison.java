package dev.rehearse.core.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.report.Tally;
import dev.rehearse.core.report.Totals;
import dev.rehearse.core.rules.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether version B is really better or worse than version A.
 *
 * @param a of the whole side, as it was graded; the figures below are of the shared cases and checks
 * @param passRate null where no case was decided on both sides
 * @param detectableDrop the least drop in the pass rate that so many runs show 4 times in 5; null where there is none
 * @param worseIfUndecidedFailed whether B's errors and unchecked runs are enough to hide the verdict {@code worse}
 * @param calls the mean of a decided run
 * @param leftOut the checks and criteria that were not compared
 * @param problems why runs are missing; with any, the verdict is inconclusive
 */
public record Comparison(
        Verdict verdict,
        @JsonProperty("p_value") double pValue,
        Totals a,
        Totals b,
        Pair<String> names,
        @Nullable Pair<Double> passRate,
        @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable Double detectableDrop,
        boolean worseIfUndecidedFailed,
        @Nullable Pair<Double> calls,
        Pair<Effort> effort,
        List<CheckChange> checks,
        List<ScoreChange> scores,
        List<SharedChecks.LeftOut> leftOut,
        SetupChange setup,
        @JsonProperty("only_in_a") List<String> onlyInA,
        @JsonProperty("only_in_b") List<String> onlyInB,
        List<String> problems,
        List<String> warnings,
        List<CaseChange> cases) {

    public record CheckChange(String name, Tally a, Tally b) {
        private static final double UNEVEN_SHARE = 0.1;

        /** As when the judge sampled one side more than the other, which then fails more often. */
        Optional<String> warning() {
            return Math.abs((double) a.skipped() / a.runs() - (double) b.skipped() / b.runs()) > UNEVEN_SHARE
                    ? Optional.of("'" + name + "' was skipped in " + a.skipped() + " of A's " + a.runs() + " runs and "
                            + b.skipped() + " of B's " + b.runs() + ", so one side was checked more strictly.")
                    : Optional.empty();
        }
    }

    public record ScoreChange(String name, Criterion.Type type, Scores a, Scores b) {}

    /** @throws BadInput if a side has no run, or the sides share no case */
    public static Comparison of(Side a, Side b) {
        Pair<Side> sides = new Pair<>(a, b);
        SharedChecks shared = new SharedChecks(sides.map(Side::definitions));
        List<CaseChange> cases = new ArrayList<>();
        List<Pair<List<RunFacts>>> decidedRuns = new ArrayList<>();
        List<Pair<Tally>> decided = new ArrayList<>();
        for (String name : sharedCases(a, b)) {
            Pair<List<RunFacts>> runs =
                    shared.narrow(sides.map(side -> requireNonNull(side.cases().get(name))));
            cases.add(CaseChange.of(name, runs));
            if (cases.getLast().change() != CaseChange.Change.UNDECIDED) {
                decidedRuns.add(runs);
                decided.add(cases.getLast().tallies());
            }
        }
        Shuffle test = Shuffle.of(decided);
        OptionalDouble drop = Sensitivity.smallestDrop(decided);
        List<CheckChange> checks = checkChanges(decidedRuns);
        List<ScoreChange> scores = shared.criteria().stream()
                .map(criterion -> scoreChange(criterion, decidedRuns))
                .toList();
        List<String> problems =
                Stream.concat(a.problems().stream(), b.problems().stream()).toList();
        return new Comparison(
                problems.isEmpty() ? test.verdict() : Verdict.INCONCLUSIVE,
                test.pValue(),
                a.totals(),
                b.totals(),
                sides.map(Side::name),
                Pairing.passRate(decided),
                drop.isPresent() ? drop.getAsDouble() : null,
                test.verdict() != Verdict.WORSE && worseIfUndecidedFailed(cases),
                Pairing.meanCalls(decidedRuns),
                Pairing.runs(decidedRuns).map(Effort::of),
                checks,
                scores,
                shared.leftOut(),
                SetupChange.of(sides.map(Side::setups)),
                Pairing.onlyIn(a.cases().keySet(), b.cases().keySet()),
                Pairing.onlyIn(b.cases().keySet(), a.cases().keySet()),
                problems,
                Stream.of(
                                a.warnings().stream(),
                                b.warnings().stream(),
                                shared.warning().stream(),
                                unevenChecks(decidedRuns))
                        .flatMap(Function.identity())
                        .distinct()
                        .toList(),
                cases);
    }

    private static List<CheckChange> checkChanges(List<Pair<List<RunFacts>>> cases) {
        return Pairing.checks(cases).entrySet().stream()
                .map(check -> new CheckChange(
                        check.getKey(), check.getValue().a(), check.getValue().b()))
                .toList();
    }

    /** A run that a limit has failed gains nothing from the checks that it never came to. */
    private static Stream<String> unevenChecks(List<Pair<List<RunFacts>>> cases) {
        return checkChanges(cases.stream()
                        .map(sides -> sides.map(runs -> runs.stream()
                                .filter(run -> run.apartFromChecks() != Outcome.FAIL)
                                .toList()))
                        .toList())
                .stream()
                .flatMap(check -> check.warning().stream());
    }

    private static List<String> sharedCases(Side a, Side b) {
        for (Side side : List.of(a, b)) {
            if (side.cases().isEmpty()) {
                throw new BadInput(
                        side.problems().isEmpty()
                                ? side.name() + ": there is no run in it."
                                : side.problems().getFirst() + " There is no run to compare.");
            }
        }
        List<String> shared =
                a.cases().keySet().stream().filter(b.cases()::containsKey).toList();
        if (shared.isEmpty()) {
            throw new BadInput(
                    "The two sides share no case. Runs are paired by their 'case', or else their 'id': A has "
                            + firstCases(a) + ", and B has " + firstCases(b) + "."
                            + Stream.concat(a.problems().stream(), b.problems().stream())
                                    .limit(1)
                                    .map(problem -> " Also, " + problem)
                                    .collect(joining()));
        }
        return shared;
    }

    private static String firstCases(Side side) {
        return side.cases().keySet().stream()
                .limit(3)
                .collect(joining("', '", "'", side.cases().size() > 3 ? "', ..." : "'"));
    }

    private static ScoreChange scoreChange(Criterion criterion, List<Pair<List<RunFacts>>> cases) {
        Pair<Scores> scores = Pairing.runs(cases).map(runs -> Scores.of(criterion, runs.map(RunFacts::scores)));
        return new ScoreChange(criterion.name(), criterion.type(), scores.a(), scores.b());
    }

    private static boolean worseIfUndecidedFailed(List<CaseChange> cases) {
        if (cases.stream().allMatch(each -> each.b().decided() == each.b().runs())) {
            return false;
        }
        List<Pair<Tally>> atWorst = cases.stream()
                .map(each -> new Pair<>(
                        each.a(),
                        new Tally(each.b().passed(), each.b().runs() - each.b().passed(), 0, 0)))
                .toList();
        return Shuffle.of(atWorst).verdict() == Verdict.WORSE;
    }
}
