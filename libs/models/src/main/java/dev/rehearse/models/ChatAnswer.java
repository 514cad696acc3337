package dev.rehearse.models;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Usage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a reply as Chat Completions would. */
final class ChatAnswer {
    private ChatAnswer() {}

    static ClientReply write(Attempt.Answered answer, String model, ClientRequest client) {
        ObjectNode message = Messages.of(Messages.ASSISTANT, Messages.text(answer.message()));
        for (JsonNode call : Messages.toolCalls(answer.message())) {
            Replies.addCall(
                    message, call.path("id").asText(), Messages.toolName(call), Json.plain(Messages.arguments(call)));
        }
        String finish = answer.cutOff() ? "length" : message.has("tool_calls") ? "tool_calls" : "stop";
        ObjectNode envelope = Json.object()
                .put("id", Replies.newId("chatcmpl-"))
                .put("object", client.streams() ? "chat.completion.chunk" : "chat.completion")
                .put("created", Instant.now().getEpochSecond())
                .put("model", model);
        if (!client.streams()) {
            return ClientReply.json(
                    withChoice(envelope, "message", message, finish).set("usage", usage(answer.usage())));
        }
        for (int index = 0; index < Messages.toolCalls(message).size(); index++) {
            ((ObjectNode) Messages.toolCalls(message).get(index)).put("index", index);
        }
        List<JsonNode> events = new ArrayList<>(List.of(
                withChoice(envelope, "delta", message, null), withChoice(envelope, "delta", Json.object(), finish)));
        if (client.expectsUsageChunk()) {
            envelope.putArray("choices");
            events.add(envelope.set("usage", usage(answer.usage())));
        }
        events.add(TextNode.valueOf("[DONE]"));
        return ClientReply.stream(events);
    }

    private static ObjectNode withChoice(ObjectNode envelope, String field, JsonNode message, @Nullable String finish) {
        ObjectNode body = envelope.deepCopy();
        body.putArray("choices")
                .addObject()
                .put("index", 0)
                .put("finish_reason", finish)
                .set(field, message);
        return body;
    }

    private static JsonNode usage(Usage used) {
        ObjectNode usage = Json.object()
                .put("prompt_tokens", used.inputTokens())
                .put("completion_tokens", used.outputTokens())
                .put("total_tokens", used.tokens());
        usage.putObject("prompt_tokens_details").put("cached_tokens", used.cachedTokens());
        usage.putObject("completion_tokens_details").put("reasoning_tokens", used.reasoningTokens());
        return usage;
    }
}
