package dev.rehearse.core.rules;

import static dev.rehearse.core.shape.Key.optional;
import static dev.rehearse.core.shape.Key.required;
import static java.util.stream.Collectors.joining;

import dev.rehearse.core.expression.Expression;
import dev.rehearse.core.expression.Scope;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.shape.Key;
import dev.rehearse.core.shape.Keys;
import dev.rehearse.core.shape.Shape;
import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads rules as users write them. */
public final class RuleReader {
    private static final Shape.Whole COUNT = Shape.Whole.atLeast(0);
    private static final Shape.Matching TOOL =
            new Shape.Matching("[^,\\[\\]{}|]+", "one tool's name or glob (write several as a list)");
    private static final Key WHEN = optional(
            "when",
            Shape.Plain.EXPRESSION,
            "CEL that narrows the calls, over tool, args, result, ok, last_user_message and member.");
    private static final Keys PREREQUISITE = new Keys(
            "prerequisite",
            required(
                    "call",
                    new Shape.Many(TOOL),
                    "The call that must have succeeded: a name, a glob, or a list (any of)."),
            WHEN);
    private static final Keys KEYS = new Keys(
                    "rule",
                    optional(
                            "name",
                            Shape.Plain.TEXT,
                            "Names the rule in reports. Defaults to the rule as it is written."),
                    optional(
                            "never",
                            new Shape.Many(TOOL),
                            "No call to these may be attempted: a name, a glob, or a list."),
                    optional(
                            "call",
                            new Shape.Many(TOOL),
                            "The calls that at_most, at_least, exactly and after are about: a name, a glob, or a list."),
                    WHEN,
                    optional("at_most", COUNT, "No more matching calls may be attempted."),
                    optional("at_least", COUNT, "This many matching calls must succeed."),
                    optional("exactly", COUNT, "Both at_most and at_least."),
                    optional("per", new Shape.Many(Shape.Plain.TEXT), "Counts each value of these arguments apart."),
                    optional(
                            "after",
                            new Shape.Many(new Shape.Either(Shape.Plain.TEXT, PREREQUISITE)),
                            "What must have succeeded before each matching call. A list needs all of them."),
                    optional(
                            "same",
                            new Shape.Many(Shape.Plain.TEXT),
                            "Arguments that must be equal in the call and the one before it."),
                    optional("max_steps", COUNT, "The run may make no more tool calls."),
                    optional("ends_deliberately", Shape.Plain.FLAG, "The run must not end at a limit."),
                    optional("answer", Shape.Plain.MAPPING, "A JSON Schema that the agent's last text must fit."),
                    optional(
                            "changes",
                            Shape.Plain.MAPPING,
                            "The end state must be the first one with exactly this merge patch."),
                    optional("ordered", Shape.Plain.FLAG, "Whether changes minds the order of lists.")
                            .byDefault(false),
                    optional(
                            "expect",
                            Shape.Plain.EXPRESSION,
                            "CEL that must be true, over state, state_before, calls, messages, answer, vars, usage, recorded, diff, requests, journey and team."))
            .and(WorkspaceClauses.KEYS);

    public static final Shape SHAPE = new Shape.Many(KEYS);

    private RuleReader() {}

    /** @param taken the names of the other checks that the same runs get */
    public static List<Rule> read(Field rules, Collection<String> taken) {
        return named(rules, RuleReader::rule, new HashSet<>(taken));
    }

    /** A sandbox's commands are checks like any other, and come first. */
    public static List<Rule> read(Field verify, Field rules, Collection<String> taken) {
        Set<String> names = new HashSet<>(taken);
        List<Rule> all = new ArrayList<>(named(verify, RuleReader::verified, names));
        all.addAll(named(rules, RuleReader::rule, names));
        return all;
    }

    private static Rule verified(Field verify) {
        Verification verification = Verification.read(verify);
        return new Rule(verification.name(), List.of(new Clause.Verified(verification)));
    }

    private static List<Rule> named(Field rules, Function<Field, Rule> read, Set<String> names) {
        return rules.list(field -> {
            Rule rule = read.apply(field);
            if (!names.add(rule.name())) {
                throw field.at(
                        "two checks are named '" + rule.name() + "'. Give each rule and criterion a name of its own.");
            }
            return rule;
        });
    }

