package dev.rehearse.scheduler.batch;

import dev.rehearse.core.input.Field;
import dev.rehearse.core.report.BatchInfo;
import dev.rehearse.core.suite.Suite;
import dev.rehearse.platform.access.Caller;
import dev.rehearse.platform.access.Role;
import dev.rehearse.platform.audit.ChangesNothing;
import dev.rehearse.platform.http.Page;
import dev.rehearse.platform.http.Problem;
import dev.rehearse.platform.http.Requests;
import dev.rehearse.platform.http.Takes;
import io.quarkus.hibernate.orm.panache.PanacheQuery;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/batches")
@RunOnVirtualThread
@Produces(MediaType.APPLICATION_JSON)
public class BatchResource {
    public record BatchView(
            UUID id,
            BatchInfo.Kind kind,
            String suite,
            String version,
            @Nullable String label,
            int runs,
            boolean cancelled,
            boolean done,
            Instant createdAt,
            List<String> warnings) {
        static BatchView of(Batch batch) {
            BatchInfo info = batch.info();
            return new BatchView(
                    info.id(),
                    info.kind(),
                    info.suite(),
                    info.version(),
                    info.label(),
                    info.runs(),
                    batch.cancelled,
                    batch.finished,
                    info.createdAt(),
                    info.warnings());
        }
    }

    private final Caller caller;
    private final Batches batches;

    BatchResource(Caller caller, Batches batches) {
        this.caller = caller;
        this.batches = batches;
    }

    @POST
    @ResponseStatus(202)
    @Operation(
            summary = "Start a batch",
            description =
                    "The body is {suite, profile, trials, case, cases, agent_models, label, max_cost}. Only suite, a name or a version, is needed.")
    @Takes(megabytes = 16)
    public BatchView start(@RestHeader("Idempotency-Key") @Nullable String idempotencyKey, byte[] body) {
        BatchRequest request = BatchRequest.read(Requests.body(body));
        if (!request.connections().isEmpty() && caller.grant().role() != Role.ADMIN) {
            throw new Problem(403, "Giving a batch its own connections needs the role admin.");
        }
        return BatchView.of(batches.start(
                caller.project(),
                request,
                Requests.parameter("Idempotency-Key", idempotencyKey).ifPresent(Field::label)));
    }

    @POST
    @Path("plan")
    @ChangesNothing
    @Operation(
            summary = "Show the suite as a batch would play it",
            description = "The body is that which starts a batch. Nothing is started.")
    @Takes(megabytes = 16)
    public Suite plan(byte[] body) {
        return batches.plan(caller.project(), BatchRequest.read(Requests.body(body)));
    }

    @GET
    @Operation(summary = "List batches, newest first")
    public Page<BatchView> list(
            @RestQuery @Nullable String suite,
            @RestQuery @Nullable String label,
            @RestQuery @Nullable String limit,
            @RestQuery @Nullable String cursor) {
        String name = Requests.parameter("suite", suite).orElse(Field::label, "");
        PanacheQuery<Batch> found = Batch.find(
                "project = ?1 and (?2 = '' or suite = ?2) and (?3 = '' or label = ?3) order by createdAt desc, id",
                caller.project(),
                name,
                Requests.parameter("label", label).orElse(Field::label, ""));
        return Page.of(limit, cursor, (first, last) -> found.range(first, last).list())
                .map(BatchView::of);
    }

    @GET
    @Path("{id}")
    @Operation(summary = "Read a batch")
    public BatchView read(String id) {
        return BatchView.of(Batch.in(caller.project(), Requests.id("batch", id)));
    }

    @POST
    @Path("{id}/cancel")
    @ResponseStatus(202)
    @Operation(
            summary = "Cancel a batch",
            description = "Runs that are not finished end as errors, with what was played of them.")
    public BatchView cancel(String id) {
        batches.cancel(caller.project(), Requests.id("batch", id));
        return read(id);
    }
}
