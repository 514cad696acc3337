package dev.rehearse.core.suite;

import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.input.Field;
import dev.rehearse.core.text.Glob;
import dev.rehearse.core.text.Words;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks that a team and the rest of its suite name each other rightly. */
final class TeamFit {
    private static final Pattern MEMBER_TEST = Pattern.compile(
            "(?:(?<![\\w.])|(?<!args|result|vars|answer|state)(?<!\\.\\w{1,64})\\.)member\\s*(?:[=!]=\\s*(['\"][^'\"]*['\"])|in\\s*\\[([^\\]]*)])");
    private static final Pattern QUOTED = Pattern.compile("['\"]([^'\"]*)['\"]");

    private TeamFit() {}

    /** @param tools the built-in and the mocked ones */
    static void check(Field suite, Agent.Team team, Collection<String> tools) {
        Stream.concat(
                        suite.get("tools").items().stream().map(tool -> tool.get("name")),
                        suite.get("agent").get("exit_tool").items().stream())
                .filter(name -> name.text().equals(TeamMember.MESSAGE))
                .findFirst()
                .ifPresent(name -> {
                    throw name.problem("is the name of the tool with which a team's members speak to each other.");
                });
        List<String> exits = requireNonNullElse(
                team.exitTools(),
                List.of(Suite.suppliedExit(suite.get("sandbox").present())));
        List<Field> members = suite.get("agent").get("team").items();
        for (int index = 0; index < members.size(); index++) {
            for (Field tool : members.get(index).get("tools").items()) {
                checkTool(tool, index == 0, tools, exits);
            }
        }
    }

    private static void checkTool(Field tool, boolean leads, Collection<String> tools, List<String> exits) {
        String name = tool.label();
        if (exits.contains(name)) {
            if (!leads) {
                throw tool.problem("names '" + name + "', which ends the run. Only the first member can do that.");
            }
        } else if (!name.equals(TeamMember.MESSAGE) && tools.stream().noneMatch(known -> Glob.matches(name, known))) {
            throw tool.problem(
                    "names '" + name + "', which matches none of the suite's tools. " + Words.hint(name, tools));
        }
    }

    /** A rule about a misspelt member would pass for ever. */
    static void checkMembersIn(Field expression, Agent.Team team) {
        List<String> names = team.members().stream().map(TeamMember::name).toList();
        MEMBER_TEST
                .matcher(expression.value().asText())
                .results()
                .flatMap(test -> QUOTED.matcher(requireNonNullElse(test.group(1), test.group(2)))
                        .results())
                .map(quoted -> quoted.group(1))
                .filter(name -> !name.isEmpty() && !name.contains("{{") && !names.contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw expression.problem(
                            "names '" + name + "', which is not a member of the team. " + Words.hint(name, names));
                });
    }
}
