package dev.rehearse.core.journey;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Call;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class CirclesTest {
    private static Call call(String tool, Map<String, String> args, String result) {
        return Call.answered(tool, Json.tree(args), TextNode.valueOf(result), false, 0, 1);
    }

    private static Call write(int version) {
        return call("edit", Map.of("path", "a.js", "content", "v" + version), "Wrote a.js.");
    }

    /** Each looks new, and none is after its first time. */
    private static List<Call> busywork(Random random) {
        return List.of(
                call("grep", Map.of("pattern", "p" + random.nextInt()), "0 matching lines"),
                call("edit", Map.of("path", "a.js", "old", "o" + random.nextInt()), "Error: old is not in the file."),
                call("run", Map.of("command", "npm test"), "Error: 1 failed in " + random.nextInt(900) + " ms"));
    }

    @Property(seed = "1", tries = 100)
    void workThatBringsNewsInTimeIsNeverACircle(@ForAll Random random) {
        int repeats = 2 + random.nextInt(6);
        Circles circles = new Circles(repeats);
        for (int version = 0; version < 40; version++) {
            circles.after(
                    random.nextBoolean()
                            ? write(version)
                            : call("run", Map.of("command", "npm test"), "Error: failed " + version));
            for (int round = random.nextInt(repeats); round >= 0; round--) {
                busywork(random).forEach(circles::after);
                assertThat(circles.afterRound("planner", random.nextBoolean() ? "coder" : "tester"))
                        .isEmpty();
            }
        }
    }

    @Property(seed = "1", tries = 100)
    void goingBackToEarlierVersionsIsACircleAfterExactlyThatManyRounds(@ForAll Random random) {
        int repeats = 2 + random.nextInt(6);
        int versions = 1 + random.nextInt(20);
        Circles circles = new Circles(repeats);
        busywork(random).forEach(circles::after);
        for (int version = 0; version < versions; version++) {
            circles.after(write(version));
            assertThat(circles.afterRound("a", "b")).isEmpty();
        }
        for (int round = 1; round <= repeats; round++) {
            if (random.nextBoolean()) {
                circles.after(write(random.nextInt(versions)));
                busywork(random).forEach(circles::after);
            }
            circles.afterRound("a", "bystander");
            Optional<String> circle =
                    random.nextBoolean() ? circles.afterRound("a", "b") : circles.afterRound("b", "a");
            assertThat(circle.isPresent()).isEqualTo(round == repeats);
        }
    }
}
