package dev.rehearse.models;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Usage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes a reply as Responses would. */
final class ResponsesAnswer {
    private final List<JsonNode> events = new ArrayList<>();

    private ResponsesAnswer() {}

    /** @param freeText what a call says, if it is one to a free-form tool */
    static ClientReply write(
            Attempt.Answered answer,
            String model,
            ClientRequest client,
            Function<JsonNode, @Nullable String> freeText) {
        ObjectNode response = Json.object()
                .put("id", Replies.newId("resp_"))
                .put("object", "response")
                .put("created_at", Instant.now().getEpochSecond())
                .put("model", model)
                .put("status", answer.cutOff() ? "incomplete" : "completed");
        if (answer.cutOff()) {
            response.putObject("incomplete_details").put("reason", "max_output_tokens");
        }
        ArrayNode output = response.putArray("output");
        String text = Messages.text(answer.message());
        if (!text.isEmpty()) {
            output.add(message(text));
        }
        Messages.toolCalls(answer.message()).forEach(call -> output.add(call(call, freeText.apply(call))));
        response.set("usage", usage(answer.usage()));
        return client.streams()
                ? ClientReply.stream(new ResponsesAnswer().events(response))
                : ClientReply.json(response);
    }

    private static JsonNode message(String text) {
        ObjectNode message = item("message", "msg_").put("role", Messages.ASSISTANT);
        message.putArray("content")
                .addObject()
                .put("type", "output_text")
                .put("text", text)
                .putArray("annotations");
        return message;
    }

    private static JsonNode call(JsonNode call, @Nullable String freeText) {
        ObjectNode item = freeText == null
                ? item("function_call", "fc_").put("arguments", Json.plain(Messages.arguments(call)))
                : item("custom_tool_call", "ctc_").put("input", freeText);
        return item.put("call_id", call.path("id").asText()).put("name", Messages.toolName(call));
    }

    private static ObjectNode item(String type, String idPrefix) {
        return Json.object()
                .put("type", type)
                .put("id", Replies.newId(idPrefix))
                .put("status", "completed");
    }

    private static JsonNode usage(Usage used) {
        ObjectNode usage = Json.object()
                .put("input_tokens", used.inputTokens())
                .put("output_tokens", used.outputTokens())
                .put("total_tokens", used.tokens());
        usage.putObject("input_tokens_details").put("cached_tokens", used.cachedTokens());
        usage.putObject("output_tokens_details").put("reasoning_tokens", used.reasoningTokens());
        return usage;
    }

    private List<JsonNode> events(ObjectNode response) {
        ObjectNode begun =
                response.deepCopy().put("status", "in_progress").remove(List.of("usage", "incomplete_details"));
        begun.putArray("output");
        event("created").set("response", begun);
        for (int index = 0; index < response.path("output").size(); index++) {
            addItem((ObjectNode) response.path("output").get(index), index);
        }
        event(response.path("status").asText()).set("response", response);
        return events;
    }

    private void addItem(ObjectNode item, int index) {
        ObjectNode empty = item.deepCopy().put("status", "in_progress");
        ObjectNode place = Json.object().put("output_index", index).set("item_id", item.path("id"));
        event("output_item.added").put("output_index", index).set("item", empty);
        if (item.has("content")) {
            empty.putArray("content");
            ObjectNode part = (ObjectNode) item.path("content").get(0);
            place.put("content_index", 0);
            event("content_part.added", place).set("part", part.deepCopy().put("text", ""));
            addText("output_text", place, "text", part.path("text"));
            event("content_part.done", place).set("part", part);
        } else {
            String field = item.has("input") ? "input" : "arguments";
            empty.put(field, "");
            addText(item.path("type").asText() + "_" + field, place, field, item.path(field));
        }
        event("output_item.done").put("output_index", index).set("item", item);
    }

    private void addText(String kind, ObjectNode place, String field, JsonNode text) {
        event(kind + ".delta", place).set("delta", text);
        event(kind + ".done", place).set(field, text);
    }

    private ObjectNode event(String type, ObjectNode place) {
        return event(type).setAll(place);
    }

    private ObjectNode event(String type) {
        ObjectNode event = Json.object().put("type", "response." + type).put("sequence_number", events.size());
        events.add(event);
        return event;
    }
}
