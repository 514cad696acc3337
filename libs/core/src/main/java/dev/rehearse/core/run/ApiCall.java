package dev.rehearse.core.run;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/**
 * A request to a sandbox's mock API or queue.
 *
 * @param operation the GraphQL root fields, the queue or the declared route that it was about
 * @param body parsed where it is JSON, and whole
 * @param response left out where it is too large to keep, so that no rule reads a part of it as the whole
 */
public record ApiCall(
        Phase during,
        String method,
        String path,
        JsonNode query,
        @Nullable String operation,
        JsonNode body,
        int status,
        @Nullable JsonNode response) {

    public enum Phase {
        AGENT,
        VERIFICATION
    }
}
