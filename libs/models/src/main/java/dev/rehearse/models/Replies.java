package dev.rehearse.models;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.run.Messages;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Builds the assistant message that a run keeps, whichever dialect it came in. */
final class Replies {
    private Replies() {}

    static void addCall(ObjectNode message, String id, String name, String arguments) {
        message.withArrayProperty("tool_calls").add(Messages.toolCall(id, name, arguments));
    }

    /** Keeps every field, and mends only what a provider sends but would not take back. */
    static JsonNode replayable(ObjectNode message) {
        message.put("role", Messages.ASSISTANT);
        if (Messages.toolCalls(message).isEmpty()) {
            message.remove("tool_calls");
            if (!message.hasNonNull("content")) {
                message.put("content", Messages.text(message));
            }
        }
        for (JsonNode call : Messages.toolCalls(message)) {
            if (call instanceof ObjectNode members
                    && members.path("id").asText("").isEmpty()) {
                members.put("id", newId("call_"));
            }
        }
        return message;
    }

    static String newId(String prefix) {
        return prefix + Long.toHexString(ThreadLocalRandom.current().nextLong());
    }

    static Attempt filtered() {
        return new Attempt.Refused("the provider's content filter stopped the reply", List.of());
    }

    static Attempt unreadable(String expected, Transport.Answer answer) {
        return new Attempt.TryAgain("the answer is not " + expected + ": " + answer.excerpt(), false, null);
    }
}
