package dev.rehearse.cli.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.rehearse.cli.output.CostText;
import dev.rehearse.cli.output.JourneyText;
import dev.rehearse.cli.output.StatisticsText;
import dev.rehearse.cli.output.Summary;
import dev.rehearse.cli.output.Terminal;
import dev.rehearse.core.compare.Comparison;
import dev.rehearse.core.compare.Matrix;
import dev.rehearse.core.compare.Scores;
import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The models of one batch side by side, and each against the first. */
public final class MatrixText {
    private MatrixText() {}

    static String of(List<Matrix.Column> models) {
        List<String> parts = new ArrayList<>(List.of(Terminal.columns(rows(models))));
        for (Matrix.Column model : models) {
            Comparison comparison = model.comparison();
            if (comparison != null) {
                parts.add(Terminal.oneLine(sides(comparison)) + "\n" + ComparisonText.verdict(comparison));
                parts.add(ComparisonText.section("Keep in mind", ComparisonText.caveats(comparison)));
                parts.add(CaseText.of(comparison.cases()));
            }
        }
        return parts.stream().filter(part -> !part.isEmpty()).collect(joining("\n\n"));
    }

    public static String sides(Comparison comparison) {
        return comparison.names().b() + " (B) against " + comparison.names().a() + " (A)";
    }

    /** A heading, and then a row for each figure. */
    public static List<List<String>> rows(List<Matrix.Column> models) {
        Matrix.Column first = models.getFirst();
        List<List<String>> rows = new ArrayList<>();
        BiConsumer<String, Function<Matrix.Column, String>> row = (name, figure) -> rows.add(
                Stream.concat(Stream.of(name), models.stream().map(figure)).toList());
        row.accept("", Matrix.Column::model);
        row.accept("gate", model -> Words.name(model.gate()));
        row.accept("runs", model -> Summary.counts(model.totals()));
        boolean retried = models.stream().anyMatch(model -> model.statistics().firstAttempts());
        if (retried) {
            row.accept("on first attempts:", model -> "");
        }
        row.accept("pass rate", model -> StatisticsText.rate(model.statistics().passRate()));
        row.accept(
                "95% interval", model -> StatisticsText.range(model.statistics().interval()));
        row.accept(
                "against the first",
                model -> model.comparison() == null
                        ? ""
                        : Words.name(model.comparison().verdict()).replace('_', ' '));
        for (int index = 0; index < first.checks().size(); index++) {
            int place = index;
            row.accept(
                    first.checks().get(place).name(),
                    model -> Summary.counts(model.checks().get(place)));
        }
        first.scores().keySet().stream()
                .filter(name -> first.checks().stream()
                                .noneMatch(check -> check.name().equals(name))
                        || models.stream().anyMatch(model -> scores(model, name).mean() != null))
                .forEach(name -> row.accept(
                        name + " (score)", model -> scores(model, name).inWords(Criterion.Type.STRING)));
        if (retried) {
            row.accept("with retries:", model -> "");
        }
        row.accept("steps in a run", model -> mean(model.statistics().mean().steps()));
        row.accept("tokens in a run", model -> mean(model.statistics().mean().tokens()));
        rows.addAll(JourneyText.sideBySide(models.stream()
                .map(model -> Optional.ofNullable(model.statistics().journey()))
                .toList()));
        row.accept(
                "cost in all",
                model -> model.cost() == null
                        ? "unknown"
                        : CostText.money(model.cost().total()));
        return rows;
    }

    private static Scores scores(Matrix.Column model, String name) {
        return requireNonNull(model.scores().get(name));
    }

    private static String mean(@Nullable Double value) {
        return value == null ? "unknown" : ComparisonText.number(value);
    }
}
