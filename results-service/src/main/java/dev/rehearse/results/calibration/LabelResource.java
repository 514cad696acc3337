package dev.rehearse.results.calibration;

import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.calibration.LabelFile;
import dev.rehearse.core.input.Field;
import dev.rehearse.platform.access.Caller;
import dev.rehearse.platform.http.Page;
import dev.rehearse.platform.http.Requests;
import dev.rehearse.platform.http.Takes;
import dev.rehearse.results.store.ResultFilter;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.Collection;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/labels")
@RunOnVirtualThread
@Produces(MediaType.APPLICATION_JSON)
public class LabelResource {
    /**
     * @param added how many of the labels replaced none
     * @param blank rows that were left out, since they have no value
     */
    public record Stored(int labels, long added, int blank) {}

    private final Caller caller;
    private final LabelCheck check;
    private final LabelStore store;

    LabelResource(Caller caller, LabelCheck check, LabelStore store) {
        this.caller = caller;
        this.check = check;
        this.store = store;
    }

    @POST
    @Operation(
            summary = "Label stored runs, all or nothing",
            description =
                    "The body is JSON or CSV, with run, criterion and value. A later label replaces an earlier one.")
    @Takes(megabytes = 64)
    public Stored add(@RestQuery @Nullable String file, byte[] body) {
        LabelFile sent = LabelFile.read(
                Requests.parameter("file", file).orElse(Field::label, "request"),
                requireNonNullElse(body, new byte[0]));
        Collection<Label> labels = check.accept(caller.project(), sent.entries());
        return new Stored(labels.size(), store.put(caller.project(), labels), sent.blank());
    }

    @GET
    @Operation(summary = "List labels")
    public Page<Label> list(
            @RestQuery @Nullable String suite,
            @RestQuery @Nullable String run,
            @RestQuery @Nullable String criterion,
            @RestQuery @Nullable String limit,
            @RestQuery @Nullable String cursor) {
        ResultFilter filter = ResultFilter.of(caller.project())
                .ifPresent(Requests.parameter("suite", suite), "suite = ?", Field::label)
                .ifPresent(Requests.parameter("run", run), "run = ?", id -> Requests.id("run", id.text()))
                .ifPresent(Requests.parameter("criterion", criterion), "criterion = ?", Field::label);
        return Page.of(limit, cursor, (first, last) -> store.list(filter, first, last - first + 1));
    }
}
