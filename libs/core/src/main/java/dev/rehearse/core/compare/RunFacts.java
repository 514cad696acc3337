package dev.rehearse.core.compare;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.report.Result;
import dev.rehearse.core.report.Tally;
import dev.rehearse.core.rules.Finding;
import dev.rehearse.core.rules.Outcome;
import dev.rehearse.core.run.Ending;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The little that a comparison keeps of a run.
 *
 * @param apartFromChecks what its ending alone makes of it: a limit fails it, and an error leaves it undecided
 * @param path null where its calls could not be seen
 */
record RunFacts(
        String id,
        Outcome outcome,
        Outcome apartFromChecks,
        boolean cancelled,
        Map<String, Outcome> checks,
        Map<String, JsonNode> scores,
        @Nullable List<String> path,
        long tokens,
        Effort.Spent spent) {

    static RunFacts of(Result result) {
        return new RunFacts(
                result.id(),
                result.outcome(),
                result.findings().stream()
                        .filter(finding -> !result.checks().containsKey(finding.check()))
                        .map(Finding::outcome)
                        .reduce(Outcome.PASS, Outcome::and),
                result.ended() == Ending.CANCELLED,
                result.checks(),
                result.scores(),
                result.path(),
                result.tokens(),
                Effort.Spent.of(result));
    }

    RunFacts withPath(@Nullable List<String> other) {
        return new RunFacts(id, outcome, apartFromChecks, cancelled, checks, scores, other, tokens, spent);
    }

    RunFacts graded(Outcome other, Map<String, Outcome> byChecks, Map<String, JsonNode> withScores) {
        return new RunFacts(id, other, apartFromChecks, cancelled, byChecks, withScores, path, tokens, spent);
    }

    /** As if only these checks had been made. With none of them, it is unchecked. */
    RunFacts onlyBy(Set<String> names) {
        Map<String, Outcome> kept = new LinkedHashMap<>(checks);
        kept.keySet().retainAll(names);
        if (cancelled || names.isEmpty()) {
            return graded(
                    cancelled || apartFromChecks == Outcome.ERROR ? Outcome.ERROR : Outcome.SKIPPED, kept, scores);
        }
        Outcome byChecks = kept.values().stream()
                .filter(found -> found != Outcome.SKIPPED)
                .reduce(Outcome::and)
                .orElse(Outcome.SKIPPED);
        return graded(byChecks.and(apartFromChecks), kept, scores);
    }

    static Tally tally(List<RunFacts> runs) {
        return runs.stream().map(run -> Tally.of(run.outcome)).reduce(Tally.NONE, Tally::plus);
    }

    static OptionalDouble meanCalls(Stream<RunFacts> runs) {
        return runs.filter(run -> Tally.of(run.outcome).decided() > 0)
                .map(RunFacts::path)
                .filter(Objects::nonNull)
                .mapToInt(List::size)
                .average();
    }
}
