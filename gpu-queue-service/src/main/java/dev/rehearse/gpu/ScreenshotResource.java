package dev.rehearse.gpu;

import dev.rehearse.core.input.Field;
import dev.rehearse.core.text.Hashes;
import dev.rehearse.gpu.queue.Callers;
import dev.rehearse.gpu.queue.Jobs;
import dev.rehearse.gpu.queue.Standings;
import dev.rehearse.platform.Settings;
import dev.rehearse.platform.access.Caller;
import dev.rehearse.platform.http.Problem;
import dev.rehearse.platform.http.Requests;
import dev.rehearse.platform.http.Takes;
import dev.rehearse.platform.message.TimedIds;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.core.http.HttpServerResponse;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path(ScreenshotResource.BASE)
@RunOnVirtualThread
@Produces(MediaType.APPLICATION_JSON)
public class ScreenshotResource {
    static final String BASE = "/api/v1/screenshots";

    /** How long a job outlives a replica that died with its caller on the line, or a caller who has stopped asking. */
    private static final Duration ON_THE_LINE = Duration.ofSeconds(5);

    private static final Duration ATTENDED = Duration.ofSeconds(30);

    private final Caller caller;
    private final ScreenshotRequests requests;
    private final Callers callers;
    private final Standings standings;
    private final Jobs jobs;
    private final int capacity;

    ScreenshotResource(
            Caller caller,
            ScreenshotRequests requests,
            Callers callers,
            Standings standings,
            Jobs jobs,
            Settings settings) {
        this.caller = caller;
        this.requests = requests;
        this.callers = callers;
        this.standings = standings;
        this.jobs = jobs;
        this.capacity = settings.vision().queue();
    }

    @POST
    @Operation(
            summary = "Have a vision model judge a screenshot, in its turn",
            description =
                    "The body is {image} with {rubric} or {goal}, and perhaps {baseline, page, judge, suite, case, cache, id}. It answers as evaluate does. "
                            + "With {wait}, it answers 202 and a ticket once that time is up; {attended} then drops the job when nobody asks after it.")
    @Takes(megabytes = 64)
    public Response judge(byte[] content, HttpServerResponse line) throws InterruptedException {
        UUID project = caller.project();
        Field body = Requests.body(content)
                .only(
                        "image",
                        "rubric",
                        "goal",
                        "baseline",
                        "page",
                        "judge",
                        "suite",
                        "case",
                        "cache",
                        "id",
                        "wait",
                        "attended");
        Duration wait = body.get("wait").ifPresent(ScreenshotResource::wait);
        boolean attended = body.get("attended").orElse(Field::bool, false);
        // Of the whole request, so that an id which is used again for another picture never gets the first one's
        // verdict.
        UUID id = body.get("id").present()
                ? Hashes.idOf(project, body.mapping().deepCopy().without(List.of("wait", "attended")))
                : TimedIds.next();
        if (!body.get("id").present() || !callers.known(project, id)) {
            if (standings.waiting(project) >= capacity) {
                throw Problem.tooMany(
                        "The project has " + capacity + " screenshots in the queue, which is its limit.",
                        standings.nextVerdictIn(project));
            }
            requests.queue(project, id, body, wait == null ? ON_THE_LINE : attended ? ATTENDED : null);
        }
        Response answer = answer(id, wait, line);
        if (line.closed()) {
            jobs.withdraw(project, id);
        }
        return answer;
    }

    @GET
    @Operation(
            summary =
                    "Show the queue: its lanes, the project's waiting jobs with their places, and those that were set aside")
    public Standings.Overview overview() {
        return standings.overview(caller.project());
    }

    @GET
    @Path("{id}")
    @Operation(
            summary = "Read a ticket's verdict, or with 202 its place",
            description = "With `wait`, it answers when the verdict is there or the time is up.")
    public Response read(String id, @RestQuery @Nullable String wait, HttpServerResponse line)
            throws InterruptedException {
        return answer(
                Requests.id("screenshot in the queue", id),
                Requests.parameter("wait", wait).orElse(ScreenshotResource::wait, Duration.ZERO),
                line);
    }

    @DELETE
    @Path("{id}")
    @Operation(summary = "Take a screenshot out of the queue")
    public void withdraw(String id) {
        if (!jobs.withdraw(caller.project(), Requests.id("screenshot in the queue", id))) {
            throw Problem.notFound("screenshot in the queue", id);
        }
    }

    private Response answer(UUID id, @Nullable Duration wait, HttpServerResponse line) throws InterruptedException {
        UUID project = caller.project();
        Instant deadline = wait == null ? Instant.MAX : Instant.now().plus(wait);
        while (true) {
            Optional<byte[]> verdict = callers.await(
                    project, id, () -> !line.closed() && Instant.now().isBefore(deadline));
            if (verdict.isPresent()) {
                return Response.ok(verdict.get()).build();
            }
            // Without a ticket, it has been answered or withdrawn just now.
            Optional<Standings.Ticket> ticket = standings.ticket(project, id);
            if (ticket.isPresent()) {
                return Response.accepted(ticket.get())
                        .header("Location", BASE + "/" + id)
                        .build();
            }
        }
    }

    private static Duration wait(Field wait) {
        return wait.value().asText().matches("0s?|false") ? Duration.ZERO : wait.duration();
    }
}
