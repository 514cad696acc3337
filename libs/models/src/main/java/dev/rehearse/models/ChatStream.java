package dev.rehearse.models;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Messages;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Joins the chunks of a streamed chat completion into the body that it would have had unstreamed. */
final class ChatStream {
    private static final Set<String> IN_PIECES =
            Set.of("content", "refusal", "reasoning", "reasoning_content", "arguments", "input", "text", "summary");

    private final ObjectNode body = Json.object();
    private final ObjectNode choice = body.putArray("choices").addObject();
    private final ObjectNode message = choice.putObject("message");
    private final Map<Integer, ObjectNode> callsByIndex = new HashMap<>();

    private ChatStream() {}

    static JsonNode join(List<JsonNode> events) {
        ChatStream stream = new ChatStream();
        for (JsonNode event : events) {
            if (event.asText().equals("[DONE]") && stream.choice.has("finish_reason")) {
                return stream.finished();
            }
            if (!event.isObject()) {
                break;
            }
            if (OpenAiChat.failed(event)) {
                return event;
            }
            stream.add(event);
        }
        return EventStream.broken();
    }

    private JsonNode finished() {
        // An empty first piece would hide the refusal, which is the reply's text.
        if (!message.path("refusal").asText("").isEmpty()
                && message.path("content").asText("").isEmpty()) {
            message.putNull("content");
        }
        return body;
    }

    private void add(JsonNode chunk) {
        copy(chunk, "usage", body);
        copy(chunk, "system_fingerprint", body);
        JsonNode piece = chunk.path("choices").path(0);
        copy(piece, "finish_reason", choice);
        for (Map.Entry<String, JsonNode> field : piece.path("delta").properties()) {
            switch (field.getKey()) {
                case "tool_calls" -> field.getValue().forEach(this::addToCall);
                case "reasoning_details" -> field.getValue().forEach(this::addToReasoning);
                default -> merge(message, field.getKey(), field.getValue());
            }
        }
    }

    /** Gemini sends whole calls that have no index, or all the same one. */
    private void addToCall(JsonNode piece) {
        int index = piece.path("index").asInt(-1);
        String id = piece.path("id").asText("");
        ObjectNode call = callsByIndex.get(index);
        if (call == null
                || (id.isEmpty()
                        ? index < 0 && !Messages.toolName(piece).isEmpty()
                        : !id.equals(call.path("id").asText(id)))) {
            call = message.withArrayProperty("tool_calls").addObject().put("type", "function");
            callsByIndex.put(index, call);
        }
        merge(call, piece);
        call.remove("index");
    }

    /** OpenRouter sends readable reasoning in pieces, then its signature; encrypted reasoning comes whole. */
    private void addToReasoning(JsonNode piece) {
        ArrayNode details = message.withArrayProperty("reasoning_details");
        if (details.path(details.size() - 1) instanceof ObjectNode last
                && !piece.has("data")
                && last.path("signature").asText("").isEmpty()
                && last.path("type").equals(piece.path("type"))
                && last.path("index").equals(piece.path("index"))) {
            merge(last, piece);
        } else {
            details.add(piece);
        }
    }

    private static void merge(ObjectNode target, JsonNode piece) {
        piece.properties().forEach(field -> merge(target, field.getKey(), field.getValue()));
    }

    private static void merge(ObjectNode target, String name, JsonNode value) {
        if (value.isTextual() && IN_PIECES.contains(name)) {
            EventStream.append(target, name, value);
        } else if (value.isObject() && target.get(name) instanceof ObjectNode earlier) {
            merge(earlier, value);
        } else if (!value.isNull() && !(value.isTextual() && value.asText().isEmpty())) {
            target.set(name, value);
        }
    }

    private static void copy(JsonNode source, String name, ObjectNode target) {
        if (source.hasNonNull(name)) {
            target.set(name, source.get(name));
        }
    }
}
