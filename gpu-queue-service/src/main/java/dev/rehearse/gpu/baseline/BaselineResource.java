package dev.rehearse.gpu.baseline;

import dev.rehearse.core.input.Field;
import dev.rehearse.core.picture.Picture;
import dev.rehearse.platform.access.Caller;
import dev.rehearse.platform.blob.Screenshots;
import dev.rehearse.platform.http.Page;
import dev.rehearse.platform.http.Problem;
import dev.rehearse.platform.http.Requests;
import dev.rehearse.platform.http.Takes;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/screenshots/baselines")
@RunOnVirtualThread
@Produces(MediaType.APPLICATION_JSON)
public class BaselineResource {
    private final Caller caller;
    private final Baselines baselines;
    private final Screenshots screenshots;

    BaselineResource(Caller caller, Baselines baselines, Screenshots screenshots) {
        this.caller = caller;
        this.baselines = baselines;
        this.screenshots = screenshots;
    }

    @GET
    @Operation(summary = "List the approved baselines")
    public Page<Baselines.Approved> list(@RestQuery @Nullable String limit, @RestQuery @Nullable String cursor) {
        return Page.of(limit, cursor, (first, last) -> baselines.list(caller.project(), first, last));
    }

    @POST
    @ResponseStatus(201)
    @Operation(
            summary = "Approve a baseline, in place of any of that name",
            description = "The body is {name, image}: a picture in base64, or the hash of a run's screenshot.")
    @Takes(megabytes = 32)
    public Baselines.Approved approve(byte[] body) {
        Field request = Requests.body(body).only("name", "image");
        String name = request.get("name").label();
        String image = request.get("image").text();
        Picture picture = Picture.isHash(image)
                ? screenshots.find(caller.project(), image).orElseThrow(() -> Problem.notFound("screenshot", image))
                : Picture.read(request.get("image"));
        return baselines.approve(caller.project(), name, picture);
    }

    @DELETE
    @Path("{name}")
    @Operation(summary = "Remove a baseline")
    public void remove(String name) {
        if (!baselines.remove(caller.project(), Requests.parameter("name", name).label())) {
            throw Problem.notFound("baseline", name);
        }
    }
}
