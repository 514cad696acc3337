package dev.rehearse.models;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Usage;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Ollama's own chat API. Unlike its OpenAI-compatible one, it can be told to refuse a prompt that does not fit. */
record OllamaChat(Connection connection) implements Dialect {

    @Override
    public @Nullable ModelApi api() {
        return null;
    }

    @Override
    public String url() {
        return connection.root() + "/api/chat";
    }

    @Override
    public JsonNode body(String model, ChatRequest request, Set<Quirk> quirks) throws ModelFailure {
        ObjectNode body = Json.object()
                .put("model", model)
                .put("stream", false)
                .put("truncate", false)
                .put("shift", false);
        ArrayNode messages = body.putArray("messages");
        Map<String, String> toolsByCall = new HashMap<>();
        for (JsonNode message : request.messages()) {
            messages.add(written(message, toolsByCall));
        }
        RequestParts.addFunctions(body, request);
        RequestParts.schema(request, quirks).ifPresent(schema -> body.set("format", schema));
        ObjectNode options = body.putObject("options");
        RequestParts.addTemperature(options, request, quirks);
        if (request.maxTokens() != null) {
            options.put("num_predict", request.maxTokens());
        }
        if (connection.context() != null) {
            options.put("num_ctx", connection.context());
        }
        return body;
    }

    private static JsonNode written(JsonNode message, Map<String, String> toolsByCall) throws ModelFailure {
        ObjectNode written = message.deepCopy();
        written.put("content", Messages.text(message));
        for (Part part : Part.of(message)) {
            if (part instanceof Part.Image image) {
                if (!image.inline()) {
                    throw new ModelFailure("Ollama takes an image only as a base64 data URL");
                }
                written.withArrayProperty("images").add(image.data());
            }
        }
        for (JsonNode call : Messages.toolCalls(written)) {
            toolsByCall.put(call.path("id").asText(), Messages.toolName(call));
            call.withObjectProperty("function").set("arguments", RequestParts.argumentsObject(call));
        }
        if (Messages.isFrom(Messages.TOOL, message)) {
            written.put(
                    "tool_name", toolsByCall.get(message.path("tool_call_id").asText()));
        }
        return written;
    }

    @Override
    public Attempt read(Transport.Answer answer) {
        JsonNode body = answer.json();
        if (body.hasNonNull("error")) {
            return Refusals.insideAnswer(answer, body);
        }
        if (!body.path("done").asBoolean() || !(body.path("message") instanceof ObjectNode message)) {
            return Replies.unreadable("a finished Ollama reply", answer);
        }
        for (JsonNode call : Messages.toolCalls(message)) {
            if (call instanceof ObjectNode members && call.get("function") instanceof ObjectNode function) {
                members.put("type", "function");
                function.put("arguments", Json.plain(Messages.arguments(call)));
            }
        }
        return new Attempt.Answered(
                Replies.replayable(message),
                body.path("done_reason").asText().equals("length"),
                new Usage(
                        body.path("prompt_eval_count").asLong(),
                        body.path("eval_count").asLong(),
                        0,
                        0,
                        null));
    }
}
