package dev.rehearse.scheduler.suite;

import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.input.Field;
import dev.rehearse.core.suite.SuiteArchive;
import dev.rehearse.core.suite.SuiteBundle;
import dev.rehearse.platform.access.Caller;
import dev.rehearse.platform.audit.ChangesNothing;
import dev.rehearse.platform.http.Page;
import dev.rehearse.platform.http.Problem;
import dev.rehearse.platform.http.Requests;
import dev.rehearse.platform.http.Takes;
import dev.rehearse.scheduler.schedule.ScheduleView;
import dev.rehearse.scheduler.schedule.Schedules;
import dev.rehearse.scheduler.schedule.StoredSchedule;
import io.quarkus.hibernate.orm.panache.PanacheQuery;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/suites")
@RunOnVirtualThread
@Produces(MediaType.APPLICATION_JSON)
@Takes(megabytes = 64, unpackedMegabytes = 512)
public class SuiteResource {
    /** @param schedule the set's, whichever version this is; left out of a list of versions */
    public record VersionView(
            String name,
            String version,
            Instant createdAt,
            @Nullable Instant pushedAt,
            @Nullable ScheduleView schedule) {
        static VersionView of(SuiteVersion stored, @Nullable StoredSchedule schedule) {
            return new VersionView(
                    stored.name,
                    stored.version,
                    stored.createdAt,
                    stored.pushedAt,
                    schedule == null ? null : ScheduleView.of(schedule));
        }
    }

    public record References(List<String> files) {}

    private final Caller caller;
    private final Suites suites;
    private final Schedules schedules;

    SuiteResource(Caller caller, Suites suites, Schedules schedules) {
        this.caller = caller;
        this.suites = suites;
        this.schedules = schedules;
    }

    @GET
    @Operation(summary = "List the current version of each pushed suite")
    public Page<VersionView> list(@RestQuery @Nullable String limit, @RestQuery @Nullable String cursor) {
        Map<String, StoredSchedule> scheduled = schedules.bySuite(caller.project());
        return Page.of(
                        limit,
                        cursor,
                        (first, last) -> SuiteVersion.current(caller.project())
                                .range(first, last)
                                .list())
                .map(stored -> VersionView.of(stored, scheduled.get(stored.name)));
    }

    @GET
    @Path("{suite}")
    @Operation(summary = "Find a version by its hash, or a suite's current one by its name")
    public VersionView read(String suite) {
        SuiteVersion stored = resolve(suite);
        return VersionView.of(
                stored, schedules.find(stored.project, stored.name).orElse(null));
    }

    @GET
    @Path("{suite}/files")
    @Produces("application/zip")
    @Operation(summary = "Download a version's files")
    public byte[] files(String suite) {
        return SuiteArchive.pack(suites.files(resolve(suite)));
    }

    @GET
    @Path("{suite}/versions")
    @Operation(
            summary = "List a suite's versions, newest first",
            description = "With `pushed=true`, those that have been current, the last pushed first.")
    public Page<VersionView> versions(
            String suite,
            @RestQuery boolean pushed,
            @RestQuery @Nullable String limit,
            @RestQuery @Nullable String cursor) {
        PanacheQuery<SuiteVersion> versions = SuiteVersion.find(
                "project = ?1 and name = ?2 "
                        + (pushed ? "and pushedAt is not null order by pushedAt desc" : "order by createdAt desc"),
                caller.project(),
                Requests.parameter("suite", suite).label());
        if (versions.count() == 0) {
            throw Problem.notFound("suite", suite);
        }
        return Page.of(
                        limit,
                        cursor,
                        (first, last) -> versions.range(first, last).list())
                .map(stored -> VersionView.of(stored, null));
    }

    @POST
    @ResponseStatus(201)
    @Operation(
            summary = "Check and store a version of a suite",
            description =
                    "The body is the suite, or a ZIP archive of it and its files. `file` is the suite's file name. "
                            + "With `push=false` the version does not become current.")
    public Suites.Stored upload(
            @RestQuery @Nullable String file, @RestQuery @DefaultValue("true") boolean push, byte[] body) {
        return suites.store(caller.project(), unpack(file, body), push);
    }

    @POST
    @Path("references")
    @ChangesNothing
    @Operation(
            summary = "List the files that a suite names",
            description = "The body is the suite, and `file` its file name. Nothing is stored.")
    public References references(@RestQuery @Nullable String file, byte[] body) {
        return new References(unpack(file, body).references());
    }

    private static SuiteBundle unpack(@Nullable String file, byte @Nullable [] body) {
        return SuiteArchive.unpack(
                Requests.parameter("file", file).orElse(Field::label, "suite.yaml"),
                requireNonNullElse(body, new byte[0]));
    }

    private SuiteVersion resolve(String suite) {
        return SuiteVersion.resolve(
                caller.project(), Requests.parameter("suite", suite).label());
    }
}
