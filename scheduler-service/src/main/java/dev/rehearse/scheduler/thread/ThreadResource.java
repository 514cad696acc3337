package dev.rehearse.scheduler.thread;

import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.formats.Threads;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.mask.Masks;
import dev.rehearse.core.run.Run;
import dev.rehearse.platform.access.Caller;
import dev.rehearse.platform.http.Page;
import dev.rehearse.platform.http.Problem;
import dev.rehearse.platform.http.Requests;
import dev.rehearse.platform.http.Takes;
import dev.rehearse.scheduler.project.Project;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/threads")
@RunOnVirtualThread
@Produces(MediaType.APPLICATION_JSON)
public class ThreadResource {
    private final Caller caller;
    private final ThreadStore threads;

    private final ThreadSearch search;

    ThreadResource(Caller caller, ThreadStore threads, ThreadSearch search) {
        this.search = search;
        this.caller = caller;
        this.threads = threads;
    }

    @GET
    @Operation(
            summary = "List threads, the last imported first",
            description = "With `q`, those whose id or messages hold all its words.")
    public Page<ThreadSearch.Listed> list(
            @RestQuery @Nullable String tag,
            @RestQuery @Nullable String q,
            @RestQuery @Nullable String limit,
            @RestQuery @Nullable String cursor) {
        String checked = Requests.parameter("tag", tag).ifPresent(Field::label);
        String text = Requests.parameter("q", q == null ? null : q.strip()).orElse(Field::label, "");
        return Page.of(limit, cursor, (first, last) -> search.list(caller.project(), checked, text, first, last));
    }

    @GET
    @Path("{id}")
    @Operation(summary = "Read a thread")
    public Run read(String id) {
        return threads.find(caller.project(), Requests.parameter("id", id).label())
                .orElseThrow(() -> Problem.notFound("thread", id));
    }

    @POST
    @Operation(summary = "Store threads", description = "The body is a thread file. `file` names it in error messages.")
    @Takes(megabytes = 64)
    public ThreadStore.Imported add(
            @RestQuery @Nullable String file, @RestQuery List<String> tag, @RestQuery boolean replace, byte[] body) {
        List<String> tags = tag.stream()
                .map(each -> Requests.parameter("tag", each).label())
                .distinct()
                .sorted()
                .toList();
        Masks masks = Project.masks(caller.project());
        List<Run> read = Threads.read(requireNonNullElse(file, "request"), requireNonNullElse(body, new byte[0]));
        return threads.add(
                caller.project(),
                read.stream().map(thread -> masks.mask(thread, Run.class)).toList(),
                tags,
                replace);
    }

    @DELETE
    @Path("{id}")
    @Operation(summary = "Remove a thread")
    public void remove(String id) {
        if (!threads.remove(caller.project(), Requests.parameter("id", id).label())) {
            throw Problem.notFound("thread", id);
        }
    }
}
