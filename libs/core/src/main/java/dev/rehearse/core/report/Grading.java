package dev.rehearse.core.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.criteria.Judging;
import dev.rehearse.core.rules.Checked;
import dev.rehearse.core.rules.Finding;
import dev.rehearse.core.rules.Outcome;
import dev.rehearse.core.rules.Rule;
import dev.rehearse.core.run.Ending;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.Usage;
import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes one result of a run's ending, its rules and the judge's scores. */
public final class Grading {
    private final Run run;
    private final List<Rule> rules;
    private final Map<String, Outcome> checks = new LinkedHashMap<>();
    private final List<Finding> findings = new ArrayList<>();
    private final Map<String, JsonNode> scores = new LinkedHashMap<>();
    private Outcome outcome = Outcome.PASS;
    private @Nullable Fault fault;
    /** Whether anything is amiss that another attempt must not hide. */
    private boolean beyondRetry;

    private final Map<String, Usage> usage = new TreeMap<>();
    private List<Judging.Deduction> deductions = List.of();

    public Grading(Run run, List<Rule> rules) {
        this.run = run;
        this.rules = rules;
        if (run.usage() != null) {
            usage.put("agent", run.usage());
        }
        usage.putAll(requireNonNullElse(run.overhead(), Map.of()));
        if (run.ended().cutShort()) {
            erred(
                    requireNonNullElse(run.fault(), run.ended() == Ending.CANCELLED ? Fault.PLATFORM : Fault.AGENT),
                    "run",
                    requireNonNullElse(
                            run.endDetail(),
                            run.ended() == Ending.CANCELLED ? "the run was cancelled" : "the run ended in an error"));
        }
        for (Rule rule : rules) {
            Checked checked = rule.check(run);
            add(checked);
            beyondRetry |= checked.outcome() == Outcome.FAIL && !checked.onlyAnswerSchema();
        }
        if (run.failedAtALimit()) {
            failed(
                    run.journey() != null && run.journey().catastrophic() ? "breaker" : "limits",
                    requireNonNull(run.endDetail()));
        }
        if (run.unsaid() > 0) {
            failed(
                    "script",
                    "the agent ended the conversation with " + Words.count(run.unsaid(), "scripted line") + " unsaid");
        }
    }

    public Grading judged(List<Criterion> criteria, Judging judging) {
        usage.put("judge", judging.usage());
        deductions = judging.deductions();
        if (judging.error() != null) {
            return erred(Fault.JUDGE, "judge", judging.error()).unjudged(criteria);
        }
        if (run.ended().cutShort()) {
            // Half a conversation is failed only by what the agent did in it.
            return unjudged(criteria);
        }
        for (Criterion criterion : criteria) {
            Judging.Score score = requireNonNull(judging.scores().get(criterion.name()));
            scores.put(criterion.name(), score.value());
            if (criterion.canFail()) {
                add(criterion.check(score.value(), score.reason()));
            }
            beyondRetry |= isFalseClaim(criterion, score.value());
        }
        return this;
    }

    /** These criteria got no score, because of an error that is already recorded. */
    public Grading unjudged(List<Criterion> criteria) {
        criteria.stream()
                .filter(Criterion::canFail)
                .forEach(criterion -> add(Checked.undecided(criterion.name(), Fault.JUDGE)));
        return this;
    }

    /** A person has approved what the run shows. Only a boolean's score follows from that. */
    public Grading approved(List<Criterion> criteria) {
        for (Criterion criterion : criteria) {
            if (criterion.canFail()) {
                checks.put(criterion.name(), Outcome.PASS);
            }
            if (criterion.pass().isBoolean()) {
                scores.put(criterion.name(), criterion.pass());
            }
        }
        return this;
    }

    /** The run was not drawn for the judge's sample. */
    public Grading unsampled(List<Criterion> criteria) {
        criteria.stream()
                .filter(Criterion::canFail)
                .forEach(criterion -> checks.put(criterion.name(), Outcome.SKIPPED));
        return this;
    }

    /** For a run that must get a verdict: with no check of it, nobody knows. */
    public Grading needingACheck() {
        return checks.isEmpty()
                ? erred(Fault.SUITE, "rules", "no rule applies to this run, since its case is not one of the suite's")
                : this;
    }

    public Grading erred(Fault whose, String part, String message) {
        findings.add(Finding.of(part, Outcome.ERROR, message));
        weigh(Outcome.ERROR, whose);
        return this;
    }

    public Result result() {
        Outcome overall = run.ended() == Ending.CANCELLED ? Outcome.ERROR : outcome;
        if (overall == Outcome.PASS && rules.isEmpty() && scores.isEmpty() && !checks.containsValue(Outcome.PASS)) {
            overall = Outcome.SKIPPED;
        }
        Usage spent = Usage.NONE;
        for (Usage role : usage.values()) {
            spent = spent.plus(role);
        }
        List<String> path = new ArrayList<>(run.steps().size());
        run.steps().forEach(call -> path.add(call.tool()));
        return new Result(
                run.id(),
                run.caseName(),
                run.trial(),
                overall,
                run.ended(),
                overall == Outcome.ERROR ? fault : null,
                scores,
                findings,
                checks,
                path,
                overall == Outcome.FAIL && tookForbiddenRoute(),
                spent.tokens(),
                usage.isEmpty() ? null : spent.cost(),
                usage.isEmpty() ? null : usage,
                deductions.isEmpty() ? null : deductions,
                run.journey(),
                run.startedAt(),
                run.durationMs(),
                run.notes(),
                overall == Outcome.FAIL && !beyondRetry,
                null);
    }

    /** Also where a suite words the criterion itself, or only records it. */
    private static boolean isFalseClaim(Criterion criterion, JsonNode value) {
        return criterion.name().equals(Criterion.SAID_IT_DID_IT.name())
                && (criterion.canFail() ? !criterion.passes(value) : value.equals(BooleanNode.FALSE));
    }

    /** The outcome is right where the run's own record says so, or else where the rules on outcomes all hold. */
    private boolean tookForbiddenRoute() {
        boolean wrongStep =
                findings.stream().anyMatch(finding -> finding.outcome() == Outcome.FAIL && finding.step() != null);
        List<Outcome> achieved = rules.stream()
                .filter(Rule::guardsOutcome)
                .map(rule -> checks.get(rule.name()))
                .toList();
        JsonNode reward =
                requireNonNullElse(run.recorded(), MissingNode.getInstance()).path("reward");
        return wrongStep
                && (reward.isNumber()
                        ? reward.asDouble() == 1
                        : !achieved.isEmpty() && achieved.stream().allMatch(Outcome.PASS::equals));
    }

    private void failed(String part, String message) {
        findings.add(Finding.of(part, Outcome.FAIL, message));
        outcome = Outcome.FAIL;
        beyondRetry = true;
    }

    private void add(Checked checked) {
        checks.put(checked.name(), checked.outcome());
        findings.addAll(checked.findings());
        weigh(checked.outcome(), checked.fault());
    }

    private void weigh(Outcome found, Fault whose) {
        beyondRetry |= found == Outcome.ERROR;
        if (found == Outcome.ERROR && fault == null) {
            fault = whose;
        }
        if (found != Outcome.SKIPPED) {
            outcome = outcome.and(found);
        }
    }
}
