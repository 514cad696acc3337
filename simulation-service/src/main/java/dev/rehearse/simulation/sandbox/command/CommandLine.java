package dev.rehearse.simulation.sandbox.command;

import static java.util.Objects.requireNonNull;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.suite.Agent;
import dev.rehearse.core.suite.Case;
import dev.rehearse.simulation.sandbox.box.Command;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;

/** Fills in an agent's command. A value stays within its argument or variable, and is never read as a template. */
final class CommandLine {
    /** Clients refuse to start without a key. The real one is added outside the sandbox. */
    private static final String NO_KEY = "rehearse-holds-the-key";

    private final Agent.Command agent;
    private final Case played;
    private final String address;

    /** @param address of the run's models, without /v1 */
    CommandLine(Agent.Command agent, Case played, String address) {
        this.agent = agent;
        this.played = played;
        this.address = address;
    }

    Command command() {
        Map<String, String> variables = new HashMap<>(Map.of(
                "OPENAI_BASE_URL", value("model_url"),
                "OPENAI_API_BASE", value("model_url"),
                "ANTHROPIC_BASE_URL", address,
                "OPENAI_API_KEY", NO_KEY,
                "ANTHROPIC_API_KEY", NO_KEY));
        agent.env().forEach((name, template) -> variables.put(name, filled(template)));
        return Command.of(agent.command().stream().map(this::filled).toList()).with(variables);
    }

    private String filled(String template) {
        return Agent.Command.PLACEHOLDER
                .matcher(template)
                .replaceAll(found -> Matcher.quoteReplacement(value(found.group(1))));
    }

    private String value(String name) {
        return switch (name) {
            case "goal" -> requireNonNull(played.goal());
            case "prompt" -> agent.instructions();
            case "model" -> requireNonNull(agent.model()).model();
            case "model_url" -> address + "/v1";
            default -> Json.plain(played.variable(name));
        };
    }
}
