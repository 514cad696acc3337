package dev.rehearse.cli.compare;

import static java.util.stream.Collectors.joining;

import dev.rehearse.cli.output.Terminal;
import dev.rehearse.core.compare.CaseChange;
import dev.rehearse.core.compare.Comparison;
import dev.rehearse.core.compare.Pair;
import dev.rehearse.core.compare.SharedChecks;
import dev.rehearse.core.report.Totals;
import dev.rehearse.core.text.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A comparison in words: the verdict, what it could not see, and then what moved. */
public final class ComparisonText {
    private static final int SHOWN = 10;
    private static final int LIST_WIDTH = 160;

    private ComparisonText() {}

    public static String of(Comparison comparison) {
        return Stream.of(
                        verdict(comparison),
                        Terminal.columns(List.of(
                                List.of(
                                        "A",
                                        counts(comparison.a()),
                                        comparison.names().a()),
                                List.of(
                                        "B",
                                        counts(comparison.b()),
                                        comparison.names().b()))),
                        section("Not read", limited(comparison.problems())),
                        section("Keep in mind", caveats(comparison)),
                        whatMoved(comparison),
                        CaseText.of(comparison.cases()),
                        section("What differs", SetupText.lines(comparison.setup())))
                .filter(part -> !part.isEmpty())
                .collect(joining("\n\n"));
    }

    /** The checks whose counts differ, the scores, the calls and the effort, side by side. */
    public static String whatMoved(Comparison comparison) {
        List<List<String>> rows = moved(comparison).stream()
                .map(row -> List.of(row.get(0), row.get(1), "→ " + row.get(2)))
                .toList();
        return rows.isEmpty() ? "" : "What moved\n" + Terminal.columns(rows);
    }

    /** Each row is a figure's name, A's value and B's. */
    public static List<List<String>> moved(Comparison comparison) {
        List<List<String>> rows = new ArrayList<>();
        if (comparison.passRate() != null) {
            rows.add(row("pass rate", comparison.passRate().map(rate -> number(100 * rate) + "%")));
        }
        comparison.checks().stream()
                .filter(check -> check.a().failed() != check.b().failed())
                .limit(2L * SHOWN)
                .forEach(check -> rows.add(row(
                        check.name(),
                        new Pair<>(check.a(), check.b())
                                .map(tally -> tally.failed() + " of " + tally.decided() + " failed"))));
        comparison
                .scores()
                .forEach(score -> rows.add(row(
                        score.name(), new Pair<>(score.a(), score.b()).map(scores -> scores.inWords(score.type())))));
        if (comparison.calls() != null) {
            rows.add(row("calls in a run", comparison.calls().map(ComparisonText::number)));
        }
        rows.addAll(EffortText.rows(comparison.effort()));
        return rows;
    }

    static String section(String title, List<String> lines) {
        return lines.isEmpty()
                ? ""
                : title
                        + lines.stream()
                                .map(line -> "\n  " + Terminal.oneLine(line))
                                .collect(joining());
    }

    static String number(double value) {
        return String.format(Locale.ROOT, "%.1f", value).replaceFirst("\\.0$", "");
    }

    static String more(long count) {
        return String.format(Locale.ROOT, "… and %,d more. --json lists them all.", count);
    }

    public static String verdict(Comparison comparison) {
        long decided = comparison.cases().stream()
                .filter(each -> each.change() != CaseChange.Change.UNDECIDED)
                .count();
        String evidence = "("
                + (comparison.pValue() < 0.0001
                        ? "p < 0.0001"
                        : "p = "
                                + new BigDecimal(comparison.pValue(), new MathContext(2))
                                        .stripTrailingZeros()
                                        .toPlainString())
                + ", over " + Words.count(decided, "case") + ").";
        Double drop = comparison.detectableDrop();
        String reach = drop == null
                ? ""
                : "\nThis many runs show a drop of about " + Words.count(Math.max(1, Math.round(100 * drop)), "point")
                        + " in the pass rate 4 times in 5. A smaller one may go unseen.";
        return switch (comparison.verdict()) {
            case WORSE -> "WORSE: B passes less often than A " + evidence + reach;
            case BETTER -> "BETTER: B passes more often than A " + evidence + reach;
            case NO_CLEAR_CHANGE ->
                "NO CLEAR CHANGE " + evidence
                        + (drop == null ? "\nWith so few passing runs, even losing them all may go unseen." : reach);
            case INCONCLUSIVE -> "INCONCLUSIVE: " + whyInconclusive(comparison, decided);
        };
    }

    private static String whyInconclusive(Comparison comparison, long decided) {
        if (!comparison.problems().isEmpty()) {
            return "runs are missing, so what follows is only of those that were read.";
        }
        if (decided > 0) {
            return "too few runs were decided for any change to show. Add cases or trials.";
        }
        return comparison.leftOut().isEmpty()
                ? "no case has a run that passed or failed on both sides."
                : "no case was decided by the same checks on both sides. Give --rules to hold both to one set.";
    }

    private static String counts(Totals totals) {
        return totals.passed() + " passed, " + totals.failed() + " failed"
                + (totals.errors() > 0 ? ", " + Words.count(totals.errors(), "error") : "")
                + (totals.unchecked() > 0 ? ", " + totals.unchecked() + " unchecked" : "");
    }

    public static List<String> caveats(Comparison comparison) {
        List<String> lines = new ArrayList<>();
        if (comparison.worseIfUndecidedFailed()) {
            lines.add("Errors and unchecked runs are left out. Had B's all failed, B would be worse.");
        }
        for (SharedChecks.Reason reason : SharedChecks.Reason.values()) {
            String what = switch (reason) {
                case CHANGED -> "Checks left out, because their definitions differ";
                case ONLY_IN_A -> "Checks left out where only A has them";
                case ONLY_IN_B -> "Checks left out where only B has them";
            };
            listed(
                            what,
                            comparison.leftOut().stream()
                                    .filter(check -> check.reason() == reason)
                                    .map(SharedChecks.LeftOut::name)
                                    .toList())
                    .ifPresent(lines::add);
        }
        listed("Cases only in A", comparison.onlyInA()).ifPresent(lines::add);
        listed("Cases only in B", comparison.onlyInB()).ifPresent(lines::add);
        listed(
                        "Cases that a side did not decide",
                        comparison.cases().stream()
                                .filter(each -> each.change() == CaseChange.Change.UNDECIDED)
                                .map(CaseChange::name)
                                .toList())
                .ifPresent(lines::add);
        lines.addAll(comparison.warnings());
        return lines;
    }

    /** As many names as fit in a line or two. */
    static Optional<String> listed(String what, List<String> names) {
        StringJoiner shown = new StringJoiner(", ");
        int count = 0;
        while (count < names.size()
                && (count == 0 || shown.length() + names.get(count).length() <= LIST_WIDTH)) {
            shown.add(names.get(count++));
        }
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(what + ": " + shown + (count < names.size() ? " " + more(names.size() - count) : ""));
    }

    public static List<String> limited(List<String> lines) {
        return lines.size() <= SHOWN
                ? lines
                : Stream.concat(lines.stream().limit(SHOWN), Stream.of(more(lines.size() - SHOWN)))
                        .toList();
    }

    private static List<String> row(String name, Pair<String> figures) {
        return List.of(name, figures.a(), figures.b());
    }
}
