package dev.rehearse.core.suite;

import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.text.Words;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who plays in one batch, in place of those that the suite names.
 *
 * @param models each plays every case
 * @param probe whether the probes play every case
 */
public record Cast(
        List<ModelRef> models, boolean probe, @Nullable Client client) {
    public static final Cast AS_WRITTEN = new Cast(List.of(), false, null);
    private static final int MAX_MODELS = 10;

    public Cast {
        if (models.size() > MAX_MODELS || models.stream().distinct().count() < models.size()) {
            throw new BadInput("Name up to " + MAX_MODELS + " agent models, each of them once.");
        }
        if (Stream.of(!models.isEmpty(), probe, client != null && client.agent())
                        .filter(chosen -> chosen)
                        .count()
                > 1) {
            throw new BadInput("Only one of other models, the probes and a client can stand in for the agent.");
        }
    }

    boolean replacesAgent() {
        return !models.isEmpty() || probe || (client != null && client.agent());
    }

    List<Agent> agents(Agent written, boolean sandboxed, Field where, Library library) {
        if (probe && sandboxed) {
            // The verification has to fail on the untouched workspace, whatever the agent says.
            return List.of(new Agent.Probe(Agent.Probe.Habit.DOES_NOTHING, null));
        }
        if (probe) {
            return Stream.of(Agent.Probe.Habit.values())
                    .<Agent>map(habit -> new Agent.Probe(habit, written.exitTools()))
                    .toList();
        }
        if (client != null && client.agent()) {
            return List.of(new Agent.Local(written.prompt(), written.documents(), written.exitTools()));
        }
        if (models.isEmpty()) {
            return List.of(written);
        }
        models.forEach(other -> library.checkConnection(other.connection(), Library.Use.MODEL, where));
        return models.stream()
                .<Agent>map(other -> switch (written) {
                    case Agent.Model model -> model.on(other);
                    case Agent.Command command -> command.on(other);
                    case Agent.Team team when team.hasDefaultModel() -> team.on(other);
                    case Agent.Team unused ->
                        throw where.get("team")
                                .problem(
                                        "names a model for every member, so no other can take a place. Members without one take agent.model, or its stand-in.");
                    default -> throw where.problem("is not a model, so no other model can take its place.");
                })
                .toList();
    }

    List<Tool> tools(List<Tool> written, Field where) {
        List<String> backed = client == null ? List.of() : client.tools();
        List<String> names = written.stream().map(Tool::name).toList();
        for (String name : backed) {
            if (!names.contains(name)) {
                throw where.at("the client answers for '" + name + "', which is not one of the suite's tools. "
                        + Words.hint(name, names));
            }
        }
        return written.stream()
                .map(tool -> backed.contains(tool.name()) ? tool.backedByClient() : tool)
                .toList();
    }

    /** Refuses a batch that would wait for a client which is not coming. */
    public void checkComplete(Suite suite) {
        if (suite.agent() instanceof Agent.Local && (client == null || !client.agent())) {
            throw new BadInput("The agent of '" + suite.name()
                    + "' is local, so a client must bring it. Run the suite from pytest.");
        }
        for (Tool tool : suite.tools()) {
            if (tool.backedBy() instanceof Backing.Client
                    && (client == null || !client.tools().contains(tool.name()))) {
                throw new BadInput(
                        "The tool " + tool.name() + " is backed by a client, and none brought a function for it.");
            }
        }
    }
}
