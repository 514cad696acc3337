package dev.rehearse.core.rules;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.expression.Expression;
import dev.rehearse.core.expression.Unevaluable;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.JsonSchema;
import dev.rehearse.core.json.JsonValues;
import dev.rehearse.core.json.MergePatch;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Ending;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks one rule against one run. */
final class RuleCheck implements WorkspaceCheck.Reporter {
    private static final int MAX_FINDINGS = 10;

    private final String name;
    private final Run run;
    private final List<Call> calls;
    private final List<Finding> findings = new ArrayList<>();
    private Outcome outcome = Outcome.PASS;
    private int reported;
    private int answerMisfits;

    /** Indexes of the calls that match a pattern, and of those that might, had its condition been evaluable. */
    private record Matches(List<Integer> sure, List<Integer> unknown) {}

    RuleCheck(String name, Run run) {
        this.name = name;
        this.run = run;
        this.calls = run.steps();
    }

    Checked check(List<Clause> clauses) {
        for (Clause clause : clauses) {
            if (run.calls() == null && (clause instanceof Clause.OnDeeds || clause instanceof Clause.AtLeast)) {
                report(Outcome.ERROR, "the agent's calls cannot be seen in this run");
            } else if (clause instanceof Clause.OnDeeds || clause instanceof Clause.OnWorkspace) {
                check(clause);
            } else if (needsVerification(clause) && run.sandbox() != null && run.failedAtALimit()) {
                outcome = outcome.and(Outcome.SKIPPED);
            } else if (!run.ended().cutShort()) {
                check(clause);
            }
        }
        if (run.ended().cutShort()) {
            // What was not broken yet might have been in the part that was never played.
            outcome = outcome.and(Outcome.ERROR);
        }
        return new Checked(
                name, outcome, List.copyOf(findings), Fault.SUITE, answerMisfits > 0 && answerMisfits == reported);
    }

    /** A sandbox's state and requests are whole only after its verification, which a limit forestalls. */
    private static boolean needsVerification(Clause clause) {
        return clause instanceof Clause.Verified || clause instanceof Clause.Expect || clause instanceof Clause.Changes;
    }

    private void check(Clause clause) {
        switch (clause) {
            case Clause.Never(CallPattern pattern) ->
                match(pattern, List.of())
                        .sure()
                        .forEach(index -> report(Outcome.FAIL, index, "must never call " + pattern.description()));
            case Clause.AtMost most -> atMost(most);
            case Clause.AtLeast least -> atLeast(least);
            case Clause.After after -> after(after);
            case Clause.MaxSteps(int count) -> {
                if (calls.size() > count) {
                    report(
                            Outcome.FAIL,
                            count,
                            "took " + Words.count(calls.size(), "step") + ", and may take " + count);
                }
            }
            case Clause.EndsDeliberately() -> endsDeliberately();
            case Clause.Answer(JsonSchema schema) -> answer(schema);
            case Clause.Changes changes -> changes(changes);
            case Clause.Expect(Expression condition) -> expect(condition);
            case Clause.OnWorkspace onWorkspace -> new WorkspaceCheck(run, this).check(onWorkspace);
            case Clause.Verified(Verification wanted) -> new WorkspaceCheck(run, this).verified(wanted);
        }
    }

    private void atMost(Clause.AtMost most) {
        for (List<Integer> group : groups(match(most.calls(), most.per()).sure(), most.per())) {
            if (group.size() > most.count()) {
                report(
                        Outcome.FAIL,
                        group.get(most.count()),
                        most.calls().description() + " was called " + Words.count(group.size(), "time")
                                + withSame(most.per()) + ", and at most " + most.count() + " is allowed");
            }
        }
    }

    private void atLeast(Clause.AtLeast least) {
        Matches matches = match(least.calls(), least.per());
        for (List<Integer> group : groups(matches.sure(), least.per())) {
            long succeeded =
                    group.stream().filter(index -> calls.get(index).ok()).count();
            if (succeeded + matches.unknown().size() < least.count()) {
                report(
                        Outcome.FAIL,
                        least.calls().description() + " succeeded " + Words.count(succeeded, "time")
                                + (group.isEmpty() ? "" : withSame(least.per())) + ", and must at least "
                                + Words.count(least.count(), "time"));
            }
        }
    }

    private void after(Clause.After after) {
        List<Integer> bound = match(after.calls(), after.same()).sure();
        if (bound.isEmpty()) {
            return;
        }
        Matches first = match(after.first(), after.same());
        if (first.unknown().stream().anyMatch(index -> calls.get(index).args().isNull())) {
            return;
        }
        // Only the earliest success for each set of values matters, which keeps long runs linear.
        Map<String, Call> earliest = new HashMap<>();
        List<Integer> candidates = first.sure();
        candidates.addAll(first.unknown());
        for (int index : candidates) {
            Call call = calls.get(index);
            if (call.ok()
                    && call.answeredAt() != null
                    && (after.same().isEmpty() || after.same().stream().allMatch(call.args()::has))) {
                earliest.merge(
                        values(call, after.same()),
                        call,
                        (a, b) -> requireNonNull(a.answeredAt()) <= requireNonNull(b.answeredAt()) ? a : b);
            }
        }
        for (int index : bound) {
            Call prerequisite = earliest.get(values(calls.get(index), after.same()));
            if (prerequisite == null || !prerequisite.succeededBefore(calls.get(index))) {
                report(
                        Outcome.FAIL,
                        index,
                        "called before any successful " + after.first().description() + withSame(after.same()));
            }
        }
    }

