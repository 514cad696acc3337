package dev.rehearse.core.report;

import dev.rehearse.core.rules.Outcome;
import dev.rehearse.core.run.Journey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The journeys of the runs that passed or failed. Tokens and counts of calls are means over those runs.
 *
 * @param catastrophic how many of them the circuit breaker stopped
 * @param resolutionMs the median of the agent's own time in those that passed; absent where none did
 * @param peakBurnRate the most tokens that any of them used within one minute
 */
public record JourneySummary(
        long runs,
        long catastrophic,
        @Nullable Double resolutionMs,
        double tokens,
        long peakBurnRate,
        double searches,
        double reads,
        double blindGuesses,
        double repeatedReads,
        double oversizedReads,
        double failedCalls) {

    /** Not for several threads. */
    public static final class Builder {
        private final List<Journey> journeys = new ArrayList<>();
        private final List<Long> resolutions = new ArrayList<>();

        /** An error's journey is left out: it was cut short, or never began. */
        public Builder add(Outcome outcome, @Nullable Journey journey) {
            if (journey != null && (outcome == Outcome.PASS || outcome == Outcome.FAIL)) {
                journeys.add(journey);
                if (outcome == Outcome.PASS) {
                    resolutions.add(journey.timeMs());
                }
            }
            return this;
        }

        /** Null where no run had a journey. */
        public @Nullable JourneySummary build() {
            return journeys.isEmpty()
                    ? null
                    : new JourneySummary(
                            journeys.size(),
                            journeys.stream().filter(Journey::catastrophic).count(),
                            medianResolution(),
                            mean(Journey::tokens),
                            journeys.stream().mapToLong(Journey::burnRate).max().orElseThrow(),
                            mean(Journey::searches),
                            mean(Journey::reads),
                            mean(Journey::blindGuesses),
                            mean(Journey::repeatedReads),
                            mean(Journey::oversizedReads),
                            mean(Journey::failedCalls));
        }

        private @Nullable Double medianResolution() {
            List<Long> sorted = resolutions.stream().sorted().toList();
            return sorted.isEmpty()
                    ? null
                    : (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2.0;
        }

        private double mean(ToLongFunction<Journey> figure) {
            return journeys.stream().mapToLong(figure).average().orElseThrow();
        }
    }
}
