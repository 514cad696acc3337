package dev.rehearse.models;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import io.vertx.core.MultiMap;

/** An API in which a client, such as a coding agent, can call a model through Rehearse. */
public enum ModelApi {
    CHAT("Chat Completions"),
    RESPONSES("Responses"),
    MESSAGES("Anthropic Messages");

    final String title;

    ModelApi(String title) {
        this.title = title;
    }

    /** In the shape that this API's clients read. */
    public ClientReply error(int status, String message) {
        ObjectNode body = this == MESSAGES ? Json.object().put("type", "error") : Json.object();
        body.putObject("error")
                .put("type", status >= 500 ? "api_error" : status == 404 ? "not_found_error" : "invalid_request_error")
                .put("message", message);
        return new ClientReply(status, ClientReply.JSON, Json.bytes(body));
    }

    /** A reply's body, or what its stream adds up to. */
    public JsonNode whole(ClientReply reply) {
        return new Transport.Answer(reply.status(), MultiMap.caseInsensitiveMultiMap(), reply.body())
                .jsonOrStream(
                        switch (this) {
                            case CHAT -> ChatStream::join;
                            case RESPONSES -> OpenAiResponses::join;
                            case MESSAGES -> AnthropicStream::join;
                        });
    }
}
