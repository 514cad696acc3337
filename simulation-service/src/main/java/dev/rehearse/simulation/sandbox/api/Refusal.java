package dev.rehearse.simulation.sandbox.api;

import static java.util.Objects.requireNonNull;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.text.Words;
import java.util.Collection;
import java.util.Map;

/** Ends a request with an error status. It has changed nothing. */
final class Refusal extends RuntimeException {

    private final int status;
    private final transient Map<String, String> headers;

    Refusal(int status, String reason) {
        this(status, reason, Map.of());
    }

    private Refusal(int status, String reason, Map<String, String> headers) {
        super(reason, null, false, false);
        this.status = status;
        this.headers = headers;
    }

    static Refusal wrongMethod(ApiRequest request, Collection<String> allowed) {
        String methods = String.join(", ", allowed);
        return new Refusal(
                405,
                "This path takes " + methods + ", not " + Words.shorten(request.method(), 20) + ".",
                Map.of("Allow", methods));
    }

    /** @param what such as "collection" */
    static Refusal unknown(String what, String name, Collection<String> known) {
        String shown = Words.shorten(name, 80);
        return new Refusal(404, "There is no " + what + " '" + shown + "'. " + Words.hint(shown, known));
    }

    int status() {
        return status;
    }

    String reason() {
        return requireNonNull(getMessage());
    }

    Reply reply() {
        return new Reply(status, Json.object().put("error", reason()), headers, null);
    }
}
