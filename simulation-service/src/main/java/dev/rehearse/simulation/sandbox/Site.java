package dev.rehearse.simulation.sandbox;

import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.input.TextFiles;
import dev.rehearse.simulation.sandbox.box.Finished;
import dev.rehearse.simulation.sandbox.door.Host;
import dev.rehearse.simulation.sandbox.door.Request;
import dev.rehearse.simulation.sandbox.door.Response;
import dev.rehearse.simulation.scene.Ended;
import java.net.URI;
import java.net.URLConnection;
import java.util.List;
import java.util.Map;

/** Serves a folder of the workspace as it is at that moment, so that an edit shows on the next request. */
record Site(Workspace workspace, String folder) implements Host {
    private static final Map<String, String> TYPES_THAT_THE_JDK_LACKS =
            Map.of("mjs", "text/javascript", "wasm", "application/wasm", "map", "application/json");

    @Override
    public Response serve(Request request) throws InterruptedException {
        if (!request.method().equals("GET") && !request.method().equals("HEAD")) {
            return Response.text(405, "The site is only read.");
        }
        String path = URI.create(request.uri()).normalize().getPath();
        if (path == null || List.of(path.split("/")).contains("..")) {
            return Response.text(404, "There is no such page.");
        }
        // An address with no file name may be a route of a single-page app.
        List<String> candidates =
                TextFiles.extension(path.substring(path.lastIndexOf('/') + 1)).isEmpty()
                        ? List.of(path + "/index.html", path + ".html", "/index.html")
                        : List.of(path);
        try {
            for (String candidate : candidates) {
                Finished file = workspace.read(folder + "/" + candidate);
                if (file.succeeded()) {
                    return new Response(
                            200,
                            Map.of("Content-Type", typeOf(candidate), "Cache-Control", "no-store"),
                            file.output().bytes());
                }
            }
            return Response.text(404, "There is no such page.");
        } catch (Ended closed) {
            return Response.text(503, String.valueOf(closed.getMessage()));
        }
    }

    private static String typeOf(String file) {
        String type = TYPES_THAT_THE_JDK_LACKS.getOrDefault(
                TextFiles.extension(file),
                requireNonNullElse(URLConnection.guessContentTypeFromName(file), "application/octet-stream"));
        return type.startsWith("text/") ? type + "; charset=utf-8" : type;
    }
}
