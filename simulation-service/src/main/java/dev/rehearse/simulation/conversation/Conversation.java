package dev.rehearse.simulation.conversation;

import dev.rehearse.core.run.Ending;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.text.Words;
import dev.rehearse.models.ChatModel;
import dev.rehearse.simulation.agent.Player;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.scene.Scene;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The turn loop: plays one case once. */
public final class Conversation {
    private final Scene scene;
    private final Player agent;
    private final Customer customer;

    public Conversation(Scene scene, Player agent, @Nullable ChatModel customerModel) {
        this.scene = scene;
        this.agent = agent;
        this.customer = new Customer(scene.suite, scene.played, customerModel);
    }

    /** However it ends, also by an interrupt, the run holds all that happened up to then. */
    public Run.Builder play() {
        Instant start = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        Run.Builder run = Run.builder(scene.played.name());
        boolean catastrophic = false;
        try {
            run.ended(converseAndFinish(), null, null).unsaid(customer.scriptedLinesLeft());
            if (customer.threadLinesLeft() > 0) {
                scene.notes.add("the agent ended the conversation with "
                        + Words.count(customer.threadLinesLeft(), "line") + " of the thread left");
            }
        } catch (Ended ended) {
            run.ended(ended.ending, ended.fault, ended.getMessage());
            catastrophic = ended.catastrophic;
        } catch (InterruptedException e) {
            run.ended(Ending.CANCELLED, Fault.PLATFORM, "the batch was cancelled");
        }
        scene.overhead.putAll(customer.usage());
        agent.writeInto(scene.writeInto(run, catastrophic));
        return run.timing(start, scene.time.spent().toMillis());
    }

    private Ending converseAndFinish() throws Ended, InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        agent.begin();
        Ending ending;
        try {
            ending = converse();
        } catch (Ended first) {
            try {
                agent.finish();
            } catch (Ended later) {
                first.addSuppressed(later);
            }
            throw first;
        }
        agent.finish();
        return ending;
    }

    private Ending converse() throws Ended, InterruptedException {
        for (Optional<String> line = customer.next(scene.messages, scene.time);
                line.isPresent();
                line = customer.next(scene.messages, scene.time)) {
            scene.messages.add(Messages.of(Messages.USER, line.get()));
            if (agent.answer()) {
                return Ending.AGENT;
            }
        }
        return Ending.CUSTOMER;
    }
}
