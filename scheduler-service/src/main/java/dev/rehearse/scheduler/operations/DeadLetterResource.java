package dev.rehearse.scheduler.operations;

import dev.rehearse.platform.access.Needs;
import dev.rehearse.platform.access.Role;
import dev.rehearse.platform.http.Page;
import dev.rehearse.platform.http.Problem;
import dev.rehearse.platform.message.DeadLetters;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/operations/dead-letters")
@Needs(value = Role.ADMIN, platformKey = true)
@RunOnVirtualThread
@Produces(MediaType.APPLICATION_JSON)
public class DeadLetterResource {
    private final DeadLetters letters;

    DeadLetterResource(DeadLetters letters) {
        this.letters = letters;
    }

    @GET
    @Operation(summary = "List the messages that a service could not use, oldest first")
    public Page<DeadLetters.DeadLetter> list(@RestQuery @Nullable String limit, @RestQuery @Nullable String cursor) {
        return Page.of(limit, cursor, letters::list);
    }

    @GET
    @Path("{letter}")
    @Operation(summary = "Show a dead letter, with its message")
    public DeadLetters.DeadLetter show(String letter) {
        return letters.find(id(letter)).orElseThrow(() -> unknown(letter));
    }

    @POST
    @Path("{letter}/replay")
    @ResponseStatus(202)
    @Operation(
            summary = "Send a dead letter again",
            description =
                    "No result changes: its runs keep the error that they were given. If it fails again, it comes back under a new id.")
    public DeadLetters.DeadLetter replay(String letter) {
        return letters.replay(id(letter)).orElseThrow(() -> unknown(letter));
    }

    @DELETE
    @Path("{letter}")
    @Operation(summary = "Drop a dead letter")
    public void drop(String letter) {
        if (!letters.drop(id(letter))) {
            throw unknown(letter);
        }
    }

    private static long id(String letter) {
        if (!letter.matches("\\d{1,18}")) {
            throw unknown(letter);
        }
        return Long.parseLong(letter);
    }

    private static Problem unknown(String letter) {
        return Problem.notFound("dead letter", letter);
    }
}
