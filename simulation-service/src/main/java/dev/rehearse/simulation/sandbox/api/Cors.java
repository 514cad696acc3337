package dev.rehearse.simulation.sandbox.api;

import dev.rehearse.simulation.sandbox.door.Request;
import java.util.LinkedHashMap;
import java.util.Map;

/** Lets a page of any origin call. Only the sandbox's own processes can reach the API. */
final class Cors {

    private Cors() {}

    /** The origin is named, since a browser refuses * for a request with credentials. */
    static Map<String, String> open(Request request) {
        return Map.of(
                "Access-Control-Allow-Origin", request.headers().getOrDefault("origin", "*"),
                "Access-Control-Allow-Credentials", "true",
                "Access-Control-Expose-Headers", "Location, X-Total-Count",
                "Vary", "Origin");
    }

    static Map<String, String> preflight(Request request) {
        Map<String, String> headers = new LinkedHashMap<>(open(request));
        headers.put("Access-Control-Allow-Methods", "GET, HEAD, POST, PUT, PATCH, DELETE");
        headers.put(
                "Access-Control-Allow-Headers", request.headers().getOrDefault("access-control-request-headers", "*"));
        return headers;
    }
}
