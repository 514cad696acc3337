package dev.rehearse.results.recorded;

import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.input.Field;
import dev.rehearse.core.json.Json;
import dev.rehearse.platform.access.Caller;
import dev.rehearse.platform.http.Requests;
import dev.rehearse.platform.http.Takes;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/imports")
@RunOnVirtualThread
@Produces(MediaType.APPLICATION_JSON)
public class ImportResource {
    private final Caller caller;
    private final Imports imports;

    ImportResource(Caller caller, Imports imports) {
        this.caller = caller;
        this.imports = imports;
    }

    @POST
    @ResponseStatus(202)
    @Operation(
            summary = "Store recorded runs, and check the new ones",
            description =
                    "The body is a run file in any format, gzipped or not. `suite` names the pushed suite whose checks apply, "
                            + "and `sample` the share of runs that its judge scores.")
    @Takes(megabytes = 64, unpackedMegabytes = 2048, streamed = true)
    public Imports.Imported add(
            @RestQuery @Nullable String file,
            @RestQuery @Nullable String suite,
            @RestQuery @Nullable String label,
            @RestQuery @Nullable String sample,
            @RestQuery("judge_model") @Nullable String judgeModel,
            byte[] body) {
        Imports.Request request = new Imports.Request(
                Requests.parameter("file", file).orElse(Field::label, "request"),
                Requests.parameter("suite", suite).ifPresent(Field::label),
                Requests.parameter("label", label).ifPresent(Field::label),
                Requests.parameter("sample", sample)
                        .ifPresent(share ->
                                share.with(Json.parseOrText(share.text()), "").share()),
                Requests.parameter("judge_model", judgeModel).ifPresent(Field::label));
        return imports.store(caller.project(), request, requireNonNullElse(body, new byte[0]));
    }
}
