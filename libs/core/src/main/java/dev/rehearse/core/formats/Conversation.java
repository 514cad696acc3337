package dev.rehearse.core.formats;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Run;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects another format's turns as OpenAI chat messages. */
final class Conversation {
    private final List<JsonNode> messages = new ArrayList<>();

    List<JsonNode> messages() {
        return messages;
    }

    void add(JsonNode message) {
        messages.add(message);
    }

    void say(String role, String text) {
        messages.add(Messages.of(role, text));
    }

    /** Joins the agent's message if that is the latest, because no result has come back since. */
    void call(String id, String tool, JsonNode arguments) {
        if (messages.isEmpty() || !Messages.isFrom(Messages.ASSISTANT, messages.getLast())) {
            messages.add(Json.object().put("role", Messages.ASSISTANT).putNull("content"));
        }
        ((ObjectNode) messages.getLast())
                .withArrayProperty("tool_calls")
                .add(Messages.toolCall(
                        id, tool, arguments.isMissingNode() || arguments.isNull() ? "{}" : Json.plain(arguments)));
    }

    void result(String callId, JsonNode content, boolean failed) {
        ObjectNode result = Messages.toolResult(callId, text(content));
        messages.add(failed ? result.put("is_error", true) : result);
    }

    /** The first system message, or null. */
    @Nullable
    String prompt() {
        for (JsonNode message : messages) {
            if (Messages.isFrom(Messages.SYSTEM, message)) {
                return Messages.text(message);
            }
        }
        return null;
    }

    Run.Builder run(String id) {
        return Run.builder(id).messages(messages).calls(CallPairing.calls(messages));
    }

    /** A text, the text of a list of parts, or other data as JSON. */
    static String text(JsonNode content) {
        if (content.isMissingNode() || content.isNull()) {
            return "";
        }
        boolean isData = content.isArray()
                && content.valueStream()
                        .noneMatch(part -> part.path("type").asText().endsWith("text"));
        return isData ? Json.text(content) : Messages.text(Json.object().set("content", content));
    }
}
