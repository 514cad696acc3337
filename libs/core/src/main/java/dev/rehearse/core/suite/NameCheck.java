package dev.rehearse.core.suite;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.text.Glob;
import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Looks for names that lead nowhere. A misspelt tool would make a rule pass for ever, and a misspelt state key would
 * make a tool fail for ever, so a near miss is refused. A name that is like no other gets a warning.
 */
final class NameCheck {
    private static final Pattern STATE_KEY = Pattern.compile("(?<![\\w.])state(?:_before)?\\.([A-Za-z_]\\w*+)(?!\\()");

    private final Map<String, Tool> tools = new LinkedHashMap<>();
    private final Set<String> stateKeys = new LinkedHashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    /** Whether the agent has tools that the suite need not list. */
    private final boolean ownTools;

    private final Agent agent;

    private NameCheck(Agent agent, boolean ownTools) {
        this.agent = agent;
        this.ownTools = ownTools;
    }

    static List<String> warnings(
            Field suite, Agent agent, List<Tool> tools, List<String> builtIn, JsonNode state, List<Case> cases) {
        boolean ownTools = agent instanceof Agent.Http deployed
                ? !deployed.http().givesTools()
                : agent instanceof Agent.Command || (agent instanceof Agent.Local && tools.isEmpty());
        NameCheck check = new NameCheck(agent, ownTools);
        if (agent instanceof Agent.Http deployed) {
            check.request(suite, deployed.http(), cases);
        }
        if (agent instanceof Agent.Command command) {
            check.variables(suite.get("agent").get("command"), command.placeholders(), cases);
        } else {
            builtIn.forEach(name -> check.tools.put(
                    name, new Tool(name, null, Tool.noParameters(), List.of(), null, null, null, null)));
        }
        tools.forEach(tool -> check.tools.put(tool.name(), tool));
        if (agent instanceof Agent.Team team) {
            TeamFit.check(suite, team, check.tools.keySet());
        }
        check.stateKeys.addAll(suite.get("sandbox").get("read_state").members().keySet());
        Stream.concat(Stream.of(state), cases.stream().map(Case::state))
                .forEach(each -> each.fieldNames().forEachRemaining(check.stateKeys::add));
        suite.get("rules").items().forEach(check::rule);
        suite.get("cases").items().forEach(entry -> entry.get("rules").items().forEach(check::rule));
        boolean threads = suite.get("cases").items().stream()
                .anyMatch(entry -> entry.get("threads").present());
        suite.get("tools").items().forEach(tool -> check.tool(tool, threads));
        suite.get("agent").get("exit_tool").items().forEach(check::refuseNearMiss);
        return List.copyOf(check.warnings);
    }

    private void variables(Field where, Collection<String> placeholders, List<Case> cases) {
        for (String name : placeholders) {
            for (Case each : cases) {
                if (name.startsWith("vars.") && each.variable(name).isMissingNode()) {
                    throw where.problem("reads " + name + ", which the case '" + each.name() + "' does not have.");
                }
            }
        }
    }

    private void request(Field suite, HttpCall http, List<Case> cases) {
        Field where = suite.get("agent").get("http");
        variables(where, http.placeholders(), cases);
        if (ownTools
                && (suite.get("faults").present()
                        || cases.stream().anyMatch(each -> !each.faults().isEmpty()))) {
            throw where.problem(
                    "never calls the mocked tools, so no fault can strike. Send it {{tools_url}} or {{mcp_url}}.");
        }
        if (http.calls() instanceof HttpCall.Calls.Unseen) {
            warn(where.problem(
                    "has no 'calls', so its tool calls cannot be seen, and every rule on calls is an error."));
        }
    }

    private void rule(Field rule) {
        List<Field> named = new ArrayList<>(rule.get("call").items());
        rule.get("after")
                .items()
                .forEach(first -> named.addAll(
                        first.value().isObject() ? first.get("call").items() : List.of(first)));
        Stream.concat(rule.get("never").items().stream(), named.stream()).forEach(this::toolName);
        Stream.concat(rule.get("same").items().stream(), rule.get("per").items().stream())
                .forEach(argument -> argument(argument, named));
        stateKeys(rule.get("expect"));
        if (agent instanceof Agent.Team team) {
            Stream.concat(
                            Stream.of(rule.get("when"), rule.get("expect")),
                            rule.get("after").items().stream().map(first -> first.get("when")))
                    .forEach(expression -> TeamFit.checkMembersIn(expression, team));
        }
    }

    private void toolName(Field name) {
        if (!name.text().contains("{{") && tools.keySet().stream().noneMatch(tool -> Glob.matches(name.text(), tool))) {
            refuseNearMiss(name);
            if (!ownTools) {
                warn(name.problem("names '" + name.text() + "', which matches none of the suite's tools."));
            }
        }
    }

    private void refuseNearMiss(Field name) {
        if (!name.text().equals("none")
                && !tools.containsKey(name.text())
                && Words.nearest(name.text(), tools.keySet()).isPresent()) {
            throw name.problem("names '" + name.text() + "', which is not one of the suite's tools. "
                    + Words.hint(name.text(), tools.keySet()));
        }
    }

    private void argument(Field argument, List<Field> toolNames) {
        Set<String> parameters = new LinkedHashSet<>();
        toolNames.stream()
                .map(name -> tools.get(name.text()))
                .filter(Objects::nonNull)
                .forEach(tool -> tool.parameters()
                        .definition()
                        .path("properties")
                        .fieldNames()
                        .forEachRemaining(parameters::add));
        if (!parameters.contains(argument.text())
                && Words.nearest(argument.text(), parameters).isPresent()) {
            throw argument.problem("names '" + argument.text() + "', which is not a parameter of the rule's tools. "
                    + Words.hint(argument.text(), parameters));
        }
    }

    private void tool(Field tool, boolean threads) {
        Stream.of(tool.get("returns"), tool.get("patch")).forEach(this::stateKeys);
        tool.get("fails").items().forEach(failure -> stateKeys(failure.get("when")));
        if (!ownTools
                && !threads
                && !tool.get("returns").present()
                && !tool.value().has("result")
                && !tool.get("backed_by").present()) {
            warn(tool.problem(
                    "has neither returns nor result, and no thread to answer from. A run that calls it is an error."));
        }
    }

    private void stateKeys(Field expression) {
        STATE_KEY
                .matcher(expression.value().asText())
                .results()
                .map(found -> found.group(1))
                .forEach(key -> {
                    boolean patchedIn = tools.values().stream()
                            .map(Tool::patch)
                            .anyMatch(patch -> patch != null
                                    && Pattern.compile("['\"]" + key + "['\"]")
                                            .matcher(patch.source())
                                            .find());
                    if (!stateKeys.contains(key)
                            && !patchedIn
                            && Words.nearest(key, stateKeys).isPresent()) {
                        throw expression.problem(
                                "reads state." + key + ", which is not in the state. " + Words.hint(key, stateKeys));
                    }
                });
    }

    private void warn(BadInput problem) {
        if (warnings.size() < 20) {
            warnings.add(String.valueOf(problem.getMessage()));
        }
    }
}
