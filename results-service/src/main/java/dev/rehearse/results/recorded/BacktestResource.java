package dev.rehearse.results.recorded;

import dev.rehearse.platform.access.Caller;
import dev.rehearse.platform.http.Requests;
import dev.rehearse.platform.http.Takes;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;

@Path("/api/v1/backtests")
@RunOnVirtualThread
@Produces(MediaType.APPLICATION_JSON)
public class BacktestResource {
    private final Caller caller;
    private final Backtests backtests;

    BacktestResource(Caller caller, Backtests backtests) {
        this.caller = caller;
        this.backtests = backtests;
    }

    @POST
    @ResponseStatus(202)
    @Operation(
            summary = "Check stored runs again, without calling the agent",
            description =
                    "The body is {suite}, perhaps with {from, to, latest, runs}, to pick the runs, and one of {checks}, a suite's name or version, "
                            + "{criteria}, a set's name or a list, and {like}, a batch. It may add {judge_model, fresh, sample, label}. Earlier results stay.")
    @Takes(megabytes = 64)
    public Backtests.Started start(byte[] body) {
        return backtests.start(caller.project(), Requests.body(body));
    }
}
