package dev.rehearse.models;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call to a model. What is null is not sent.
 *
 * @param messages in the OpenAI chat form
 * @param schema a JSON Schema that the reply's text should fit
 * @param client a request as another program wrote it, which then stands for all the rest
 */
public record ChatRequest(
        List<JsonNode> messages,
        List<ToolOffer> tools,
        @Nullable JsonNode schema,
        @Nullable Double temperature,
        @Nullable Integer maxTokens,
        @Nullable ClientRequest client) {

    public ChatRequest(
            List<JsonNode> messages,
            List<ToolOffer> tools,
            @Nullable JsonNode schema,
            @Nullable Double temperature,
            @Nullable Integer maxTokens) {
        this(messages, tools, schema, temperature, maxTokens, null);
    }

    public record ToolOffer(String name, @Nullable String description, JsonNode parameters) {}

    public static ChatRequest of(List<JsonNode> messages) {
        return new ChatRequest(messages, List.of(), null, null, null);
    }

    public static ChatRequest of(ClientRequest client) {
        return new ChatRequest(List.of(), List.of(), null, null, null, client);
    }
}
