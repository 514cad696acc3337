package dev.rehearse.simulation.agent;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Usage;
import dev.rehearse.core.suite.Agent;
import dev.rehearse.models.ChatModel;
import dev.rehearse.models.ChatReply;
import dev.rehearse.models.ChatRequest;
import dev.rehearse.models.ModelFailure;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.scene.Scene;
import dev.rehearse.simulation.world.BrokenMock;
import dev.rehearse.simulation.world.ToolAnswer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** An agent given as a model, a prompt, documents and tools. It is told nothing of the case or of its checks. */
public final class ModelAgent implements Player {
    private final Scene scene;
    private final Seat seat;
    private final ChatModel model;
    private final List<JsonNode> preamble;
    private final List<ChatRequest.ToolOffer> offers;
    private final @Nullable Double temperature;

    public ModelAgent(Agent.Model agent, ChatModel model, Scene scene) {
        this(new OnlySeat(scene, scene.briefed(agent.instructions())), model, agent.temperature(), scene);
    }

    public ModelAgent(Seat seat, ChatModel model, @Nullable Double temperature, Scene scene) {
        this.scene = scene;
        this.seat = seat;
        this.model = model;
        this.temperature = temperature;
        String prompt = seat.prompt();
        this.preamble = prompt.isBlank() ? List.of() : List.of(Messages.of(Messages.SYSTEM, prompt));
        this.offers = seat.offers();
        seat.spend(Usage.NONE);
    }

    @Override
    public boolean answer() throws Ended, InterruptedException {
        while (true) {
            JsonNode message = ask();
            boolean exited = runCalls(message);
            seat.checkSpending();
            if (exited || Messages.toolCalls(message).isEmpty()) {
                return exited;
            }
            seat.checkCalls();
        }
    }

    private JsonNode ask() throws Ended, InterruptedException {
        List<JsonNode> messages = new ArrayList<>(preamble);
        messages.addAll(seat.history());
        try {
            ChatReply reply = model.complete(new ChatRequest(messages, offers, null, temperature, null), scene.time);
            seat.spend(reply.usage());
            scene.notes.addAll(reply.adaptations());
            if (reply.cutOff()) {
                scene.notes.add("a reply of the agent was cut off by its model's output limit");
            }
            seat.record(reply.message());
            return reply.message();
        } catch (ModelFailure e) {
            throw Ended.inError(Fault.AGENT, seat.blame(e.reason()));
        } catch (TimeoutException e) {
            throw scene.outOfTime();
        }
    }

    /** Runs and records every call of the message, in order. Returns whether one ended its turn. */
    private boolean runCalls(JsonNode message) throws Ended, InterruptedException {
        List<Call> calls = scene.calls;
        int madeAt = scene.messages.size() - 1;
        int firstStep = calls.size();
        boolean exited = false;
        Ended stopped = null;
        String summary = "";
        for (JsonNode toolCall : Messages.toolCalls(message)) {
            String tool = Messages.toolName(toolCall);
            String id = toolCall.path("id").asText();
            if (seat.isTalk(toolCall)) {
                continue;
            }
            if (seat.isSuppliedExit(tool)) {
                seat.record(Messages.toolResult(id, ToolAnswer.EXIT.result().asText()));
                exited = true;
                summary = scene.suite.sandbox() == null
                        ? ""
                        : Messages.arguments(toolCall).path(Scene.SUMMARY).asText();
                continue;
            }
            JsonNode args = Messages.arguments(toolCall);
            try {
                JsonNode result =
                        seat.call(tool, args, calls.size() - firstStep).result();
                seat.made(Call.answered(tool, args, result, false, madeAt, scene.messages.size()));
                seat.record(Messages.toolResult(id, Json.plain(result)));
                exited |= scene.exits(calls.getLast());
            } catch (BrokenMock | Ended e) {
                // The other calls of the message were attempted too, and a rule may forbid them.
                seat.made(Call.unanswered(tool, args, madeAt));
                stopped = requireNonNullElse(
                        stopped,
                        e instanceof BrokenMock broken ? Ended.inError(Fault.SUITE, broken.reason()) : (Ended) e);
            }
        }
        if (stopped != null) {
            throw stopped;
        }
        exited |= seat.talk(message);
        if (!summary.isBlank()) {
            // It is the agent's account of its work, so rules and the judge read it as its answer.
            scene.messages.add(Messages.of(Messages.ASSISTANT, summary));
        }
        return exited;
    }
}
