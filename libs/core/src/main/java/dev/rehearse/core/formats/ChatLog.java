package dev.rehearse.core.formats;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.Usage;
import dev.rehearse.core.text.Words;
import java.util.List;

/** What a program sent to OpenAI or Anthropic: a list of messages, or a request with perhaps its last response. */
final class ChatLog {
    private ChatLog() {}

    static boolean recognises(JsonNode record) {
        return ChatMessages.isMessage(record.path(0))
                || ChatMessages.isMessage(record.path("input").path(0))
                || ChatMessages.isMessage(record.path("output").path(0));
    }

    static Run.Builder read(Field record, String id) {
        JsonNode request = record.value();
        Field response = request.path("response").isObject() ? record.get("response") : record;
        Conversation conversation = conversation(record, response);
        List<Call> calls = CallPairing.calls(conversation.messages());
        boolean continues = request.hasNonNull("previous_response_id");
        Usage usage = Usages.of(response.value().path("usage"));
        return Run.builder(id)
                .messages(conversation.messages())
                .calls(continues ? null : calls)
                .notes(
                        continues
                                ? List.of("The turns before previous_response_id are not in the file.")
                                : strays(conversation, calls))
                .usage(
                        usage != null
                                ? usage
                                : Usages.sum(request.isArray() ? request : request.path("messages"), "usage"))
                .setup(Setups.of(
                        request.path("model").textValue(),
                        conversation.prompt(),
                        request.path(request.has("tools") ? "tools" : "functions")));
    }

    private static Conversation conversation(Field record, Field response) {
        Conversation conversation = new Conversation();
        if (record.value().isArray()) {
            ChatMessages.read(record, conversation);
        } else {
            readRequest(record, conversation);
            readResponse(response, conversation);
        }
        return conversation;
    }

    static void readRequest(Field record, Conversation conversation) {
        JsonNode request = record.value();
        JsonNode prompt = request.path(request.has("system") ? "system" : "instructions");
        if (prompt.isTextual() || prompt.isArray()) {
            conversation.say(Messages.SYSTEM, Conversation.text(prompt));
        }
        if (request.hasNonNull("messages")) {
            ChatMessages.read(record.get("messages"), conversation);
        } else if (request.path("input").isTextual()) {
            conversation.say(Messages.USER, request.path("input").asText());
        } else {
            ChatMessages.read(record.get("input"), conversation);
        }
    }

    private static void readResponse(Field response, Conversation conversation) {
        JsonNode reply = response.value();
        if (reply.path("choices").path(0).has("message")) {
            ChatMessages.read(response.get("choices").item(0).get("message"), conversation);
        } else if (ChatMessages.isMessage(reply.path("output").path(0))) {
            ChatMessages.read(response.get("output"), conversation);
        } else if (reply.has("role") && reply.has("content")) {
            ChatMessages.read(response, conversation);
        }
    }

    private static List<String> strays(Conversation conversation, List<Call> calls) {
        int strays = 0;
        for (JsonNode message : conversation.messages()) {
            strays += Messages.isFrom(Messages.TOOL, message) ? 1 : 0;
        }
        for (Call call : calls) {
            strays -= call.answeredAt() == null ? 0 : 1;
        }
        return strays == 0 ? List.of() : List.of("No call was found for " + Words.count(strays, "tool result") + ".");
    }
}
