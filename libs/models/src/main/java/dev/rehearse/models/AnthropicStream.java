package dev.rehearse.models;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Joins the events of a streamed Anthropic message into the body that it would have had unstreamed. */
final class AnthropicStream {
    private static final String PARTIAL_INPUT = "partial_json";

    private final ObjectNode body = Json.object();
    private final ObjectNode usage = body.putObject("usage");
    private final SortedMap<Integer, ObjectNode> blocks = new TreeMap<>();

    private AnthropicStream() {}

    static JsonNode join(List<JsonNode> events) {
        AnthropicStream stream = new AnthropicStream();
        for (JsonNode event : events) {
            String type = event.path("type").asText();
            if (type.equals("error")) {
                return event;
            }
            if (type.equals("message_stop") && stream.body.has("stop_reason")) {
                return stream.finished();
            }
            if (!event.isObject() || !stream.add(type, event)) {
                break;
            }
        }
        return EventStream.broken();
    }

    /** False if the event belongs to a block that never began. */
    private boolean add(String type, JsonNode event) {
        int index = event.path("index").asInt();
        switch (type) {
            case "message_start" -> count(event.at("/message/usage"));
            case "message_delta" -> {
                body.put("stop_reason", event.at("/delta/stop_reason").asText());
                count(event.path("usage"));
            }
            case "content_block_start" -> {
                if (event.get("content_block") instanceof ObjectNode block) {
                    blocks.put(index, block);
                }
            }
            case "content_block_delta" -> {
                ObjectNode block = blocks.get(index);
                if (block == null) {
                    return false;
                }
                event.path("delta").properties().stream()
                        .filter(field -> !field.getKey().equals("type")
                                && field.getValue().isTextual())
                        .forEach(field -> EventStream.append(block, field.getKey(), field.getValue()));
            }
            default -> {}
        }
        return true;
    }

    /** Counts are running totals, so a later one replaces an earlier one. */
    private void count(JsonNode counts) {
        counts.properties().stream()
                .filter(field -> !field.getValue().isNull())
                .forEach(field -> usage.set(field.getKey(), field.getValue()));
    }

    private JsonNode finished() {
        for (ObjectNode block : blocks.values()) {
            String input = block.path(PARTIAL_INPUT).asText();
            block.remove(PARTIAL_INPUT);
            if (!input.isBlank()) {
                block.set("input", Json.parseOrText(input));
            }
        }
        body.putArray("content").addAll(blocks.values());
        return body;
    }
}
