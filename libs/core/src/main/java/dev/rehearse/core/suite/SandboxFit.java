package dev.rehearse.core.suite;

import dev.rehearse.core.input.Field;
import dev.rehearse.core.rules.Rule;
import dev.rehearse.core.text.Words;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that the rest of a suite goes with its having a sandbox, or with its having none. */
final class SandboxFit {
    private SandboxFit() {}

    static void checkWithout(Field suite, Agent agent, List<Rule> rules) {
        if (agent instanceof Agent.Command) {
            throw suite.get("agent").get("command").problem("runs only in a sandbox. Add: sandbox: {repo: PATH}");
        }
        rules.stream().filter(Rule::needsSandbox).findFirst().ifPresent(rule -> {
            throw suite.get("rules")
                    .at("the check '" + rule.name() + "' is about a workspace, and the suite has no sandbox.");
        });
        Resources.KEYS.stream()
                .map(key -> suite.get("limits").get(key.name()))
                .filter(Field::present)
                .findFirst()
                .ifPresent(limit -> {
                    throw limit.problem("is a limit of a sandbox, and the suite has none.");
                });
    }

    /** Returns the warnings. */
    static List<String> check(Field suite, Agent agent, Sandbox sandbox) {
        if (agent instanceof Agent.Http || agent instanceof Agent.Local) {
            throw suite.get("agent")
                    .problem("runs elsewhere, so it cannot work in a sandbox. Use model, command or team.");
        }
        if (suite.get("customer").present()) {
            throw suite.get("customer").problem("has no part in a sandbox, where the agent is given each case's goal.");
        }
        List<String> builtIn = builtInNames(sandbox);
        for (Field tool : suite.get("tools").items()) {
            if (agent instanceof Agent.Command && sandbox.api() == null) {
                throw tool.problem("cannot be given to a command, which has its own tools.");
            }
            if (builtIn.contains(tool.get("name").text())) {
                throw tool.get("name").problem("is the name of a built-in tool of the sandbox.");
            }
        }
        Field repo = suite.get("sandbox").get("repo");
        return sandbox.repo().snapshot().gaps().stream()
                .map(gap -> String.valueOf(repo.problem("is played as it was committed, without " + gap + ".")
                        .getMessage()))
                .toList();
    }

    static List<String> builtInNames(@Nullable Sandbox sandbox) {
        return Stream.ofNullable(sandbox)
                .flatMap(present -> present.tools().stream())
                .map(Words::name)
                .toList();
    }
}
