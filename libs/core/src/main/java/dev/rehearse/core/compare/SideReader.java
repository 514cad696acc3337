package dev.rehearse.core.compare;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.formats.RunFiles;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.report.Grading;
import dev.rehearse.core.rules.Outcome;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.suite.Checks;
import dev.rehearse.core.text.Words;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a file of runs into a side. Outcomes come from the given rules, or else from what the file recorded. */
public final class SideReader implements RunFiles.Sink {
    /** As tau-bench allows for a reward that is a product of parts. */
    private static final double REWARD_TOLERANCE = 1e-6;

    private final Side side;
    private final @Nullable Checks rules;
    private final Set<List<Object>> seen = new HashSet<>();
    private final Set<JsonNode> schemas = new HashSet<>();
    private boolean anyOutcome;
    private int repeated;

    private SideReader(Side side, @Nullable Checks rules) {
        this.side = side;
        this.rules = rules;
    }

    /** @throws BadInput if there are runs, and nothing to tell whether any passed */
    public static Side read(String file, InputStream content, @Nullable Checks rules) {
        Side side = new Side(file);
        SideReader reader = new SideReader(side, rules);
        // Runs with no case and no id get names of their own file, and so are never paired by their position.
        RunFiles.read(file, content, file + "#", reader);
        if (rules != null) {
            side.definitions().add(rules.definitions(), List.of());
        } else if (!reader.anyOutcome && !side.cases().isEmpty()) {
            throw new BadInput(
                    file,
                    0,
                    "no run says whether it passed, in recorded.outcome or recorded.reward. Give --rules to check them.");
        }
        if (reader.repeated > 0) {
            side.addWarning(file + " repeats the id, case and trial of an earlier run "
                    + Words.count(reader.repeated, "time") + ". Each was counted, so copies make a change look surer.");
        }
        return side;
    }

    @Override
    public void run(Run run) {
        RunFacts facts = rules == null ? recorded(run) : RunFacts.of(rules.grade(run));
        side.add(run.caseName(), run.callsUnseen() ? facts.withPath(null) : facts);
        side.addSetup(run);
        if (run.recorded() != null && firstAttempt(run.recorded()).isPresent()) {
            side.addWarning(
                    rules == null
                            ? Side.FIRST_ATTEMPTS
                            : side.name()
                                    + " holds only the last attempt of the runs that were played again, so the rules may flatter it.");
        }
        if (!seen.add(List.of(run.id(), run.caseName(), run.trial()))) {
            repeated++;
        }
    }

    @Override
    public void broken(BadInput problem) {
        side.addProblem(String.valueOf(problem.getMessage()));
    }

    private RunFacts recorded(Run run) {
        JsonNode recorded = requireNonNullElse(run.recorded(), Json.object());
        JsonNode verdict = firstAttempt(recorded).orElse(recorded);
        Map<String, Outcome> checks = new LinkedHashMap<>();
        Map<String, JsonNode> scores = new HashMap<>();
        Map<String, String> hashes = new HashMap<>();
        verdict.path("checks")
                .forEachEntry((check, found) -> checks.put(check, named(found).orElse(Outcome.ERROR)));
        verdict.path("scores").forEachEntry(scores::put);
        recorded.path("definitions").forEachEntry((check, hash) -> hashes.put(check, hash.asText()));
        side.definitions().add(hashes, newCriteria(recorded.path("schema")));
        return facts(run, recorded).graded(outcome(run, verdict), checks, scores);
    }

    /** The ending and the path of a run that was played again are not those of its first attempt. */
    private static RunFacts facts(Run run, JsonNode recorded) {
        return firstAttempt(recorded)
                .map(first -> new RunFacts(
                        first.path("id").asText(),
                        Outcome.FAIL,
                        Outcome.PASS,
                        false,
                        Map.of(),
                        Map.of(),
                        first.path("path").valueStream().map(JsonNode::asText).toList(),
                        first.path("tokens").asLong(),
                        Effort.Spent.of(first)))
                .orElseGet(() -> RunFacts.of(new Grading(run, List.of()).result()));
    }

    private static Optional<JsonNode> firstAttempt(JsonNode recorded) {
        return Optional.of(recorded.path("attempts").path(0))
                .filter(first -> first.path("retryable").booleanValue());
    }

    private Outcome outcome(Run run, JsonNode recorded) {
        if (recorded.hasNonNull("outcome")) {
            anyOutcome = true;
            return named(recorded.path("outcome")).orElseGet(() -> {
                side.addProblem(side.name() + ": the run '" + run.id() + "' has the outcome "
                        + Words.shorten(Json.text(recorded.path("outcome")), 40)
                        + ", not pass, fail, error or skipped.");
                return Outcome.SKIPPED;
            });
        }
        if (!recorded.path("reward").isNumber()) {
            return run.ended().cutShort() ? Outcome.ERROR : Outcome.SKIPPED;
        }
        anyOutcome = true;
        double reward = recorded.path("reward").asDouble();
        if (Math.abs(reward - 1) <= REWARD_TOLERANCE) {
            return Outcome.PASS;
        }
        if (reward != 0) {
            side.addWarning(side.name() + " has rewards other than 0 and 1. Only 1 was counted as a pass.");
        }
        return Outcome.FAIL;
    }

    private static Optional<Outcome> named(JsonNode written) {
        return Stream.of(Outcome.values())
                .filter(outcome -> outcome.name().equalsIgnoreCase(written.asText()))
                .findFirst();
    }

    /** Every saved run repeats its batch's criteria. Another tool's "schema" is none of ours. */
    private List<Criterion> newCriteria(JsonNode schema) {
        if (!schema.isArray() || !schemas.add(schema)) {
            return List.of();
        }
        try {
            return Stream.of(Json.MAPPER.treeToValue(schema, Criterion[].class))
                    .filter(criterion -> criterion != null && criterion.name() != null && criterion.type() != null)
                    .toList();
        } catch (JsonProcessingException another) {
            return List.of();
        }
    }
}
