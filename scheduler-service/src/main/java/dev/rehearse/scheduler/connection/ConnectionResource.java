package dev.rehearse.scheduler.connection;

import dev.rehearse.core.input.Field;
import dev.rehearse.models.Connection;
import dev.rehearse.models.ConnectionTrial;
import dev.rehearse.models.Providers;
import dev.rehearse.platform.access.Caller;
import dev.rehearse.platform.access.Needs;
import dev.rehearse.platform.access.Role;
import dev.rehearse.platform.audit.Change;
import dev.rehearse.platform.audit.ChangesNothing;
import dev.rehearse.platform.catalog.Catalog;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.http.Page;
import dev.rehearse.platform.http.Problem;
import dev.rehearse.platform.http.Requests;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/connections")
@RunOnVirtualThread
@Produces(MediaType.APPLICATION_JSON)
public class ConnectionResource {
    private final Caller caller;
    private final Connections connections;
    private final Database database;
    private final Catalog catalog;
    private final Change change;
    private final Providers providers;

    ConnectionResource(
            Caller caller,
            Connections connections,
            Database database,
            Catalog catalog,
            Change change,
            Providers providers) {
        this.caller = caller;
        this.connections = connections;
        this.database = database;
        this.catalog = catalog;
        this.change = change;
        this.providers = providers;
    }

    @GET
    @Operation(summary = "List the project's connections")
    public Page<ConnectionView> list(@RestQuery @Nullable String limit, @RestQuery @Nullable String cursor) {
        return Page.of(
                limit,
                cursor,
                (first, last) -> connections.available(caller.project(), List.of()).values().stream()
                        .limit(last + 1L)
                        .skip(first)
                        .toList());
    }

    @POST
    @Needs(Role.ADMIN)
    @ResponseStatus(201)
    @Operation(
            summary = "Add or replace a connection",
            description =
                    "The body is {name, kind, url, secret, concurrency, requests_per_minute, tokens_per_minute, api, stream, context}.")
    public ConnectionView add(byte[] body) {
        Connection connection = Connection.read(Requests.body(body));
        connections.save(caller.project(), null, connection);
        catalog.forget();
        return ConnectionView.of(connection, true);
    }

    @POST
    @Path("{name}/test")
    @Needs(Role.ADMIN)
    @ChangesNothing
    @Operation(
            summary = "Test a connection",
            description =
                    "It makes a call that costs nothing. With {model} in the body, it asks that model for a few tokens.")
    public ConnectionTrial test(String name, byte[] body) throws InterruptedException {
        String model = Requests.body(body).only("model").get("model").ifPresent(Field::label);
        String checked = Requests.parameter("name", name).label();
        if (!connections.available(caller.project(), List.of()).containsKey(checked)) {
            throw Problem.notFound("connection", name);
        }
        Connection connection = connections
                .find(caller.project(), Connections.NO_BATCH, checked)
                .orElseThrow(() -> new Problem(409, "Its secret cannot be decrypted. Replace the connection."));
        return model == null
                ? ConnectionTrial.reach(providers, connection)
                : ConnectionTrial.ask(providers, connection, model);
    }

    @DELETE
    @Path("{name}")
    @Needs(Role.ADMIN)
    @Operation(summary = "Remove a connection")
    public void remove(String name) {
        String checked = Requests.parameter("name", name).label();
        change.concerns(checked);
        if (database.inTransaction(() -> StoredConnection.delete(
                        "project = ?1 and name = ?2 and batch is null", caller.project(), checked))
                == 0) {
            throw Problem.notFound("stored connection", name);
        }
        catalog.forget();
    }
}
