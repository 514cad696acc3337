package dev.rehearse.simulation.sandbox.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.core.text.Words;
import dev.rehearse.models.ClientReply;
import dev.rehearse.models.ClientRequest;
import dev.rehearse.models.ModelApi;
import dev.rehearse.models.ReplyMemory;
import dev.rehearse.simulation.sandbox.door.Host;
import dev.rehearse.simulation.sandbox.door.Request;
import dev.rehearse.simulation.sandbox.door.Response;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a command takes for OpenAI and for Anthropic. Only its requests for a reply go any further. */
final class ModelAddress implements Host {
    private static final Map<String, ModelApi> APIS = Map.of(
            "/chat/completions", ModelApi.CHAT, "/responses", ModelApi.RESPONSES, "/messages", ModelApi.MESSAGES);
    private static final int BYTES_PER_TOKEN = 4;

    /** Gets the reply to a request, on the thread that received it. */
    interface Answers {
        ClientReply to(ClientRequest request) throws InterruptedException;
    }

    private final @Nullable ModelRef model;
    private final Answers answers;
    private final ReplyMemory memory = new ReplyMemory();

    /** @param model the one that takes all traffic, if there is one */
    ModelAddress(@Nullable ModelRef model, Answers answers) {
        this.model = model;
        this.answers = answers;
    }

    @Override
    public Response serve(Request request) throws InterruptedException {
        // Anthropic's clients add /v1 to an address that may have it already.
        String path = request.path().replaceFirst("^(/v1){0,2}", "").replaceFirst("/$", "");
        if (request.method().equals("GET") && path.equals("/models")) {
            return Response.json(200, models());
        }
        if (request.method().equals("POST") && path.equals("/messages/count_tokens")) {
            return Response.json(
                    200, Json.object().put("input_tokens", Math.ceilDiv(request.body().length, BYTES_PER_TOKEN)));
        }
        ModelApi api = APIS.get(path);
        ClientReply reply = api != null && request.method().equals("POST")
                ? reply(api, request)
                : ModelApi.MESSAGES.error(
                        404,
                        "Rehearse's model address has no " + request.method() + " " + Words.shorten(request.path(), 200)
                                + ". It takes POST at /v1/chat/completions, /v1/responses and /v1/messages.");
        return new Response(reply.status(), Map.of("Content-Type", reply.contentType()), reply.body());
    }

    private ClientReply reply(ModelApi api, Request request) throws InterruptedException {
        if (!(Json.parse(new String(request.body(), UTF_8)).orElse(null) instanceof ObjectNode body)) {
            return api.error(400, "The body must be a JSON object, and not compressed.");
        }
        if (model == null && !body.path("model").asText("").matches("[!-~]{1,200}")) {
            return api.error(400, "The request must name a model, since the suite has no agent.model.");
        }
        if (body.path("background").asBoolean()) {
            return api.error(400, "A background response cannot be metered. Send background: false.");
        }
        return answers.to(new ClientRequest(api, body, request.headers(), memory));
    }

    /** With the fields of both providers' lists. */
    private JsonNode models() {
        ObjectNode list = Json.object().put("object", "list").put("has_more", false);
        ArrayNode data = list.putArray("data");
        if (model != null) {
            data.addObject()
                    .put("id", model.model())
                    .put("object", "model")
                    .put("created", 0)
                    .put("owned_by", model.connection())
                    .put("type", "model")
                    .put("display_name", model.model())
                    .put("created_at", Instant.EPOCH.toString());
        }
        return list;
    }
}
