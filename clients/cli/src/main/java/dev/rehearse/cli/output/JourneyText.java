package dev.rehearse.cli.output;

import dev.rehearse.core.report.JourneySummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The journeys of a batch in words. */
public final class JourneyText {
    private JourneyText() {}

    static String line(JourneySummary journey) {
        return (journey.catastrophic() == 0 ? "" : journey.catastrophic() + " catastrophic; ")
                + (journey.resolutionMs() == null
                        ? "none resolved"
                        : "resolved in " + seconds(journey.resolutionMs()) + " (median)")
                + String.format(
                        Locale.ROOT,
                        "; %,.0f tokens a run, at most %,d a minute; %.1f searches against %.1f blind guesses, %.1f repeated and %.1f oversized reads, %.1f failed calls",
                        journey.tokens(),
                        journey.peakBurnRate(),
                        journey.searches(),
                        journey.blindGuesses(),
                        journey.repeatedReads(),
                        journey.oversizedReads(),
                        journey.failedCalls());
    }

    /** A row for each figure: its name, and then its value for each side. There are none unless some side has a journey. */
    public static List<List<String>> sideBySide(List<Optional<JourneySummary>> sides) {
        List<List<String>> rows = new ArrayList<>();
        BiConsumer<String, Function<JourneySummary, String>> row = (name, figure) -> rows.add(Stream.concat(
                        Stream.of(name),
                        sides.stream().map(side -> side.map(figure).orElse("unknown")))
                .toList());
        row.accept("catastrophic runs", side -> side.catastrophic() + " of " + side.runs());
        row.accept(
                "median time to resolution",
                side -> side.resolutionMs() == null ? "none resolved" : seconds(side.resolutionMs()));
        row.accept("peak tokens a minute", side -> String.format(Locale.ROOT, "%,d", side.peakBurnRate()));
        row.accept("searches in a run", side -> mean(side.searches()));
        row.accept("blind guesses in a run", side -> mean(side.blindGuesses()));
        row.accept("repeated reads in a run", side -> mean(side.repeatedReads()));
        row.accept("oversized reads in a run", side -> mean(side.oversizedReads()));
        row.accept("failed calls in a run", side -> mean(side.failedCalls()));
        return sides.stream().anyMatch(Optional::isPresent) ? rows : List.of();
    }

    public static String seconds(double millis) {
        return String.format(Locale.ROOT, "%.1f s", millis / 1000);
    }

    private static String mean(double value) {
        return String.format(Locale.ROOT, "%.1f", value);
    }
}
