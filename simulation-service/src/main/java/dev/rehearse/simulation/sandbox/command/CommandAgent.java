package dev.rehearse.simulation.sandbox.command;

import static java.util.Objects.requireNonNull;

import dev.rehearse.core.run.Messages;
import dev.rehearse.core.suite.Agent;
import dev.rehearse.simulation.agent.Models;
import dev.rehearse.simulation.agent.Player;
import dev.rehearse.simulation.sandbox.Premises;
import dev.rehearse.simulation.sandbox.box.Command;
import dev.rehearse.simulation.sandbox.box.Finished;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.scene.Scene;
import java.util.List;

/** A coding CLI, run once in the workspace. */
public final class CommandAgent implements Player {
    private final Agent.Command agent;
    private final Scene scene;
    private final Premises premises;

    /** @param models opens a model, and may be called on any thread */
    public CommandAgent(Agent.Command agent, Scene scene, Premises premises, Models models) {
        this.agent = agent;
        this.scene = scene;
        this.premises = premises;
    }

    @Override
    public boolean answer() throws Ended, InterruptedException {
        scene.loseSightOfCalls("the command called no model");
        List<String> words = agent.command().stream()
                .map(word -> word.replace("{{goal}}", requireNonNull(scene.played.goal())))
                .toList();
        Finished finished = premises.workspace().run(Command.of(words).with(agent.env()), scene.time.remaining());
        scene.time.charge(finished.took());
        scene.messages.add(Messages.of(Messages.ASSISTANT, finished.output().ending()));
        if (finished.stopped() != null) {
            throw Ended.atLimit(finished.stopped());
        }
        return true;
    }
}
