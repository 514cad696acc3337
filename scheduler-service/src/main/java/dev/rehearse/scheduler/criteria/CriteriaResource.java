package dev.rehearse.scheduler.criteria;

import dev.rehearse.core.criteria.CriteriaReader;
import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.text.Hashes;
import dev.rehearse.platform.access.Caller;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.http.Page;
import dev.rehearse.platform.http.Problem;
import dev.rehearse.platform.http.Requests;
import dev.rehearse.platform.http.Takes;
import dev.rehearse.scheduler.project.Conflicts;
import dev.rehearse.scheduler.project.Project;
import io.quarkus.hibernate.orm.panache.PanacheQuery;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/criteria")
@RunOnVirtualThread
@Produces(MediaType.APPLICATION_JSON)
public class CriteriaResource {
    /** @param usedBy the sets that name it now */
    public record CriteriaSet(
            String name, String version, Instant savedAt, List<Criterion> criteria, List<String> usedBy) {}

    private final Caller caller;
    private final Database database;

    CriteriaResource(Caller caller, Database database) {
        this.caller = caller;
        this.database = database;
    }

    @GET
    @Operation(summary = "List the current version of each criteria set")
    public Page<CriteriaSet> list(@RestQuery @Nullable String limit, @RestQuery @Nullable String cursor) {
        return Page.of(
                        limit,
                        cursor,
                        (first, last) -> CriteriaVersion.current(caller.project())
                                .range(first, last)
                                .list())
                .map(this::view);
    }

    @GET
    @Path("{name}")
    @Operation(summary = "Read the current version of a criteria set")
    public CriteriaSet read(String name) {
        return newestFirst(name)
                .firstResultOptional()
                .map(this::view)
                .orElseThrow(() -> Problem.notFound("criteria set", name));
    }

    @GET
    @Path("{name}/versions")
    @Operation(summary = "List a criteria set's versions, newest first")
    public Page<CriteriaSet> versions(
            String name, @RestQuery @Nullable String limit, @RestQuery @Nullable String cursor) {
        read(name);
        return Page.of(
                        limit,
                        cursor,
                        (first, last) -> newestFirst(name).range(first, last).list())
                .map(this::view);
    }

    @POST
    @ResponseStatus(201)
    @Operation(
            summary = "Save a version of a criteria set",
            description = "The body is {name, criteria}, with criteria as in a suite.")
    @Takes(megabytes = 4)
    public CriteriaSet save(byte[] body) {
        Field request = Requests.body(body).only("name", "criteria");
        return database.inTransaction(() -> {
            Project.lockDefinitions(caller.project());
            return store(request.get("name").label(), request);
        });
    }

    @PUT
    @Path("{name}")
    @Operation(
            summary = "Create a criteria set, or save an edit of it",
            description =
                    "The body is {base, criteria}. `base` is the version that was edited, and absent for a new set. If it is not the current one, the answer is 409.")
    @Takes(megabytes = 4)
    public CriteriaSet edit(String name, byte[] body) {
        Field request = Requests.body(body).only("base", "criteria");
        return database.inTransaction(() -> {
            Project.lockDefinitions(caller.project());
            Conflicts.refuse(
                    "criteria set",
                    name,
                    request.get("base"),
                    newestFirst(name).firstResultOptional().map(current -> current.version));
            return store(label(name), request);
        });
    }

    @DELETE
    @Path("{name}")
    @Operation(
            summary = "Remove a criteria set with its versions",
            description = "One that a set names is refused. Results keep their own criteria.")
    public void remove(String name) {
        database.transact(() -> {
            Project.lockDefinitions(caller.project());
            CriteriaSet set = read(name);
            if (!set.usedBy().isEmpty()) {
                throw new Problem(
                        409,
                        "These sets are judged by '" + set.name() + "': " + String.join(", ", set.usedBy())
                                + ". Give them other criteria first.");
            }
            CriteriaVersion.delete("project = ?1 and name = ?2", caller.project(), set.name());
        });
    }

    private CriteriaSet store(String name, Field request) {
        List<Criterion> criteria = CriteriaReader.read(request.get("criteria"));
        if (criteria.isEmpty()) {
            throw request.get("criteria").mustBe("a list of criteria");
        }
        database.update("""
                insert into scheduler.criteria_versions (project, name, version, criteria, saved_at)
                values (?, ?, ?, ?, clock_timestamp())
                on conflict (project, name, version) do update set saved_at = excluded.saved_at""", caller.project(), name, Hashes.sha256(Json.bytes(criteria)), Json.text(criteria));
        return read(name);
    }

    private PanacheQuery<CriteriaVersion> newestFirst(String name) {
        return CriteriaVersion.find("project = ?1 and name = ?2 order by savedAt desc", caller.project(), label(name));
    }

    private static String label(String name) {
        return Requests.parameter("name", name).label();
    }

    private CriteriaSet view(CriteriaVersion stored) {
        return new CriteriaSet(
                stored.name,
                stored.version,
                stored.savedAt,
                stored.parsed(),
                database.query(
                        "select name from scheduler.sets where project = ? and ? = any(criteria_sets) order by name",
                        row -> row.getString(1),
                        stored.project,
                        stored.name));
    }
}
