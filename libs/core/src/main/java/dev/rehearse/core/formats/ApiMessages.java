package dev.rehearse.core.formats;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.rehearse.core.input.Document;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.run.Messages;
import java.util.List;

/**
 * Reads one call to Chat Completions, Responses or Anthropic Messages as OpenAI chat messages. What it cannot read is a
 * {@link dev.rehearse.core.input.BadInput}.
 */
public final class ApiMessages {
    private ApiMessages() {}

    public static List<JsonNode> ofRequest(JsonNode body) {
        Conversation conversation = new Conversation();
        ChatLog.readRequest(copy("the request", body), conversation);
        return conversation.messages();
    }

    /** More than one, where the provider ran tools of its own. */
    public static List<JsonNode> ofResponse(JsonNode body) {
        Conversation conversation = new Conversation();
        Field reply = copy("the reply", body);
        if (body.has("output")) {
            ChatMessages.read(reply.get("output"), conversation);
        } else {
            Field message = body.has("choices") ? reply.get("choices").item(0).get("message") : reply;
            // Some servers leave out what goes without saying.
            message.mapping().put("role", Messages.ASSISTANT).putIfAbsent("content", NullNode.getInstance());
            ChatMessages.read(message, conversation);
        }
        return conversation.messages();
    }

    /** Reading rewrites messages in place. */
    private static Field copy(String name, JsonNode body) {
        return new Document(name, body.deepCopy(), path -> 0).root();
    }
}
