package dev.rehearse.models;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.run.Messages;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The replies that one client got in translation, as their provider gave them. They hold signatures and reasoning
 * that the provider wants back, and for which the client's API has no place.
 */
public final class ReplyMemory {
    private final Map<List<Object>, JsonNode> byCalls = new ConcurrentHashMap<>();

    void remember(JsonNode message) {
        if (!Messages.toolCalls(message).isEmpty()) {
            byCalls.put(calls(message), message);
        }
    }

    JsonNode original(JsonNode message) {
        return byCalls.getOrDefault(calls(message), message);
    }

    /** Some providers give each reply's calls the same ids. */
    private static List<Object> calls(JsonNode message) {
        return Messages.toolCalls(message)
                .valueStream()
                .<Object>map(
                        call -> List.of(call.path("id").asText(), Messages.toolName(call), Messages.arguments(call)))
                .toList();
    }
}
