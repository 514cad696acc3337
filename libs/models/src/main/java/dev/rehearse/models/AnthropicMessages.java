package dev.rehearse.models;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Anthropic's Messages. */
record AnthropicMessages(Connection connection) implements Dialect {
    /** The field of an assistant message that holds the content blocks as they came. */
    private static final String BLOCKS = "anthropic_content";

    /** Anthropic takes no request without a limit. */
    private static final int DEFAULT_MAX_TOKENS = 8192;

    private static final Set<String> CUT_OFF = Set.of("max_tokens", "model_context_window_exceeded", "pause_turn");

    @Override
    public ModelApi api() {
        return ModelApi.MESSAGES;
    }

    @Override
    public String url() {
        return connection.root() + "/v1/messages";
    }

    @Override
    public JsonNode body(String model, ChatRequest request, Set<Quirk> quirks) throws ModelFailure {
        ObjectNode body = Json.object()
                .put("model", model)
                .put("max_tokens", requireNonNullElse(request.maxTokens(), DEFAULT_MAX_TOKENS));
        ArrayNode turns = body.putArray("messages");
        List<String> system = new ArrayList<>();
        for (JsonNode message : request.messages()) {
            switch (Messages.role(message)) {
                case Messages.SYSTEM -> system.add(Messages.text(message));
                case Messages.ASSISTANT -> addTurn(turns, Messages.ASSISTANT, assistantBlocks(message));
                case Messages.TOOL -> addTurn(turns, Messages.USER, List.of(result(message)));
                default -> addTurn(turns, Messages.USER, blocks(message));
            }
        }
        if (!system.isEmpty()) {
            body.put("system", String.join("\n\n", system));
        }
        for (ChatRequest.ToolOffer offer : request.tools()) {
            ObjectNode tool = RequestParts.tool(offer, "input_schema");
            if (offer.parameters() instanceof ObjectNode schema && !schema.has("type")) {
                tool.set("input_schema", schema.deepCopy().put("type", "object"));
            }
            body.withArrayProperty("tools").add(tool);
        }
        RequestParts.schema(request, quirks)
                .ifPresent(schema -> body.putObject("output_config")
                        .putObject("format")
                        .put("type", "json_schema")
                        .set("schema", AnthropicSchema.of(schema)));
        RequestParts.addTemperature(body, request, quirks);
        return connection.stream() ? body.put("stream", true) : body;
    }

    /** Neighbours of one role become one turn, since the results of a message's calls must come together. */
    private static void addTurn(ArrayNode turns, String role, List<JsonNode> blocks) {
        if (!blocks.isEmpty()) {
            ObjectNode turn = turns.path(turns.size() - 1) instanceof ObjectNode last && Messages.isFrom(role, last)
                    ? last
                    : turns.addObject().put("role", role);
            turn.withArrayProperty("content").addAll(blocks);
        }
    }

    private static List<JsonNode> assistantBlocks(JsonNode message) throws ModelFailure {
        List<JsonNode> blocks = new ArrayList<>();
        if (message.has(BLOCKS)) {
            message.path(BLOCKS).forEach(blocks::add);
        } else {
            blocks.addAll(blocks(message));
            for (JsonNode call : Messages.toolCalls(message)) {
                blocks.add(toolUse(call));
            }
        }
        // Anthropic sends blank text, but does not take it back.
        blocks.removeIf(
                block -> block.has("text") && block.path("text").asText().isBlank());
        return blocks;
    }

    static JsonNode toolUse(JsonNode call) {
        return Json.object()
                .put("type", "tool_use")
                .put("id", call.path("id").asText())
                .put("name", Messages.toolName(call))
                .set("input", RequestParts.argumentsObject(call));
    }

    private static JsonNode result(JsonNode message) throws ModelFailure {
        ObjectNode result = Json.object()
                .put("type", "tool_result")
                .put("tool_use_id", message.path("tool_call_id").asText());
        return message.path("content").isArray()
                ? result.set("content", Json.array().addAll(blocks(message)))
                : result.put("content", Messages.text(message));
    }

    private static List<JsonNode> blocks(JsonNode message) throws ModelFailure {
        List<JsonNode> blocks = new ArrayList<>();
        for (Part part : Part.of(message)) {
            blocks.add(
                    switch (part) {
                        case Part.Text(String text) ->
                            Json.object().put("type", "text").put("text", text);
                        case Part.Image image ->
                            Json.object().put("type", "image").<JsonNode>set("source", source(image));
                    });
        }
        return blocks;
    }

    private static JsonNode source(Part.Image image) {
        return image.inline()
                ? Json.object()
                        .put("type", "base64")
                        .put("media_type", image.mediaType())
                        .put("data", image.data())
                : Json.object().put("type", "url").put("url", image.url());
    }

    @Override
    public Attempt read(Transport.Answer answer) {
        JsonNode body = answer.jsonOrStream(AnthropicStream::join);
        if (body.hasNonNull("error")) {
            return Refusals.insideAnswer(answer, body);
        }
        if (!body.path("content").isArray()) {
            return Replies.unreadable("an Anthropic message", answer);
        }
        String stop = body.path("stop_reason").asText();
        if (stop.equals("refusal")) {
            return Replies.filtered();
        }
        return new Attempt.Answered(message(body.path("content")), CUT_OFF.contains(stop), usage(body.path("usage")));
    }

    private static JsonNode message(JsonNode blocks) {
        ObjectNode message = Json.object().putNull("content");
        for (JsonNode block : blocks) {
            switch (block.path("type").asText()) {
                case "text" -> EventStream.append(message, "content", block.path("text"));
                case "tool_use" -> {
                    Replies.addCall(
                            message,
                            block.path("id").asText(),
                            block.path("name").asText(),
                            block.has("input") ? Json.plain(block.path("input")) : "{}");
                    // Arguments that a stream broke off stay broken in the call, but cannot go back so.
                    if (block instanceof ObjectNode use && !use.path("input").isObject()) {
                        use.putObject("input");
                    }
                }
                default -> message.set(BLOCKS, blocks);
            }
        }
        // Thinking with nothing after it, as the output limit can leave it, would be refused as input.
        if (Messages.text(message).isBlank() && !message.has("tool_calls")) {
            message.remove(BLOCKS);
        }
        return Replies.replayable(message);
    }

    /** Anthropic leaves what it read from or wrote to its cache out of input_tokens. */
    private static Usage usage(JsonNode usage) {
        long cached = usage.path("cache_read_input_tokens").asLong();
        return new Usage(
                usage.path("input_tokens").asLong()
                        + usage.path("cache_creation_input_tokens").asLong()
                        + cached,
                usage.path("output_tokens").asLong(),
                cached,
                usage.at("/output_tokens_details/thinking_tokens").asLong(),
                null);
    }
}
