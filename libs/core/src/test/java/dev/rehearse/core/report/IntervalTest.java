package dev.rehearse.core.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.hipparchus.random.RandomDataGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IntervalTest {
    private static Tally tally(int passed, int trials) {
        return new Tally(passed, trials - passed, 0, 0);
    }

    private static double width(List<Tally> cases) {
        Statistics.Interval interval = Statistics.interval(cases);
        return interval.high() - interval.low();
    }

    @Test
    void trialsThatAlwaysAgreeTellNoMoreThanOneWould() {
        List<Tally> once =
                IntStream.range(0, 40).mapToObj(index -> tally(index % 2, 1)).toList();
        List<Tally> tenTimes = IntStream.range(0, 40)
                .mapToObj(index -> tally(10 * (index % 2), 10))
                .toList();
        assertThat(width(tenTimes)).isCloseTo(width(once), within(1e-9));
    }

    @Test
    void oneCaseGivesNoInterval() {
        assertThat(Statistics.interval(List.of(tally(5, 10), new Tally(0, 0, 3, 0))))
                .isNull();
    }

    @ParameterizedTest
    @CsvSource({"50, 4, 0.5, 0.5", "20, 8, 1.8, 0.2", "10, 1, 3, 1"})
    void itCoversTheTrueRateAboutNineteenTimesInTwenty(int cases, int trials, double alpha, double beta) {
        RandomDataGenerator random = new RandomDataGenerator(1);
        double truth = alpha / (alpha + beta);
        long covered = Stream.generate(() -> Statistics.interval(Stream.generate(() -> random.nextBeta(alpha, beta))
                        .limit(cases)
                        .map(chance -> tally(
                                (int) IntStream.range(0, trials)
                                        .filter(trial -> random.nextDouble() < chance)
                                        .count(),
                                trials))
                        .toList()))
                .limit(1000)
                .filter(interval -> interval.low() <= truth && truth <= interval.high())
                .count();
        assertThat(covered).isGreaterThanOrEqualTo(925);
    }

    @Property(seed = "1", tries = 200)
    void itHoldsTheObservedRateAndIsNeverAPoint(
            @ForAll @Size(min = 2, max = 30) List<@IntRange(max = 4) Integer> passes) {
        Statistics statistics = Statistics.of(
                passes.stream().map(passed -> tally(passed, 4)).toList(),
                new Statistics.Means(null, null, null, null),
                null,
                List.of(),
                List.of(),
                false);
        assertThat(statistics.passRate())
                .isBetween(statistics.interval().low(), statistics.interval().high());
        assertThat(statistics.interval().low())
                .isGreaterThanOrEqualTo(0)
                .isLessThan(statistics.interval().high());
        assertThat(statistics.interval().high()).isLessThanOrEqualTo(1);
    }
}
