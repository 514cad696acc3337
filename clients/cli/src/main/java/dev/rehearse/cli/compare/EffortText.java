package dev.rehearse.cli.compare;

import dev.rehearse.cli.output.JourneyText;
import dev.rehearse.core.compare.Effort;
import dev.rehearse.core.compare.Pair;
import dev.rehearse.core.cost.Dollars;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each side's agent took, as rows of a figure's name, A's value and B's. */
final class EffortText {
    private EffortText() {}

    static List<List<String>> rows(Pair<Effort> sides) {
        return Stream.of(
                        row(
                                "agent's tokens in a run",
                                sides,
                                Effort::tokens,
                                tokens -> String.format(Locale.ROOT, "%,.0f", tokens)),
                        row("agent's cost of a run", sides, Effort::cost, Dollars::format),
                        row("cost per passed run", sides, Effort::costPerPass, Dollars::format),
                        row("time of a run", sides, Effort::durationMs, JourneyText::seconds),
                        JourneyText.sideBySide(List.of(
                                Optional.ofNullable(sides.a().journey()),
                                Optional.ofNullable(sides.b().journey()))))
                .flatMap(List::stream)
                .toList();
    }

    /** None, where neither side knows the figure. */
    private static List<List<String>> row(
            String name, Pair<Effort> sides, Function<Effort, @Nullable Double> figure, DoubleFunction<String> words) {
        Pair<Optional<String>> values =
                sides.map(side -> Optional.ofNullable(figure.apply(side)).map(words::apply));
        return values.both(Optional::isEmpty)
                ? List.of()
                : List.of(List.of(name, values.a().orElse("unknown"), values.b().orElse("unknown")));
    }
}
