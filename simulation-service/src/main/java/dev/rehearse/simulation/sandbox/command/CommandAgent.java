package dev.rehearse.simulation.sandbox.command;

import dev.rehearse.core.formats.CallPairing;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.suite.Agent;
import dev.rehearse.simulation.agent.Models;
import dev.rehearse.simulation.agent.Player;
import dev.rehearse.simulation.sandbox.Premises;
import dev.rehearse.simulation.sandbox.box.Finished;
import dev.rehearse.simulation.sandbox.box.Running;
import dev.rehearse.simulation.sandbox.change.Changes;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.scene.Scene;
import java.time.Duration;
import java.util.Optional;

/** A coding CLI, run once in the workspace. What it does there is known from its model traffic. */
public final class CommandAgent implements Player {
    private static final int MODEL_PORT = 18090;
    private static final Duration LOOK_EVERY = Duration.ofMillis(25);

    private final Agent.Command agent;
    private final Scene scene;
    private final Premises premises;
    private final Traffic traffic = new Traffic();
    private final WorkingTime time;
    private final ModelCalls calls;

    public CommandAgent(Agent.Command agent, Scene scene, Premises premises, Models models) {
        this.agent = agent;
        this.scene = scene;
        this.premises = premises;
        this.time = new WorkingTime(scene.time, System::nanoTime);
        this.calls = new ModelCalls(agent.model(), models, scene, traffic, time);
    }

    @Override
    public void begin() throws Ended, InterruptedException {
        premises.workspace().listen(MODEL_PORT, new ModelAddress(agent.model(), calls));
    }

    @Override
    public boolean answer() throws Ended, InterruptedException {
        Finished finished;
        CommandLine line = new CommandLine(agent, scene.played, "http://127.0.0.1:" + MODEL_PORT);
        try (Running running = premises.workspace().start(line.command());
                calls) {
            finished = watch(running);
        } finally {
            recordTraffic();
        }
        scene.notes.addAll(traffic.notesOnResults());
        if (Messages.lastText(scene.messages, Messages.ASSISTANT, scene.messages.size())
                .isEmpty()) {
            scene.messages.add(Messages.of(Messages.ASSISTANT, finished.output().ending()));
        }
        checkEnding(finished);
        return finished.succeeded();
    }

    private Finished watch(Running running) throws Ended, InterruptedException {
        time.start();
        while (true) {
            calls.attend(LOOK_EVERY);
            time.catchUp();
            Optional<Finished> finished = running.poll(Duration.ZERO);
            premises.check();
            if (finished.isPresent()) {
                return finished.get();
            }
            if (!scene.time.remaining().isPositive()) {
                throw scene.outOfTime();
            }
        }
    }

    /** Until now the scene had only the calls with a result, for its breaker. */
    private void recordTraffic() {
        scene.messages.addAll(traffic.messages());
        scene.calls.clear();
        scene.calls.addAll(CallPairing.calls(scene.messages));
        traffic.blindness().ifPresent(scene::loseSightOfCalls);
        scene.notes.addAll(traffic.notesOnRepeats());
    }

    private void checkEnding(Finished finished) throws Ended, InterruptedException {
        if (finished.stopped() != null) {
            throw Ended.atLimit(finished.stopped());
        }
        if (!finished.succeeded()) {
            checkItRan(finished);
            scene.notes.add("the command " + finished.account());
        }
        calls.checkProvider(finished.succeeded());
        // A ceiling on what was never metered has not been kept.
        scene.checkSpending();
    }

    /** A command that fails before it has done anything says nothing about the agent's work. */
    private void checkItRan(Finished failed) throws Ended, InterruptedException {
        if (calls.any()) {
            return;
        }
        if (failed.status() == Finished.NOT_FOUND) {
            throw Ended.inError(
                    Fault.SUITE,
                    "the agent's command was not found in the sandbox. Install it into ~/.local/bin with sandbox.setup, or have"
                            + " the worker's REHEARSE_SANDBOX_TOOLS name its folder. It " + failed.account());
        }
        if (new Changes(premises.workspace().box()).patch(scene.notes).parts().isEmpty()) {
            throw Ended.inError(Fault.AGENT, "the command called no model, changed nothing, and " + failed.account());
        }
    }
}
