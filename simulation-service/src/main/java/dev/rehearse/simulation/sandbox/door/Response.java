package dev.rehearse.simulation.sandbox.door;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rehearse.core.json.Json;
import java.util.Map;

/** The whole answer to a {@link Request}. */
public record Response(int status, Map<String, String> headers, byte[] body) {
    public static Response json(int status, Object value) {
        return new Response(status, Map.of("Content-Type", "application/json"), Json.bytes(value));
    }

    public static Response text(int status, String text) {
        return new Response(status, Map.of("Content-Type", "text/plain; charset=utf-8"), text.getBytes(UTF_8));
    }
}
