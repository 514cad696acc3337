package dev.rehearse.core.run;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/**
 * A request to a sandbox's mock API or queue.
 *
 * @param operation the GraphQL root fields or the queue that it was about
 * @param body parsed where it is JSON, as is the response
 */
public record ApiCall(
        Phase during,
        String method,
        String path,
        JsonNode query,
        @Nullable String operation,
        JsonNode body,
        int status,
        JsonNode response) {

    public enum Phase {
        AGENT,
        VERIFICATION
    }
}
