package dev.rehearse.models;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A request as a client wrote it. A connection that speaks its API gets it unchanged, and any other gets a translation.
 *
 * @param headers by lower-case name. Only those that switch on features are kept, and so never a key.
 * @param memory shared by all the requests of one client
 */
public record ClientRequest(ModelApi api, ObjectNode body, Map<String, String> headers, ReplyMemory memory) {
    private static final Set<String> FEATURE_HEADERS = Set.of("anthropic-beta", "anthropic-version", "openai-beta");

    public ClientRequest {
        headers = headers.entrySet().stream()
                .filter(header -> FEATURE_HEADERS.contains(header.getKey()))
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    boolean streams() {
        return body.path("stream").asBoolean();
    }

    /** A chat stream has its usage in a last chunk without choices, which trips a client that did not ask for it. */
    boolean expectsUsageChunk() {
        return body.at("/stream_options/include_usage").asBoolean();
    }
}
