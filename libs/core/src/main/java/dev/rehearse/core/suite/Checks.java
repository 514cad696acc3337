package dev.rehearse.core.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.JsonValues;
import dev.rehearse.core.report.Gate;
import dev.rehearse.core.report.Grading;
import dev.rehearse.core.report.Result;
import dev.rehearse.core.rules.Rule;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.text.Glob;
import dev.rehearse.core.text.Hashes;
import dev.rehearse.core.text.Words;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run is checked against, whether it was played or recorded.
 *
 * @param cases the cases that have rules or vars of their own, by name
 * @param sample the share of recorded runs that the judge scores
 * @param tools the names of the suite's tools
 * @param afresh whether the judge is asked even where it has seen the same evidence
 */
public record Checks(
        String name,
        List<Rule> rules,
        Map<String, OfCase> cases,
        List<Criterion> criteria,
        Suite.@Nullable Judge judge,
        Duration judgeTime,
        double sample,
        Gate gate,
        List<String> tools,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean afresh) {
    public static final String CANCELLED = "the batch was cancelled before this run was scored";

    public record OfCase(List<Rule> rules, JsonNode vars) {}

    /** For runs that are only stored. */
    public static Checks none(String name) {
        return new Checks(
                name,
                List.of(),
                Map.of(),
                List.of(),
                null,
                Limits.DEFAULT.judgeTime(),
                1,
                Gate.DEFAULT,
                List.of(),
                false);
    }

    public static Checks of(String name, List<Criterion> criteria, ModelRef judge) {
        return new Checks(
                name,
                List.of(),
                Map.of(),
                criteria,
                new Suite.Judge(judge, JudgeReader.DEFAULT_BUDGET, null),
                Limits.DEFAULT.judgeTime(),
                1,
                Gate.DEFAULT,
                List.of(),
                false);
    }

    public static Checks of(Suite suite, double sample) {
        Map<String, OfCase> cases = new LinkedHashMap<>();
        suite.cases().stream()
                .filter(each -> !each.rules().isEmpty() || !each.vars().isEmpty())
                .forEach(each -> cases.put(each.name(), new OfCase(each.rules(), each.vars())));
        return new Checks(
                suite.name(),
                suite.rules(),
                cases,
                suite.criteria(),
                suite.judge(),
                suite.limits().judgeTime(),
                sample,
                suite.gate(),
                suite.tools().stream().map(Tool::name).toList(),
                false);
    }

    /** The run's rules checked, and ready for the judge's scores. */
    public Grading start(Run run) {
        OfCase own = cases.get(run.caseName());
        if (own == null) {
            return new Grading(run, rules);
        }
        return new Grading(
                run.vars() == null ? run.toBuilder().vars(own.vars()).build() : run,
                Stream.concat(rules.stream(), own.rules().stream()).toList());
    }

    /** For a run whose batch was cancelled before a judge had scored it. */
    public Result cancelled(Run run) {
        return start(run)
                .erred(Fault.PLATFORM, "run", CANCELLED)
                .unjudged(criteria)
                .result();
    }

    /** By its rules alone. */
    public Result grade(Run run) {
        return start(run).needingACheck().result();
    }

    /** For a retry or a second opinion, to which a cached verdict would only repeat the first. */
    public Checks judgedAfresh() {
        return new Checks(name, rules, cases, criteria, judge, judgeTime, sample, gate, tools, true);
    }

    public Checks judgedBy(ModelRef model) {
        return judge == null
                ? this
                : new Checks(
                        name,
                        rules,
                        cases,
                        criteria,
                        new Suite.Judge(model, judge.budget(), judge.guidance()),
                        judgeTime,
                        sample,
                        gate,
                        tools,
                        afresh);
    }

    public Checks withoutCriteria() {
        return new Checks(name, rules, cases, List.of(), null, judgeTime, sample, gate, tools, false);
    }

    /** The rules, then the criteria that can fail. */
    public List<String> names() {
        return Stream.concat(
                        allRules().map(Rule::name),
                        criteria.stream().filter(Criterion::canFail).map(Criterion::name))
                .distinct()
                .toList();
    }

    /** A hash for each rule's and criterion's name, which changes when its meaning may have. */
    public Map<String, String> definitions() {
        Map<String, SortedSet<String>> meanings = new LinkedHashMap<>();
        allRules()
                .forEach(rule -> meanings.computeIfAbsent(rule.name(), name -> new TreeSet<>())
                        .add(JsonValues.key(Json.tree(rule))));
        for (Criterion criterion : criteria) {
            JsonNode asked = Json.tree(Arrays.asList(
                    criterion, judge == null ? null : judge.models(), judge == null ? null : judge.guidance()));
            meanings.computeIfAbsent(criterion.name(), name -> new TreeSet<>()).add(JsonValues.key(asked));
        }
        Map<String, String> hashes = new LinkedHashMap<>();
        meanings.forEach((check, texts) -> hashes.put(
                check, Hashes.sha256(String.join("\n", texts).getBytes(UTF_8)).substring(0, 12)));
        return hashes;
    }

    /** A rule on a misspelt tool passes for ever, so each tool that is nowhere to be seen gets a warning. */
    public List<String> unseenTools(Collection<String> seen) {
        Set<String> known = new TreeSet<>(seen);
        known.addAll(tools);
        return allRules()
                .flatMap(rule -> rule.toolPatterns().stream().map(pattern -> Map.entry(rule.name(), pattern)))
                .distinct()
                .filter(named -> known.stream().noneMatch(tool -> Glob.matches(named.getValue(), tool)))
                .map(named -> "the rule '" + named.getKey() + "' names '" + named.getValue()
                        + "', which is in no run and no tool list."
                        + Words.nearest(named.getValue(), known)
                                .map(" Did you mean '%s'?"::formatted)
                                .or(() ->
                                        Words.closest(named.getValue(), known).map(" The nearest is '%s'."::formatted))
                                .orElse(""))
                .toList();
    }

    private Stream<Rule> allRules() {
        return Stream.concat(rules.stream(), cases.values().stream().flatMap(own -> own.rules().stream()));
    }
}
