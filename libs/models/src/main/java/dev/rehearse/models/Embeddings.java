package dev.rehearse.models;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Usage;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * OpenAI's and Ollama's embedding APIs in the shape of a chat call, so that they get its retries, prices and spend cap. A
 * request's messages are the texts, and the reply's message is the array of their vectors.
 */
record Embeddings(Connection connection) implements Dialect {
    @Override
    public @Nullable ModelApi api() {
        return null;
    }

    @Override
    public String url() {
        return isOllama() ? connection.root() + "/api/embed" : connection.openAiBase() + "/embeddings";
    }

    @Override
    public JsonNode body(String model, ChatRequest request, Set<Quirk> quirks) {
        ObjectNode body = Json.object().put("model", model);
        body.putArray("input").addAll(request.messages());
        return body;
    }

    @Override
    public Attempt read(Transport.Answer answer) {
        JsonNode body = answer.json();
        if (body.hasNonNull("error")) {
            return Refusals.insideAnswer(answer, body);
        }
        List<JsonNode> vectors = isOllama()
                ? body.path("embeddings").valueStream().toList()
                : body.path("data")
                        .valueStream()
                        .sorted(Comparator.comparingInt(
                                item -> item.path("index").asInt()))
                        .map(item -> item.path("embedding"))
                        .toList();
        if (vectors.isEmpty() || !vectors.stream().allMatch(Embeddings::isVector)) {
            return Replies.unreadable("a list of embeddings", answer);
        }
        JsonNode tokens = isOllama() ? body.path("prompt_eval_count") : body.at("/usage/prompt_tokens");
        JsonNode cost = body.at("/usage/cost");
        return new Attempt.Answered(
                Json.object().arrayNode().addAll(vectors),
                false,
                new Usage(tokens.asLong(), 0, 0, 0, cost.isNumber() ? cost.asDouble() : null));
    }

    private boolean isOllama() {
        return connection.kind() == Connection.Kind.OLLAMA;
    }

    private static boolean isVector(JsonNode vector) {
        return vector.isArray()
                && !vector.isEmpty()
                && vector.valueStream().allMatch(value -> value.isNumber() && Float.isFinite(value.floatValue()));
    }
}
