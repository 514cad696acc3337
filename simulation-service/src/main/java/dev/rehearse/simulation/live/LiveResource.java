package dev.rehearse.simulation.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.platform.access.Anonymous;
import dev.rehearse.platform.http.Problem;
import dev.rehearse.platform.http.Takes;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.world.ToolAnswer;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

/** Calls into a running run. Its token is all the authority that they need. */
@Path(LiveRuns.BASE + "/{token}")
@Anonymous
@RunOnVirtualThread
@Takes(megabytes = 16)
public class LiveResource {
    @FunctionalInterface
    private interface Handler {
        Response handle(Live run, JsonNode body) throws Ended, InterruptedException;
    }

    private final LiveRuns runs;
    private final Forwarder forwarder;

    LiveResource(LiveRuns runs, Forwarder forwarder) {
        this.runs = runs;
        this.forwarder = forwarder;
    }

    @GET
    @Path("tools")
    @Operation(summary = "List a running run's mocked tools")
    public Response tools(String token, HttpServerRequest request) throws InterruptedException {
        return route(
                token,
                request,
                null,
                (run, body) -> json(
                        200, Json.object().set("tools", Json.tree(run.desk().offers()))));
    }

    @POST
    @Path("tools/{name}")
    @Operation(
            summary = "Call a mocked tool",
            description =
                    "The body is its arguments, and the answer its result. A failure is {error}, with 422, or 503 or 504 for a fault.")
    public Response call(String token, String name, HttpServerRequest request, byte[] args)
            throws InterruptedException {
        return route(token, request, args, (run, body) -> {
            ToolAnswer answer = run.desk().serve(name, body);
            int status = answer.timedOut() ? 504 : answer.struck() != null ? 503 : 422;
            return answer.ok()
                    ? json(200, answer.result())
                    : json(status, Json.object().set("error", answer.result()));
        });
    }

    @POST
    @Path("mcp")
    @Operation(summary = "The mocked tools as an MCP server", description = "Streamable HTTP, without sessions.")
    public Response mcp(String token, HttpServerRequest request, byte[] message) throws InterruptedException {
        return route(token, request, message, (run, body) -> {
            McpTools.Answer answer = new McpTools(run.desk(), body).answer(request.headers());
            return answer.body() == null
                    ? Response.status(answer.status()).build()
                    : json(answer.status(), answer.body());
        });
    }

    @POST
    @Path("relay")
    @Operation(summary = "Answer a relayed run's last event, and wait for its next")
    public Response relay(String token, HttpServerRequest request, byte[] message) throws InterruptedException {
        return route(token, request, message, (run, body) -> {
            if (run.client() == null || !body.isObject()) {
                throw new Problem(
                        400,
                        run.client() == null ? "No client takes part in this run." : "The body must be a JSON object.");
            }
            return json(200, run.client().exchange(body));
        });
    }

    private Response route(String token, HttpServerRequest request, byte @Nullable [] content, Handler handler)
            throws InterruptedException {
        byte[] body = requireNonNullElse(content, new byte[0]);
        Optional<Live> run = runs.find(token);
        if (run.isEmpty()) {
            return forwarder.send(
                    runs.holder(token)
                            .filter(holder -> !Forwarder.forwarded(request))
                            .orElseThrow(() -> new Problem(404, "No run is under way at this address.")),
                    request,
                    body);
        }
        try {
            return handler.handle(
                    run.get(), body.length == 0 ? Json.object() : Json.parseOrText(new String(body, UTF_8)));
        } catch (Ended ended) {
            // Its cause may tell of the suite, which the agent must not see.
            throw new Problem(410, "The run has ended.");
        }
    }

    private static Response json(int status, JsonNode body) {
        return Response.status(status)
                .type(MediaType.APPLICATION_JSON)
                .entity(Json.bytes(body))
                .build();
    }
}
