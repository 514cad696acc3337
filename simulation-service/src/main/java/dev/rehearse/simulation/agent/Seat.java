package dev.rehearse.simulation.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Usage;
import dev.rehearse.models.ChatRequest;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.world.BrokenMock;
import dev.rehearse.simulation.world.ToolAnswer;
import java.util.List;

/** The place from which a model takes part in a scene: what it sees, may call and answers for. */
public interface Seat {
    /** The whole system prompt. */
    String prompt();

    List<ChatRequest.ToolOffer> offers();

    /** What its model is sent after the prompt. */
    List<JsonNode> history();

    /** Keeps a message of its model, or a call's result. One that holds steps is then the scene's last. */
    void record(JsonNode message);

    void spend(Usage usage);

    boolean isSuppliedExit(String tool);

    ToolAnswer call(String tool, JsonNode args, int earlierInMessage) throws BrokenMock, Ended, InterruptedException;

    /** Adds a step to the scene. */
    void made(Call call);

    /** Whether the call is meant for another agent, and so is no step. */
    default boolean isTalk(JsonNode toolCall) {
        return false;
    }

    /** Passes on what the message says to other agents, once its steps have run. Returns whether that ends its turn. */
    default boolean talk(JsonNode message) throws Ended, InterruptedException {
        return false;
    }

    void checkSpending() throws Ended, InterruptedException;

    void checkCalls() throws Ended;

    /** A failure of its provider, as the run reports it. */
    default String blame(String reason) {
        return reason;
    }
}
