package dev.rehearse.cli.output;

import static java.util.stream.Collectors.joining;

import dev.rehearse.core.cost.Dollars;
import dev.rehearse.core.report.Report;
import dev.rehearse.core.report.Statistics;
import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A report's statistics in a few lines. */
public final class StatisticsText {
    private static final int SHOWN = 8;

    private StatisticsText() {}

    public static List<List<String>> rows(Report report) {
        Statistics statistics = report.statistics();
        if (statistics.passRate() == null) {
            return List.of();
        }
        List<List<String>> rows = new ArrayList<>();
        String basis = statistics.firstAttempts() ? " on first attempts" : "";
        Statistics.Interval interval = statistics.interval();
        rows.add(List.of(
                "pass rate",
                rate(statistics.passRate())
                        + basis
                        + (interval == null ? "" : " (95% interval " + range(interval) + ", by case)")));
        if (report.passK().size() > 1) {
            rows.add(List.of(
                    "pass^k",
                    report.passK().stream()
                                    .limit(SHOWN)
                                    .map(chance -> format("%.3f", chance))
                                    .collect(joining("  "))
                            + basis));
        }
        List<String> flaky = statistics.flaky();
        if (!flaky.isEmpty()) {
            rows.add(List.of(
                    "flaky",
                    Words.count(flaky.size(), "case") + ": "
                            + flaky.stream()
                                    .limit(SHOWN)
                                    .map(name -> Words.shorten(name, 30))
                                    .collect(joining(", ")) + (flaky.size() > SHOWN ? ", …" : "")));
        }
        Statistics.Means mean = statistics.mean();
        rows.add(List.of(
                "a run takes",
                Stream.of(
                                Optional.ofNullable(mean.steps()).map(steps -> format("%.1f steps", steps)),
                                Optional.ofNullable(mean.tokens()).map(tokens -> format("%,.0f tokens", tokens)),
                                Optional.ofNullable(mean.cost()).map(Dollars::format),
                                Optional.ofNullable(mean.durationMs()).map(JourneyText::seconds))
                        .flatMap(Optional::stream)
                        .collect(joining(", "))));
        if (statistics.journey() != null) {
            rows.add(List.of("journey", JourneyText.line(statistics.journey())));
        }
        return rows;
    }

    public static String rate(@Nullable Double share) {
        return share == null ? "unknown" : format("%.1f%%", 100 * share);
    }

    public static String range(Statistics.@Nullable Interval interval) {
        return interval == null ? "unknown" : rate(interval.low()) + " to " + rate(interval.high());
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
