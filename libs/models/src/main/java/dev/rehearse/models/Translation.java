package dev.rehearse.models;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.formats.ApiMessages;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a client's request into one that any dialect can send, and the reply into the client's API. */
final class Translation {
    /** A free-form tool takes text. It is offered as a function with this one argument. */
    private static final String FREE_TEXT = "input";

    private static final Set<String> PICTURES_AND_FILES = Set.of("image", "document", "input_image", "input_file");

    private final ClientRequest client;
    private final JsonNode body;
    private final Set<String> freeFormTools = new HashSet<>();
    private final Set<String> leftOut = new LinkedHashSet<>();
    private final ChatRequest request;

    /** @throws ModelFailure if the conversation would not arrive whole */
    Translation(ClientRequest client) throws ModelFailure {
        this.client = client;
        this.body = client.body();
        if (body.hasNonNull("previous_response_id") || body.hasNonNull("conversation")) {
            throw new ModelFailure("it continues a conversation that only OpenAI stores");
        }
        List<ChatRequest.ToolOffer> tools = tools();
        JsonNode schema =
                first("/response_format/json_schema/schema", "/text/format/schema", "/output_config/format/schema");
        JsonNode temperature = body.path("temperature");
        JsonNode maxTokens = first("/max_completion_tokens", "/max_output_tokens", "/max_tokens");
        this.request = new ChatRequest(
                messages(),
                tools,
                schema.isObject() ? schema : null,
                temperature.isNumber() ? temperature.asDouble() : null,
                maxTokens.isNumber() ? maxTokens.asInt() : null,
                client);
        noteSettingsLeftOut();
    }

    ChatRequest request() {
        return request;
    }

    List<String> notes() {
        String translated = "the agent speaks " + client.api().title
                + " and its connection does not, so its requests were translated";
        return Stream.concat(Stream.of(translated), leftOut.stream().map(what -> "the translation left out " + what))
                .toList();
    }

    ClientReply reply(Attempt.Answered answer, String model) {
        client.memory().remember(answer.message());
        return switch (client.api()) {
            case CHAT -> ChatAnswer.write(answer, model, client);
            case RESPONSES -> ResponsesAnswer.write(answer, model, client, this::freeText);
            case MESSAGES -> AnthropicAnswer.write(answer, model, client);
        };
    }

    /** What a call to a free-form tool says. Null for any other call. */
    private @Nullable String freeText(JsonNode call) {
        return client.api() == ModelApi.RESPONSES && freeFormTools.contains(Messages.toolName(call))
                ? Messages.arguments(call).path(FREE_TEXT).asText("")
                : null;
    }

    private List<ChatRequest.ToolOffer> tools() {
        List<ChatRequest.ToolOffer> offers = new ArrayList<>();
        for (JsonNode written : body.path("tools")) {
            JsonNode tool = written.has("function") ? written.path("function") : written;
            String type = written.path("type").asText("function");
            JsonNode parameters = tool.path(tool.has("input_schema") ? "input_schema" : "parameters");
            if (type.equals("custom") && client.api() == ModelApi.RESPONSES) {
                freeFormTools.add(tool.path("name").asText());
                parameters = freeTextParameters(tool);
            } else if (!type.equals("function") && !tool.has("input_schema")) {
                leftOut.add("the tool " + Words.shorten(tool.path("name").asText(type), 60));
                continue;
            }
            offers.add(new ChatRequest.ToolOffer(
                    tool.path("name").asText(),
                    tool.path("description").textValue(),
                    parameters.isObject() ? parameters : Json.object().put("type", "object")));
        }
        return offers;
    }

    private static JsonNode freeTextParameters(JsonNode tool) {
        ObjectNode schema = Json.object().put("type", "object");
        ObjectNode text = schema.putObject("properties").putObject(FREE_TEXT).put("type", "string");
        if (tool.at("/format/definition").isTextual()) {
            text.put(
                    "description",
                    "Text in this grammar:\n" + tool.at("/format/definition").asText());
        }
        schema.putArray("required").add(FREE_TEXT);
        return schema;
    }

    private List<JsonNode> messages() throws ModelFailure {
        try {
            return ApiMessages.ofRequest(body).stream().map(this::plain).toList();
        } catch (BadInput unreadable) {
            throw new ModelFailure(requireNonNull(unreadable.getMessage()));
        }
    }

    /** Without the fields of the client's API, which another provider would refuse. */
    private JsonNode plain(JsonNode message) {
        if (Messages.isFrom(Messages.TOOL, message)) {
            return Messages.toolResult(message.path("tool_call_id").asText(), Messages.text(message));
        }
        ObjectNode plain = Messages.of(Messages.role(message), Messages.text(message));
        if (client.api() == ModelApi.CHAT && Messages.isFrom(Messages.USER, message)) {
            plain.set("content", message.path("content"));
        }
        for (JsonNode call : Messages.toolCalls(message)) {
            String tool = Messages.toolName(call);
            JsonNode arguments = freeFormTools.contains(tool)
                    ? Json.object()
                            .put(FREE_TEXT, call.at("/function/arguments").asText())
                    : Messages.arguments(call);
            Replies.addCall(plain, call.path("id").asText(), tool, Json.plain(arguments));
        }
        return client.memory().original(plain);
    }

    private void noteSettingsLeftOut() {
        for (String setting : List.of("thinking", "reasoning", "reasoning_effort", "stop", "stop_sequences", "top_p")) {
            if (body.hasNonNull(setting)) {
                leftOut.add("the setting " + setting);
            }
        }
        if (!first("/tool_choice/type", "/tool_choice").asText("auto").equals("auto")) {
            leftOut.add("the setting tool_choice");
        }
        if (first("/messages", "/input").findValuesAsText("type").stream().anyMatch(PICTURES_AND_FILES::contains)) {
            leftOut.add("pictures and files");
        }
    }

    private JsonNode first(String... pointers) {
        return Stream.of(pointers)
                .map(body::at)
                .filter(value -> !value.isMissingNode() && !value.isNull())
                .findFirst()
                .orElse(MissingNode.getInstance());
    }
}
