package dev.rehearse.simulation.scene;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.models.ChatRequest;
import dev.rehearse.simulation.world.ToolAnswer;
import java.util.List;

/** Tools that really do something, beside the suite's mocked ones. */
public interface Toolbox {
    /** What a model should know about where it works. */
    String briefing();

    List<ChatRequest.ToolOffer> offers();

    /** Takes only the names that it offers, and charges the run's time. */
    ToolAnswer call(String name, JsonNode args) throws Ended, InterruptedException;

    /** Throws if the work cannot go on. */
    void check() throws Ended, InterruptedException;
}
