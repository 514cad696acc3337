package dev.rehearse.simulation.sandbox.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.run.ApiCall;
import dev.rehearse.core.text.Words;
import dev.rehearse.simulation.sandbox.door.Request;
import java.util.ArrayList;
import java.util.List;

/** The requests that rules read. Where one cannot be kept whole, the run is broken, since no rule may pass on a part. */
final class CallLog {

    static final int MAX_CALLS = 5000;
    static final int MAX_REQUESTS_MB = 16;
    static final int MAX_RESPONSE_KB = 16;
    static final int MAX_RESPONSES_MB = 4;

    private final ApiCall.Phase phase;
    private final Breakage breakage;
    private final List<ApiCall> calls = new ArrayList<>();
    private long requestBytes;
    private long responseBytes;
    private boolean full;

    CallLog(ApiCall.Phase phase, Breakage breakage) {
        this.phase = phase;
        this.breakage = breakage;
    }

    void add(Request request, JsonNode query, Reply reply, int replyBytes) {
        byte[] content = ApiRequest.tooLarge(request.body()) ? new byte[0] : request.body();
        String path = Words.shorten(request.path(), ApiRequest.MAX_URI_LENGTH);
        JsonNode body = recorded(content);
        synchronized (this) {
            requestBytes += content.length + (long) Math.min(request.uri().length(), ApiRequest.MAX_URI_LENGTH);
            if (calls.size() == MAX_CALLS || requestBytes > MAX_REQUESTS_MB << 20) {
                full = true;
                breakage.report("the mock API got more than the " + Words.count(MAX_CALLS, "request") + " or "
                        + MAX_REQUESTS_MB + " MB that it can record");
                return;
            }
            boolean kept = replyBytes <= MAX_RESPONSE_KB << 10 && responseBytes + replyBytes <= MAX_RESPONSES_MB << 20;
            responseBytes += kept ? replyBytes : 0;
            JsonNode response = reply.body().isMissingNode() ? NullNode.getInstance() : reply.body();
            calls.add(new ApiCall(
                    phase,
                    request.method(),
                    path,
                    query,
                    reply.operation(),
                    body,
                    reply.status(),
                    kept ? response : null));
        }
    }

    synchronized boolean full() {
        return full;
    }

    synchronized List<ApiCall> calls() {
        return List.copyOf(calls);
    }

    private static JsonNode recorded(byte[] content) {
        try {
            return content.length == 0 ? NullNode.getInstance() : ApiRequest.json("The body", content);
        } catch (Refusal notJson) {
            return TextNode.valueOf(new String(content, UTF_8));
        }
    }
}
