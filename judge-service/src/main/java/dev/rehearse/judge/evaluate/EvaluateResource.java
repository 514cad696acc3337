package dev.rehearse.judge.evaluate;

import dev.rehearse.core.input.Field;
import dev.rehearse.platform.access.Caller;
import dev.rehearse.platform.evaluation.Evaluation;
import dev.rehearse.platform.http.Problem;
import dev.rehearse.platform.http.Requests;
import dev.rehearse.platform.http.Takes;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.core.http.HttpServerResponse;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/api/v1/evaluate")
@RunOnVirtualThread
@Produces(MediaType.APPLICATION_JSON)
public class EvaluateResource {
    private static final int MAX_BYTES = 16 << 20;

    private final Caller caller;
    private final Evaluations evaluations;

    EvaluateResource(Caller caller, Evaluations evaluations) {
        this.caller = caller;
        this.evaluations = evaluations;
    }

    @POST
    @Operation(
            summary = "Judge one run, and store it",
            description =
                    "The body is {transcript} with at least one of {goal, rubric, rules}, and perhaps {state, state_before, calls, page, screenshots, judge, suite, cache}.")
    @Takes(megabytes = 64)
    public Evaluation evaluate(byte[] body, HttpServerResponse line) throws InterruptedException {
        Field request = Requests.body(body);
        if (body != null && body.length - inScreenshots(request) > MAX_BYTES) {
            throw new Problem(
                    413,
                    "Apart from its screenshots, the request is larger than the limit of " + (MAX_BYTES >> 20)
                            + " MB.");
        }
        return evaluations.evaluate(caller.project(), request, line::closed);
    }

    private static long inScreenshots(Field request) {
        return request.value()
                .path("screenshots")
                .valueStream()
                .mapToLong(picture -> picture.asText().length())
                .sum();
    }
}
