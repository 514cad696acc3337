package dev.rehearse.simulation.sandbox.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * @param body missing where there is none
 * @param operation what the request turned out to be about, for its record
 */
record Reply(
        int status,
        JsonNode body,
        Map<String, String> headers,
        @Nullable String operation) {

    static final Reply NO_CONTENT = new Reply(204, MissingNode.getInstance());

    Reply(int status, JsonNode body) {
        this(status, body, Map.of(), null);
    }

    Reply about(@Nullable String subject) {
        return new Reply(status, body, headers, subject);
    }
}
