package dev.rehearse.models;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A provider's wire format, as spoken on one connection. RequestParts and replies hold OpenAI chat messages. */
interface Dialect {
    static Dialect of(Connection connection, Set<Quirk> quirks) {
        if (quirks.contains(Quirk.EMBEDDINGS)) {
            return new Embeddings(connection);
        }
        return switch (connection.kind()) {
            case ANTHROPIC -> new AnthropicMessages(connection);
            case OLLAMA -> new OllamaChat(connection);
            case HTTP, MCP -> throw new IllegalArgumentException(connection + " has no models");
            case OPENAI, AZURE -> {
                if (quirks.contains(Quirk.OLLAMA)) {
                    yield new OllamaChat(connection);
                }
                yield connection.api() == Connection.Api.RESPONSES || quirks.contains(Quirk.RESPONSES)
                        ? new OpenAiResponses(connection)
                        : new OpenAiChat(connection);
            }
        };
    }

    Connection connection();

    /** Null where it is none that a client may speak. */
    @Nullable
    ModelApi api();

    String url();

    default Map<String, String> headers() {
        return connection().headers();
    }

    /** @throws ModelFailure if part of the request cannot be put in this format */
    JsonNode body(String model, ChatRequest request, Set<Quirk> quirks) throws ModelFailure;

    /** Takes a stream or a whole reply, whichever was asked for. */
    Attempt read(Transport.Answer answer);

    /** Takes an answer whose status is not 200. */
    default Attempt readRefusal(Transport.Answer answer) {
        return Refusals.classify(answer.status(), answer, answer.json());
    }
}