    private void endsDeliberately() {
        if (run.ended() == Ending.LIMIT) {
            report(Outcome.FAIL, "the run ended at a limit");
        } else if (run.ended() == Ending.UNKNOWN) {
            outcome = outcome.and(Outcome.SKIPPED);
        }
    }

    private void answer(JsonSchema schema) {
        if (run.messages().isEmpty()) {
            report(Outcome.ERROR, "this run has no messages to find an answer in");
            return;
        }
        String text = Messages.lastText(
                run.messages(), Messages.ASSISTANT, run.messages().size());
        Optional<JsonNode> answer = Json.parse(text);
        if (answer.isEmpty()) {
            misfit("the answer is not JSON: " + Json.text(Words.shorten(text, 120)));
        } else {
            schema.misfit(answer.get()).ifPresent(why -> misfit("the answer does not fit the schema: " + why));
        }
    }

    private void misfit(String message) {
        answerMisfits++;
        report(Outcome.FAIL, message);
    }

    private void changes(Clause.Changes changes) {
        if (run.stateBefore() == null || run.state() == null) {
            report(Outcome.ERROR, "this run does not hold both 'state_before' and 'state'");
            return;
        }
        JsonNode expected = MergePatch.apply(run.stateBefore(), changes.patch());
        for (MergePatch.Change change : MergePatch.changes(
                expected, run.state(), changes.ordered() ? JsonValues::same : JsonValues::sameInAnyOrder)) {
            report(
                    Outcome.FAIL,
                    "state." + change.path() + " is " + shown(change.after()) + ", and should be "
                            + shown(change.before()));
        }
    }

    private void expect(Expression condition) {
        try {
            if (!condition.test(RunVariables.of(run))) {
                report(Outcome.FAIL, "expected " + condition.source() + observed(condition));
            }
        } catch (Unevaluable e) {
            if (e.lackingVariable().filter("answer"::equals).isPresent()) {
                report(Outcome.FAIL, "expected " + condition.source() + ", but " + e.reason());
            } else {
                report(Outcome.ERROR, "cannot evaluate " + condition.source() + ": " + e.reason());
            }
        }
    }

    /** The plain values that a false expectation read. */
    private String observed(Expression condition) {
        List<String> values = new ArrayList<>();
        for (List<String> path : condition.paths()) {
            JsonNode value = RunVariables.of(run).get(path.getFirst());
            for (String key : path.subList(1, path.size())) {
                value = value == null ? null : value.get(key);
            }
            if (value != null && value.isValueNode()) {
                values.add(String.join(".", path) + " is " + shown(value));
            }
        }
        return values.isEmpty() ? "" : ", but " + String.join(" and ", values);
    }

    /** @param compared the arguments whose values the rule needs */
    private Matches match(CallPattern pattern, List<String> compared) {
        Matches matches = new Matches(new ArrayList<>(), new ArrayList<>());
        Expression when = pattern.when();
        for (int index = 0; index < calls.size(); index++) {
            Call call = calls.get(index);
            if (!compared.isEmpty() && call.args().isNull() && pattern.names(call.tool())) {
                matches.unknown().add(index);
                report(
                        Outcome.ERROR,
                        index,
                        "its arguments were not recorded, so " + String.join(", ", compared) + " cannot be compared");
                continue;
            }
            try {
                if (pattern.names(call.tool()) && (when == null || when.test(RunVariables.of(run, call)))) {
                    matches.sure().add(index);
                }
            } catch (Unevaluable e) {
                if (call.ok()) {
                    matches.unknown().add(index);
                    report(
                            Outcome.ERROR,
                            index,
                            "cannot evaluate " + requireNonNull(when).source() + ": " + e.reason());
                }
            }
        }
        return matches;
    }

    private Collection<List<Integer>> groups(List<Integer> indexes, List<String> per) {
        if (per.isEmpty() || indexes.isEmpty()) {
            return List.of(indexes);
        }
        return indexes.stream()
                .collect(Collectors.groupingBy(
                        index -> List.of(calls.get(index).tool(), values(calls.get(index), per)),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
    }

    private static String values(Call call, List<String> arguments) {
        return arguments.isEmpty()
                ? ""
                : arguments.stream()
                        .map(argument -> JsonValues.key(call.args().path(argument)))
                        .collect(joining(","));
    }

    private static String withSame(List<String> arguments) {
        return arguments.isEmpty() ? "" : " with the same " + String.join(", ", arguments);
    }

    private static String shown(@Nullable JsonNode value) {
        return value == null ? "absent" : Words.shorten(Json.text(value), 120);
    }

    @Override
    public void report(Outcome found, String message) {
        add(Finding.of(name, found, message));
    }

    @Override
    public void report(Outcome found, int index, String message) {
        add(new Finding(name, found, index + 1, calls.get(index).summary(), message));
    }

    private void add(Finding finding) {
        reported++;
        if ((findings.size() < MAX_FINDINGS || finding.outcome().and(outcome) != outcome)
                && !findings.contains(finding)) {
            findings.add(finding);
        }
        outcome = outcome.and(finding.outcome());
    }
}
