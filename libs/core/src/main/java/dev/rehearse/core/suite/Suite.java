package dev.rehearse.core.suite;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.report.Gate;
import dev.rehearse.core.rules.Rule;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A test set as it is played: checked, with its files, threads, criteria and personas resolved.
 *
 * @param agents one, or those that a batch sets side by side
 * @param client null where none takes part
 */
public record Suite(
        String name,
        List<Agent> agents,
        @Nullable Client client,
        @Nullable Sandbox sandbox,
        Customer customer,
        @Nullable Judge judge,
        JsonNode state,
        List<Tool> tools,
        List<ToolFault> faults,
        List<Case> cases,
        List<Rule> rules,
        List<Criterion> criteria,
        int trials,
        int retries,
        Limits limits,
        Gate gate,
        @Nullable Schedule schedule,
        List<String> warnings) {

    public static final int MAX_TRIALS = 1000;
    public static final int MAX_RETRIES = 10;
    public static final int MAX_RUNS = 100_000;
    private static final int WIDTH_WITHOUT_CALLS = 64;

    public record Attachment(String name, String text) {}

    /** @param turns how many messages the customer sends at most, scripted ones included */
    public record Customer(
            @Nullable ModelRef model, @Nullable Integer turns) {}

    /**
     * @param models all that vote
     * @param budget in tokens, for the whole prompt
     */
    public record Judge(
            List<ModelRef> models, int budget, @Nullable String guidance) {
        public Judge(ModelRef model, int budget, @Nullable String guidance) {
            this(List.of(model), budget, guidance);
        }

        public ModelRef model() {
            return models.getFirst();
        }
    }

    public Agent agent() {
        return agents.getFirst();
    }

    public Agent agentOf(Case played) {
        return agents.stream()
                .filter(agent -> agent.label().equals(played.variant()))
                .findFirst()
                .orElse(agent());
    }

    public String agentLabel() {
        return agents.stream().map(Agent::label).collect(joining(", "));
    }

    public List<ModelRef> agentModels() {
        return agents.stream().flatMap(agent -> agent.models().stream()).toList();
    }

    public int runs() {
        return cases.size() * trials;
    }

    /** A batch's runs are numbered from 0, case by case. Further attempts go round again. */
    public Case caseOf(int runIndex) {
        return cases.get(runIndex % runs() / trials);
    }

    public int trialOf(int runIndex) {
        return runIndex % trials + 1;
    }

    public List<Rule> rulesOf(Case played) {
        return Stream.concat(rules.stream(), played.rules().stream()).toList();
    }

    public List<String> exitToolsOf(Case played) {
        return requireNonNullElse(
                agent().exitTools(), played.openEnded() ? List.of(suppliedExit(sandbox != null)) : List.of());
    }

    static String suppliedExit(boolean sandboxed) {
        return sandboxed ? Sandbox.DONE : "end_conversation";
    }

    public List<String> checkNames() {
        return Checks.of(this, 1).names();
    }

    /** The names of the connections that playing it calls. */
    public Set<String> playingConnections() {
        Set<String> names = new LinkedHashSet<>();
        agentModels().forEach(model -> names.add(model.connection()));
        if (agent() instanceof Agent.Http deployed) {
            names.add(deployed.http().connection());
        }
        for (Tool tool : tools) {
            if (tool.backedBy() instanceof Backing.Mcp server) {
                names.add(server.connection());
            }
        }
        if (sandbox != null && sandbox.embeddings() != null) {
            names.add(sandbox.embeddings().connection());
        }
        if (customer.model() != null) {
            names.add(customer.model().connection());
        }
        return names;
    }

    /** How many runs can usefully be under way, given how many calls each connection takes at once. */
    public int width(ToIntFunction<String> concurrency) {
        int width =
                playingConnections().stream().mapToInt(concurrency).sum() + (client == null ? 0 : client.concurrency());
        // A run that waits for its spans holds no call.
        boolean waits =
                agent() instanceof Agent.Http deployed && deployed.http().calls() instanceof HttpCall.Calls.InTraces;
        return width == 0 ? WIDTH_WITHOUT_CALLS : waits ? 8 * width : width;
    }

    public Set<String> connections() {
        Set<String> names = playingConnections();
        if (agent() instanceof Agent.Command command && command.model() == null) {
            names.addAll(Agent.Command.DEFAULT_CONNECTIONS);
        }
        if (judge != null) {
            judge.models().forEach(model -> names.add(model.connection()));
        }
        return names;
    }
}
