package dev.rehearse.scheduler.project;

import dev.rehearse.core.input.Field;
import dev.rehearse.core.json.Json;
import dev.rehearse.platform.access.Caller;
import dev.rehearse.platform.access.Needs;
import dev.rehearse.platform.access.Role;
import dev.rehearse.platform.audit.AuditLog;
import dev.rehearse.platform.audit.Change;
import dev.rehearse.platform.blob.Blobs;
import dev.rehearse.platform.catalog.Catalog;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.http.Page;
import dev.rehearse.platform.http.Problem;
import dev.rehearse.platform.http.Requests;
import dev.rehearse.platform.limit.ProjectLimits;
import dev.rehearse.platform.message.Message;
import dev.rehearse.platform.message.Outbox;
import dev.rehearse.platform.spend.Caps;
import dev.rehearse.scheduler.batch.Batch;
import dev.rehearse.scheduler.key.Grants;
import io.quarkus.hibernate.orm.panache.PanacheQuery;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Function;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/projects")
@RunOnVirtualThread
@Produces(MediaType.APPLICATION_JSON)
public class ProjectResource {
    public record ProjectView(
            UUID id,
            String name,
            boolean mask,
            Instant createdAt,
            @Nullable Double workerShare,
            @Nullable Double monthlySpend,
            double spentThisMonth) {}

    private final Caller caller;
    private final Database database;
    private final Outbox outbox;
    private final Blobs blobs;
    private final Catalog catalog;
    private final Grants grants;
    private final AuditLog audit;
    private final Change change;
    private final Caps caps;
    private final ProjectLimits limits;

    ProjectResource(
            Caller caller,
            Database database,
            Outbox outbox,
            Blobs blobs,
            Catalog catalog,
            Grants grants,
            AuditLog audit,
            Change change,
            Caps caps,
            ProjectLimits limits) {
        this.limits = limits;
        this.caps = caps;
        this.caller = caller;
        this.database = database;
        this.outbox = outbox;
        this.blobs = blobs;
        this.catalog = catalog;
        this.grants = grants;
        this.audit = audit;
        this.change = change;
    }

    @GET
    @Operation(summary = "List the projects that the caller can act in")
    public Page<ProjectView> list(@RestQuery @Nullable String limit, @RestQuery @Nullable String cursor) {
        PanacheQuery<Project> projects = Project.find("name in ?1 order by name", grants.projects(caller));
        return Page.of(
                        limit,
                        cursor,
                        (first, last) -> projects.range(first, last).list())
                .map(this::view);
    }

    @POST
    @Needs(value = Role.ADMIN, platformKey = true)
    @ResponseStatus(201)
    @Operation(summary = "Add a project", description = "The body is {name, mask}. Only the platform's admin key may.")
    public ProjectView add(byte[] body) {

        Field request = Requests.body(body).only("name", "mask");
        String name = request.get("name").matching("[A-Za-z0-9][\\w.-]{0,63}", "up to 64 letters, digits, _, . and -");
        if (database.update(
                        "insert into scheduler.projects (id, name, mask) values (gen_random_uuid(), ?, ?) on conflict do nothing",
                        name,
                        request.get("mask").orElse(Field::bool, false))
                == 0) {
            throw new Problem(409, "There is already a project '" + name + "'.");
        }
        catalog.forget();
        return view(Project.named(name).orElseThrow());
    }

    @POST
    @Path("{name}")
    @Needs(Role.ADMIN)
    @Operation(
            summary = "Change a project's masking or limits",
            description =
                    "The body has any of {mask, worker_share, monthly_spend}. Only the platform's admin key may set the last two, and null lifts one.")
    public ProjectView change(String name, byte[] body) {
        Field request = Requests.body(body).only("mask", "worker_share", "monthly_spend");
        boolean limiting =
                request.value().has("worker_share") || request.value().has("monthly_spend");
        if (limiting && !caller.grant().everyProject()) {
            throw new Problem(403, "Only the platform's admin key may change a project's limits.");
        }
        return database.inTransaction(() -> {
            Project project = Project.named(Requests.parameter("name", name).label())
                    .filter(found -> caller.grant().everyProject() || found.id.equals(caller.project()))
                    .orElseThrow(() -> Problem.notFound("project", name));
            project.mask = request.get("mask").orElse(Field::bool, project.mask);
            if (limiting) {
                ProjectLimits.Standing before = limits.of(project.id);
                limits.set(
                        project.id,
                        limit(request.get("worker_share"), Field::share, before.workerShare()),
                        limit(request.get("monthly_spend"), Field::number, before.monthlySpend()));
            }
            change.belongsTo(project.id);
            change.concerns(project.name
                    + (limiting
                            ? " " + Json.text(request.value())
                            : project.mask ? " (masking on)" : " (masking off)"));
            return view(project);
        });
    }

    @DELETE
    @Path("{name}")
    @Needs(value = Role.ADMIN, platformKey = true)
    @Operation(summary = "Remove a project and all that it holds")
    public void remove(String name) {

        if (name.equals(Project.DEFAULT)) {
            throw new Problem(409, "The default project cannot be removed.");
        }
        database.transact(() -> {
            Project project = Project.named(Requests.parameter("name", name).label())
                    .orElseThrow(() -> Problem.notFound("project", name));
            if (Batch.count("project = ?1 and not finished", project.id) > 0) {
                throw new Problem(409, "The project '" + name + "' has a batch under way. Cancel it first.");
            }
            blobs.removeProject(project.id);
            caps.removeProject(project.id);
            limits.removeProject(project.id);
            audit.removeProject(project.id);
            change.concerns(project.name);
            outbox.add(new Message.ProjectRemoved(project.id));
            project.delete();
        });
        catalog.forget();
    }

    private static @Nullable Double limit(Field given, Function<Field, Double> read, @Nullable Double before) {
        if (given.present() && read.apply(given) <= 0) {
            throw given.mustBe("above 0, or null for no limit");
        }
        return given.value().isMissingNode() ? before : given.ifPresent(read);
    }

    private ProjectView view(Project project) {
        ProjectLimits.Standing standing = limits.of(project.id);
        return new ProjectView(
                project.id,
                project.name,
                project.mask,
                project.createdAt,
                standing.workerShare(),
                standing.monthlySpend(),
                standing.spentThisMonth());
    }
}
