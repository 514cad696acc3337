package dev.rehearse.models;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import java.util.List;

/** The answer to a {@link ClientRequest}, as its client is to get it. */
public record ClientReply(int status, String contentType, byte[] body) {
    static final String JSON = "application/json";
    static final String STREAM = "text/event-stream";

    static ClientReply json(JsonNode body) {
        return new ClientReply(200, JSON, Json.bytes(body));
    }

    /** An event is named by its type, if it has one. */
    static ClientReply stream(List<JsonNode> events) {
        StringBuilder text = new StringBuilder();
        for (JsonNode event : events) {
            if (event.has("type")) {
                text.append("event: ").append(event.path("type").asText()).append('\n');
            }
            text.append("data: ").append(Json.plain(event)).append("\n\n");
        }
        return new ClientReply(200, STREAM, text.toString().getBytes(UTF_8));
    }
}