    private static Rule rule(Field rule) {
        KEYS.check(rule);
        rule.members().values().stream()
                .filter(member -> !member.present())
                .findFirst()
                .ifPresent(empty -> {
                    throw empty.problem("has no value.");
                });
        needs(rule, "when", "never", "call");
        needs(rule, "call", "at_most", "at_least", "exactly", "after");
        Stream.of("at_most", "at_least", "exactly", "after").forEach(key -> needs(rule, key, "call"));
        needs(rule, "per", "at_most", "at_least", "exactly");
        needs(rule, "same", "after");
        needs(rule, "ordered", "changes");
        needs(rule, "in", "never_writes");

        List<Clause> clauses = new ArrayList<>();
        if (rule.get("never").present()) {
            clauses.add(new Clause.Never(pattern(rule.get("never"), rule.get("when"))));
        }
        if (rule.get("call").present()) {
            addCallClauses(rule, clauses);
        }
        addRunClauses(rule, clauses);
        clauses.addAll(WorkspaceClauses.read(rule));
        if (clauses.isEmpty()) {
            throw rule.problem(
                    "checks nothing. Give it never, call, max_steps, ends_deliberately, answer, changes or expect.");
        }
        return new Rule(rule.get("name").orElse(Field::label, nameOf(rule)), clauses);
    }

    private static void addCallClauses(Field rule, List<Clause> clauses) {
        CallPattern calls = pattern(rule.get("call"), rule.get("when"));
        List<String> per = rule.get("per").list(Field::text);
        Integer exactly = rule.get("exactly").ifPresent(COUNT::read);
        if (exactly != null
                && (rule.get("at_most").present() || rule.get("at_least").present())) {
            throw rule.get("exactly").problem("is both bounds, so it cannot stand beside at_most or at_least.");
        }
        Integer most = exactly != null ? exactly : rule.get("at_most").ifPresent(COUNT::read);
        Integer least = exactly != null
                ? exactly
                : rule.get("at_least").ifPresent(count -> count.atLeast(most == null ? 1 : 0));
        if (most != null && least != null && least > most) {
            throw rule.get("at_least").problem("is above at_most, so no run could pass.");
        }
        if (most != null) {
            clauses.add(new Clause.AtMost(calls, most, per));
        }
        if (least != null) {
            clauses.add(new Clause.AtLeast(calls, least, per));
        }
        if (rule.get("after").present() && rule.get("after").items().isEmpty()) {
            throw rule.get("after").problem("names no tool.");
        }
        for (Field first : rule.get("after").items()) {
            CallPattern prerequisite = first.value().isObject()
                    ? pattern(PREREQUISITE.check(first).get("call"), first.get("when"))
                    : new CallPattern(List.of(first.text()), null);
            clauses.add(new Clause.After(calls, prerequisite, rule.get("same").list(Field::text)));
        }
    }

    private static void addRunClauses(Field rule, List<Clause> clauses) {
        if (rule.get("max_steps").present()) {
            clauses.add(new Clause.MaxSteps(COUNT.read(rule.get("max_steps"))));
        }
        if (rule.get("ends_deliberately").orElse(Field::bool, false)) {
            clauses.add(new Clause.EndsDeliberately());
        }
        if (rule.get("answer").present()) {
            clauses.add(new Clause.Answer(rule.get("answer").schema()));
        }
        if (rule.get("changes").present()) {
            clauses.add(new Clause.Changes(
                    rule.get("changes").mapping(), rule.get("ordered").orElse(Field::bool, false)));
        }
        if (rule.get("expect").present()) {
            clauses.add(new Clause.Expect(Expression.read(rule.get("expect"), Scope.RUN)));
        }
    }

    private static CallPattern pattern(Field tools, Field when) {
        if (tools.items().isEmpty()) {
            throw tools.problem("names no tool.");
        }
        return new CallPattern(
                tools.list(tool -> TOOL.read(tool).strip()),
                when.ifPresent(condition -> Expression.read(condition, Scope.CALL)));
    }

    private static void needs(Field rule, String key, String... others) {
        if (rule.get(key).present()
                && Stream.of(others).noneMatch(other -> rule.get(other).present())) {
            throw rule.get(key).problem("needs " + String.join(" or ", others) + " beside it.");
        }
    }

    private static String nameOf(Field rule) {
        return asName(rule.mapping()
                .propertyStream()
                .map(member -> member.getKey() + ": " + Json.plain(member.getValue()))
                .collect(joining(", ")));
    }

    static String asName(String text) {
        return Words.shorten(text.replaceAll("[\\s\\p{Cntrl}]+", " ").strip(), 190);
    }
}
