package dev.rehearse.models;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** OpenAI's Responses. Nothing is stored at the provider, so each call carries all the items before it. */
record OpenAiResponses(Connection connection) implements Dialect {
    /** The field of an assistant message that holds the output items as they came. */
    private static final String ITEMS = "response_items";

    @Override
    public ModelApi api() {
        return ModelApi.RESPONSES;
    }

    @Override
    public String url() {
        return connection.openAiBase() + "/responses";
    }

    @Override
    public JsonNode body(String model, ChatRequest request, Set<Quirk> quirks) throws ModelFailure {
        ObjectNode body = Json.object().put("model", model).put("store", false);
        ArrayNode input = body.putArray("input");
        for (JsonNode message : request.messages()) {
            addItems(input, message);
        }
        for (ChatRequest.ToolOffer offer : request.tools()) {
            // Strict is the default here, and would make every optional argument required.
            body.withArrayProperty("tools")
                    .add(RequestParts.tool(offer, "parameters")
                            .put("type", "function")
                            .put("strict", false));
        }
        RequestParts.schema(request, quirks)
                .ifPresent(schema -> body.putObject("text")
                        .set("format", RequestParts.strictFormat(schema).put("type", "json_schema")));
        RequestParts.addTemperature(body, request, quirks);
        if (request.maxTokens() != null) {
            body.put("max_output_tokens", request.maxTokens());
        }
        if (!quirks.contains(Quirk.NO_ENCRYPTED_REASONING)) {
            body.putArray("include").add("reasoning.encrypted_content");
        }
        return connection.stream() ? body.put("stream", true) : body;
    }

    private static void addItems(ArrayNode input, JsonNode message) throws ModelFailure {
        if (message.get(ITEMS) instanceof ArrayNode items) {
            input.addAll(items);
        } else if (Messages.isFrom(Messages.TOOL, message)) {
            input.addObject()
                    .put("type", "function_call_output")
                    .put("call_id", message.path("tool_call_id").asText())
                    .set("output", content(message));
        } else if (Messages.isFrom(Messages.ASSISTANT, message)) {
            if (!Messages.text(message).isEmpty()) {
                input.add(Messages.of(Messages.ASSISTANT, Messages.text(message)));
            }
            for (JsonNode call : Messages.toolCalls(message)) {
                input.addObject()
                        .put("type", "function_call")
                        .put("call_id", call.path("id").asText())
                        .put("name", Messages.toolName(call))
                        .put("arguments", Json.plain(Messages.arguments(call)));
            }
        } else {
            input.addObject().put("role", Messages.role(message)).set("content", content(message));
        }
    }

    private static JsonNode content(JsonNode message) throws ModelFailure {
        if (!message.path("content").isArray()) {
            return TextNode.valueOf(Messages.text(message));
        }
        ArrayNode content = Json.array();
        for (Part part : Part.of(message)) {
            switch (part) {
                case Part.Text(String text) ->
                    content.addObject().put("type", "input_text").put("text", text);
                case Part.Image(String url) ->
                    content.addObject()
                            .put("type", "input_image")
                            .put("image_url", url)
                            .put("detail", "auto");
            }
        }
        return content;
    }

    @Override
    public Attempt read(Transport.Answer answer) {
        JsonNode body = answer.jsonOrStream(OpenAiResponses::join);
        if (body.hasNonNull("error")) {
            return Refusals.insideAnswer(answer, body);
        }
        String status = body.path("status").asText();
        if (!body.path("output").isArray() || !(status.equals("completed") || status.equals("incomplete"))) {
            return Replies.unreadable("a finished response", answer);
        }
        if (body.at("/incomplete_details/reason").asText().equals("content_filter")) {
            return Replies.filtered();
        }
        JsonNode usage = body.path("usage");
        return new Attempt.Answered(
                message(body.path("output")),
                status.equals("incomplete"),
                new Usage(
                        usage.path("input_tokens").asLong(),
                        usage.path("output_tokens").asLong(),
                        usage.at("/input_tokens_details/cached_tokens").asLong(),
                        usage.at("/output_tokens_details/reasoning_tokens").asLong(),
                        usage.path("cost").isNumber() ? usage.path("cost").asDouble() : null));
    }

    private static JsonNode message(JsonNode items) {
        ObjectNode message = Json.object();
        List<String> said = new ArrayList<>();
        for (JsonNode item : items) {
            String type = item.path("type").asText();
            if (type.equals("message")) {
                said.add(Messages.text(item));
            } else if (type.equals("function_call")) {
                Replies.addCall(
                        message,
                        item.path("call_id").asText(),
                        item.path("name").asText(),
                        item.path("arguments").asText());
            }
        }
        message.put("content", said.isEmpty() ? null : String.join("\n", said));
        // Reasoning with nothing after it, as the output limit can leave it, would be refused as input.
        if (!said.isEmpty() || message.has("tool_calls")) {
            message.set(ITEMS, items);
        }
        return Replies.replayable(message);
    }

    /** Items are taken from their own events, which are the ones that hold the encrypted reasoning. */
    static JsonNode join(List<JsonNode> events) {
        ArrayNode items = Json.array();
        for (JsonNode event : events) {
            String type = event.path("type").asText();
            if (!event.isObject()) {
                break;
            } else if (type.equals("error")) {
                return event.hasNonNull("error") ? event : Json.object().set("error", event);
            } else if (type.equals("response.output_item.done")) {
                items.add(event.path("item"));
            } else if (List.of("response.completed", "response.incomplete", "response.failed")
                            .contains(type)
                    && event.get("response") instanceof ObjectNode response) {
                return items.size() < response.path("output").size() ? response : response.set("output", items);
            }
        }
        return EventStream.broken();
    }
}
