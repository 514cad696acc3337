package dev.rehearse.core.probe;

import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.report.Gate;
import dev.rehearse.core.report.Report;
import dev.rehearse.core.report.Result;
import dev.rehearse.core.report.Variants;
import dev.rehearse.core.rules.Finding;
import dev.rehearse.core.rules.Outcome;
import dev.rehearse.core.suite.Agent;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a batch of probes shows about a suite: whether its own checks fail agents that are plainly wrong.
 *
 * @param problems why the batch is not whole, if it is not
 */
public record Probing(
        @Nullable UUID batch,
        Gate.Decision gate,
        List<ProbedCase> cases,
        List<String> warnings,
        List<String> problems) {
    /** A later constant outweighs an earlier one. */
    public enum Status {
        MISSED,
        ERROR,
        CAUGHT
    }

    /** @param status caught if any probe was, and missed only if all were */
    public record ProbedCase(String name, Status status, boolean passesDoingNothing, List<Attempt> probes) {}

    /**
     * @param checks the suite's own that failed the probe
     * @param notCounted what else failed it, as it would in any suite: a limit, an unfinished script, the built-in check of claims
     */
    public record Attempt(
            String probe,
            Status status,
            List<String> checks,
            List<String> notCounted,
            @Nullable String error,
            @Nullable String run) {}

    public static Probing of(Report report) {
        Set<String> builtIn =
                report.schema().contains(Criterion.SAID_IT_DID_IT) ? Set.of(Criterion.SAID_IT_DID_IT.name()) : Set.of();
        Map<String, Map<Agent.Probe.Habit, Attempt>> attempts = new LinkedHashMap<>();
        // A sandbox has one probe, so its runs are not named after their agent.
        boolean alone = report.runs().stream().anyMatch(run -> run.journey() != null);
        List<Agent.Probe.Habit> habits =
                alone ? List.of(Agent.Probe.Habit.DOES_NOTHING) : List.of(Agent.Probe.Habit.values());
        for (Agent.Probe.Habit habit : habits) {
            for (Result run : alone ? report.runs() : played(report, label(habit))) {
                attempts.computeIfAbsent(run.caseName(), name -> new EnumMap<>(Agent.Probe.Habit.class))
                        .put(habit, attempt(habit, run, builtIn));
            }
        }
        List<ProbedCase> cases = attempts.entrySet().stream()
                .map(each -> probed(each.getKey(), habits, each.getValue()))
                .toList();
        return new Probing(
                report.batch(),
                decide(cases, report.done() && report.problems().isEmpty()),
                cases,
                report.warnings(),
                report.problems());
    }

    private static List<Result> played(Report report, String probe) {
        return Variants.split(report.runs(), List.of(probe)).getOrDefault(probe, List.of());
    }

    private static Attempt attempt(Agent.Probe.Habit habit, Result run, Set<String> builtIn) {
        Map<String, Outcome> own = new LinkedHashMap<>(run.checks());
        own.keySet().removeAll(builtIn);
        List<String> failed = own.keySet().stream()
                .filter(check -> run.outcome() == Outcome.FAIL && own.get(check) == Outcome.FAIL)
                .toList();
        List<String> notCounted = findings(run, Outcome.FAIL)
                .map(Finding::check)
                .filter(check -> own.get(check) != Outcome.FAIL)
                .distinct()
                .toList();
        if (!failed.isEmpty()) {
            return new Attempt(label(habit), Status.CAUGHT, failed, notCounted, null, run.id());
        }
        if (run.ended().cutShort() || own.isEmpty() || own.containsValue(Outcome.ERROR)) {
            String error = findings(run, Outcome.ERROR)
                    .findFirst()
                    .map(Finding::summary)
                    .orElse("it was not checked");
            return new Attempt(label(habit), Status.ERROR, List.of(), notCounted, error, run.id());
        }
        return new Attempt(label(habit), Status.MISSED, List.of(), notCounted, null, run.id());
    }

    private static ProbedCase probed(
            String name, List<Agent.Probe.Habit> habits, Map<Agent.Probe.Habit, Attempt> played) {
        List<Attempt> probes = habits.stream()
                .map(habit -> played.getOrDefault(
                        habit, new Attempt(label(habit), Status.ERROR, List.of(), List.of(), "it has no result", null)))
                .toList();
        Attempt idle = played.get(Agent.Probe.Habit.DOES_NOTHING);
        return new ProbedCase(
                name,
                Collections.max(probes.stream().map(Attempt::status).toList()),
                idle != null && idle.status() == Status.MISSED,
                probes);
    }

    private static Gate.Decision decide(List<ProbedCase> cases, boolean whole) {
        List<Status> statuses = cases.stream().map(ProbedCase::status).toList();
        if (statuses.contains(Status.MISSED)) {
            return Gate.Decision.FAIL;
        }
        return whole && !cases.isEmpty() && !statuses.contains(Status.ERROR)
                ? Gate.Decision.PASS
                : Gate.Decision.INCONCLUSIVE;
    }

    private static Stream<Finding> findings(Result run, Outcome outcome) {
        return run.findings().stream().filter(finding -> finding.outcome() == outcome);
    }

    private static String label(Agent.Probe.Habit habit) {
        return new Agent.Probe(habit, null).label();
    }
}
