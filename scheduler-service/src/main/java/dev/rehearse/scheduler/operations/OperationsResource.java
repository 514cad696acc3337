package dev.rehearse.scheduler.operations;

import dev.rehearse.platform.access.KeyHolders;
import dev.rehearse.platform.access.Needs;
import dev.rehearse.platform.access.Role;
import dev.rehearse.platform.audit.ChangesNothing;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.http.Requests;
import dev.rehearse.platform.message.DeadLetters;
import dev.rehearse.platform.message.Message;
import dev.rehearse.platform.message.Outbox;
import dev.rehearse.platform.message.RoundTrip;
import dev.rehearse.platform.work.Backlogs;
import dev.rehearse.scheduler.batch.Batch;
import dev.rehearse.scheduler.project.Project;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;

/** On platform threads, since Kafka's client would pin a virtual one. */
@Path("/api/v1/operations")
@Needs(value = Role.ADMIN, platformKey = true)
@Produces(MediaType.APPLICATION_JSON)
public class OperationsResource {
    /** @param outbox messages that Kafka has not taken yet */
    public record Health(
            String postgresql,
            long databaseBytes,
            RoundTrip.Outcome kafka,
            List<Backlogs.Queue> queues,
            long outbox,
            long deadLetters,
            KeyHolders.Standing encryption) {}

    /** @param batches those that the scheduler had as unfinished. Results may know of more */
    public record Recovering(Instant before, List<UUID> batches) {}

    private final Database database;
    private final Outbox outbox;
    private final RoundTrip roundTrip;
    private final Backlogs backlogs;
    private final DeadLetters deadLetters;
    private final KeyHolders keys;

    OperationsResource(
            Database database,
            Outbox outbox,
            RoundTrip roundTrip,
            Backlogs backlogs,
            DeadLetters deadLetters,
            KeyHolders keys) {
        this.database = database;
        this.outbox = outbox;
        this.roundTrip = roundTrip;
        this.backlogs = backlogs;
        this.deadLetters = deadLetters;
        this.keys = keys;
    }

    @POST
    @Path("health")
    @ChangesNothing
    @Operation(summary = "Send a message through Kafka, and report on the database, the queues and the secrets")
    public Health health() {
        RoundTrip.Outcome kafka = roundTrip.take();
        Map.Entry<String, Long> server = database.query(
                        "select current_setting('server_version'), pg_database_size(current_database())",
                        row -> Map.entry(row.getString(1), row.getLong(2)))
                .getFirst();
        return new Health(
                server.getKey(),
                server.getValue(),
                kafka,
                backlogs.queues(),
                backlogs.unsent(),
                deadLetters.count(),
                keys.standing());
    }

    @GET
    @Path("encryption")
    @Operation(summary = "Say which encryption key each replica has, and whether an old one is still needed")
    public KeyHolders.Standing encryption() {
        return keys.standing();
    }

    @POST
    @Path("recovery")
    @ResponseStatus(202)
    @Operation(
            summary = "End the batches that were under way in a restored database",
            description =
                    "The body is {before}. In each batch that started before that time, runs without a result become errors of the platform.")
    public Recovering recover(byte[] body) {
        Instant before = Requests.time(Requests.body(body).only("before").get("before"), false);
        return database.inTransaction(() -> {
            List<Batch> open = Batch.list("not finished and createdAt < ?1 order by createdAt", before);
            for (Project project : Project.<Project>listAll()) {
                outbox.add(new Message.ProjectRestored(
                        project.id,
                        before,
                        open.stream()
                                .filter(batch -> batch.project.equals(project.id))
                                .map(Batch::info)
                                .toList()));
            }
            return new Recovering(before, open.stream().map(batch -> batch.id).toList());
        });
    }
}
