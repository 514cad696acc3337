package dev.rehearse.scheduler.set;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.edit.FileChange;
import dev.rehearse.core.suite.SuiteBundle;
import dev.rehearse.platform.access.Caller;
import dev.rehearse.platform.http.Requests;
import dev.rehearse.platform.http.Takes;
import dev.rehearse.scheduler.batch.Batches;
import dev.rehearse.scheduler.schedule.ScheduleView;
import dev.rehearse.scheduler.schedule.Schedules;
import dev.rehearse.scheduler.suite.SuiteVersion;
import dev.rehearse.scheduler.suite.Suites;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** A set is a suite that was pushed: it has a current version, and may have a schedule. */
@Path("/api/v1/suites")
@RunOnVirtualThread
@Produces(MediaType.APPLICATION_JSON)
public class SetResource {
    /**
     * @param suite the value of the text
     * @param prompt the text of the file that holds the agent's prompt, if one does
     */
    public record Source(
            String name,
            String version,
            String file,
            String text,
            JsonNode suite,
            @Nullable String prompt) {}

    public record Changes(List<FileChange> files) {}

    private final Caller caller;
    private final Suites suites;
    private final SetEditor editor;
    private final Schedules schedules;
    private final Batches batches;

    SetResource(Caller caller, Suites suites, SetEditor editor, Schedules schedules, Batches batches) {
        this.caller = caller;
        this.suites = suites;
        this.editor = editor;
        this.schedules = schedules;
        this.batches = batches;
    }

    @GET
    @Path("{suite}/source")
    @Operation(summary = "Read a version as text and as JSON, to edit it")
    public Source source(String suite) {
        SuiteVersion stored = resolve("suite", suite);
        SuiteBundle files = suites.files(stored);
        JsonNode definition = files.document().value();
        String promptFile = definition.at("/agent/prompt/file").asText();
        return new Source(
                stored.name,
                stored.version,
                files.file(),
                files.text(files.file()),
                definition,
                files.files().containsKey(promptFile) ? files.text(promptFile) : null);
    }

    @GET
    @Path("{suite}/readiness")
    @Operation(summary = "Say how much a batch of it would play, or why none could start")
    public Batches.Readiness readiness(String suite) {
        return batches.readiness(caller.project(), resolve("suite", suite).version);
    }

    @GET
    @Path("{suite}/changes")
    @Operation(summary = "Show how a version's files differ from those of the version `since`, line by line")
    public Changes changes(String suite, @RestQuery @Nullable String since) {
        SuiteBundle after = suites.files(resolve("suite", suite));
        return new Changes(FileChange.between(suites.files(resolve("since", since)), after));
    }

    @PUT
    @Path("{suite}")
    @Operation(
            summary = "Create a set, or save an edit of it",
            description =
                    "The body is {base, suite} with the suite as JSON, or {base, text} with its YAML, and perhaps {files}, by path in Base64. "
                            + "`base` is the version that was edited, and absent for a new set. If it is not the current one, the answer is 409.")
    @Takes(megabytes = 64)
    public Suites.Stored save(String suite, byte[] body) {
        return editor.save(caller.project(), name(suite), Requests.body(body));
    }

    @DELETE
    @Path("{suite}")
    @Operation(summary = "Remove a set and its schedule", description = "Its results stay.")
    public void remove(String suite) {
        suites.remove(caller.project(), name(suite));
    }

    @POST
    @Path("{suite}/cases")
    @ResponseStatus(201)
    @Operation(
            summary = "Add a run to a set as a regression case",
            description = "The body is {run, name}, with the run as GET runs/{id} gives it. The name is optional.")
    @Takes(megabytes = 64)
    public SetEditor.AddedCase addCase(String suite, byte[] body) {
        return editor.addCase(caller.project(), name(suite), Requests.body(body));
    }

    @POST
    @Path("{suite}/pause")
    @Operation(summary = "Pause a set's schedule")
    public ScheduleView pause(String suite) {
        return setPaused(suite, true);
    }

    @POST
    @Path("{suite}/resume")
    @Operation(summary = "Resume a set's schedule, at its next time")
    public ScheduleView resume(String suite) {
        return setPaused(suite, false);
    }

    private ScheduleView setPaused(String suite, boolean paused) {
        return ScheduleView.of(schedules.pause(caller.project(), resolve("suite", suite).name, paused));
    }

    private SuiteVersion resolve(String parameter, @Nullable String value) {
        return SuiteVersion.resolve(
                caller.project(), Requests.parameter(parameter, value).label());
    }

    private static String name(String suite) {
        return Requests.parameter("name", suite).label();
    }
}
