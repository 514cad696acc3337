package dev.rehearse.models;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Usage;
import java.util.ArrayList;
import java.util.List;

/** Writes a reply as Anthropic Messages would. */
final class AnthropicAnswer {
    private AnthropicAnswer() {}

    static ClientReply write(Attempt.Answered answer, String model, ClientRequest client) {
        ObjectNode message = Json.object()
                .put("id", Replies.newId("msg_"))
                .put("type", "message")
                .put("role", Messages.ASSISTANT)
                .put("model", model)
                .put(
                        "stop_reason",
                        answer.cutOff()
                                ? "max_tokens"
                                : Messages.toolCalls(answer.message()).isEmpty() ? "end_turn" : "tool_use")
                .putNull("stop_sequence");
        ArrayNode blocks = message.putArray("content");
        String text = Messages.text(answer.message());
        if (!text.isEmpty()) {
            blocks.addObject().put("type", "text").put("text", text);
        }
        Messages.toolCalls(answer.message()).forEach(call -> blocks.add(AnthropicMessages.toolUse(call)));
        Usage used = answer.usage();
        message.putObject("usage")
                .put("input_tokens", used.inputTokens() - used.cachedTokens())
                .put("cache_creation_input_tokens", 0)
                .put("cache_read_input_tokens", used.cachedTokens())
                .put("output_tokens", used.outputTokens());
        return client.streams() ? ClientReply.stream(events(message)) : ClientReply.json(message);
    }

    private static List<JsonNode> events(ObjectNode message) {
        ObjectNode begun = message.deepCopy().putNull("stop_reason");
        begun.putArray("content");
        begun.withObjectProperty("usage").put("output_tokens", 0);
        List<JsonNode> events = new ArrayList<>();
        events.add(event("message_start").set("message", begun));
        for (int index = 0; index < message.path("content").size(); index++) {
            ObjectNode block = message.path("content").get(index).deepCopy();
            ObjectNode delta;
            if (block.has("text")) {
                delta = event("text_delta").set("text", block.path("text"));
                block.put("text", "");
            } else {
                delta = event("input_json_delta").put("partial_json", Json.text(block.path("input")));
                block.putObject("input");
            }
            events.add(event("content_block_start").put("index", index).set("content_block", block));
            events.add(event("content_block_delta").put("index", index).set("delta", delta));
            events.add(event("content_block_stop").put("index", index));
        }
        ObjectNode end = event("message_delta").set("usage", message.path("usage"));
        end.set("delta", message.deepCopy().retain("stop_reason", "stop_sequence"));
        events.add(end);
        events.add(event("message_stop"));
        return events;
    }

    private static ObjectNode event(String type) {
        return Json.object().put("type", type);
    }
}
