package dev.rehearse.simulation.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Usage;
import dev.rehearse.models.ChatRequest;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.scene.Scene;
import dev.rehearse.simulation.world.BrokenMock;
import dev.rehearse.simulation.world.ToolAnswer;
import java.util.List;

/** The seat of an agent that works alone, and so sees the whole scene. */
record OnlySeat(Scene scene, String prompt) implements Seat {
    @Override
    public List<ChatRequest.ToolOffer> offers() {
        return scene.offers();
    }

    @Override
    public List<JsonNode> history() {
        return scene.messages;
    }

    @Override
    public void record(JsonNode message) {
        scene.messages.add(message);
    }

    @Override
    public void spend(Usage usage) {
        scene.spend(usage);
    }

    @Override
    public boolean isSuppliedExit(String tool) {
        return scene.isSuppliedExit(tool);
    }

    @Override
    public ToolAnswer call(String tool, JsonNode args, int earlierInMessage)
            throws BrokenMock, Ended, InterruptedException {
        return scene.call(tool, args, earlierInMessage, scene.calls.size());
    }

    @Override
    public void made(Call call) {
        scene.calls.add(call);
    }

    @Override
    public void checkSpending() throws Ended, InterruptedException {
        scene.checkSpending();
    }

    @Override
    public void checkCalls() throws Ended {
        scene.checkCalls();
    }
}
