package dev.rehearse.core.compare;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.report.JourneySummary;
import dev.rehearse.core.report.Result;
import dev.rehearse.core.report.Tally;
import dev.rehearse.core.run.Journey;
import dev.rehearse.core.run.Usage;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a side's agent took for its runs that passed or failed. A figure is absent unless all of them report it.
 *
 * @param tokens the mean of a run, as are the cost and the duration
 * @param costPerPass the cost of all those runs, divided by the number that passed
 */
public record Effort(
        @Nullable Double tokens,
        @Nullable Double cost,
        @Nullable Double costPerPass,
        @Nullable Double durationMs,
        @Nullable JourneySummary journey) {

    /** That of one run. */
    record Spent(
            @Nullable Usage usage,
            @Nullable Long durationMs,
            @Nullable Journey journey) {

        /** These belong to the test, and a judge's cache would flatter whichever side came second. */
        private static final Set<String> TESTERS = Set.of("customer", "judge");

        static Spent of(Result result) {
            Map<String, Usage> roles = requireNonNullElse(result.usageByRole(), Map.of());
            return new Spent(
                    roles.containsKey("agent")
                            ? roles.entrySet().stream()
                                    .filter(role -> !TESTERS.contains(role.getKey()))
                                    .map(Map.Entry::getValue)
                                    .reduce(Usage.NONE, Usage::plus)
                            : null,
                    result.durationMs(),
                    result.journey());
        }

        /** Of a result as a file holds it. */
        static Spent of(JsonNode result) {
            try {
                return of(Json.MAPPER.treeToValue(result, Result.class));
            } catch (JsonProcessingException anotherTools) {
                return new Spent(null, null, null);
            }
        }
    }

    static Effort of(Stream<RunFacts> all) {
        List<RunFacts> runs =
                all.filter(run -> Tally.of(run.outcome()).decided() > 0).toList();
        JourneySummary.Builder journeys = new JourneySummary.Builder();
        runs.forEach(run -> journeys.add(run.outcome(), run.spent().journey()));
        Double cost =
                mean(runs, spent -> spent.usage() == null ? null : spent.usage().cost());
        long passed = RunFacts.tally(runs).passed();
        return new Effort(
                mean(runs, spent -> spent.usage() == null ? null : spent.usage().tokens()),
                cost,
                cost == null || passed == 0 ? null : cost * runs.size() / passed,
                mean(runs, Spent::durationMs),
                journeys.build());
    }

    private static @Nullable Double mean(List<RunFacts> runs, Function<Spent, @Nullable Number> figure) {
        List<Number> known = runs.stream()
                .<Number>flatMap(run -> Stream.ofNullable(figure.apply(run.spent())))
                .toList();
        return known.isEmpty() || known.size() < runs.size()
                ? null
                : known.stream().mapToDouble(Number::doubleValue).sum() / known.size();
    }
}
