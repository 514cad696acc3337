package dev.rehearse.simulation.sandbox.door;

import java.util.Map;

/**
 * An HTTP request that was made inside a sandbox.
 *
 * @param uri the path and query, as they were sent
 * @param headers by lower-case name
 */
public record Request(String method, String uri, Map<String, String> headers, byte[] body) {
    /** Still percent-encoded. */
    public String path() {
        return uri.replaceFirst("\\?.*", "");
    }
}
