package dev.rehearse.core.journey;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Call;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

@PropertyDefaults(tries = 200)
class LoopsTest {
    private static Call call(String tool, Map<String, ?> args, String result) {
        return Call.answered(tool, Json.tree(args), TextNode.valueOf(result), false, 0, 1);
    }

    /** How many calls it took to see a loop, or 0. */
    private static int callsToTrip(int repeats, Stream<Call> calls) {
        Loops loops = new Loops(repeats);
        List<Boolean> tripped = calls.map(call -> loops.after(call).isPresent()).toList();
        return tripped.indexOf(true) + 1;
    }

    @Property(seed = "1")
    void aCycleIsSeenByItsLastRepeatAndNotInItsFirst(
            @ForAll @IntRange(max = 20) int honest,
            @ForAll @IntRange(min = 1, max = 8) int length,
            @ForAll @IntRange(min = 2, max = 6) int repeats) {
        Stream<Call> calls = IntStream.range(-honest, 100)
                .mapToObj(step -> call(
                        "run",
                        Map.of("command", "step " + (step < 0 ? step : step % length)),
                        "failed in 0." + Math.abs(step) + "s"));

        assertThat(callsToTrip(repeats, calls)).isBetween(honest + length + 1, honest + length * repeats);
    }

    @Property(seed = "2")
    void editsThatDifferAreNoLoopHoweverOftenTheSameTestFails(@ForAll @IntRange(min = 1, max = 300) int rounds) {
        Stream<Call> calls = IntStream.range(0, rounds)
                .boxed()
                .flatMap(round -> Stream.of(
                        call("edit", Map.of("path", "a.js", "old", "x" + round, "new", "y"), "Wrote a.js."),
                        call("run", Map.of("command", "npm test"), "Error: 1 failed")));

        assertThat(callsToTrip(5, calls)).isZero();
    }

    @Test
    void rewritingOneFileIsALoopOnlyWhileItsTestsSayNothingNew() {
        IntFunction<Stream<Call>> rewriting = progress -> IntStream.range(0, 50)
                .boxed()
                .flatMap(round -> Stream.of(
                        call("edit", Map.of("path", "a.js", "content", "try " + round), "Wrote a.js."),
                        call("run", Map.of("command", "npm test"), "Error: " + (50 - progress * round) + " failed")));

        assertThat(callsToTrip(5, rewriting.apply(0))).isEqualTo(17);
        assertThat(callsToTrip(5, rewriting.apply(1))).isZero();
    }

    @Property(seed = "3")
    void thePeakBurnRateIsTheMostInAnyMinute(@ForAll @Size(max = 20) List<@IntRange(max = 200) Integer> seconds) {
        List<Integer> times = seconds.stream().sorted().toList();
        BurnRate rate = new BurnRate();
        times.forEach(time -> rate.add(TimeUnit.SECONDS.toNanos(time), 10));

        assertThat(rate.peak())
                .isEqualTo(times.stream()
                        .mapToLong(from -> 10
                                * times.stream()
                                        .filter(time -> time >= from && time < from + 60)
                                        .count())
                        .max()
                        .orElse(0));
    }
}
