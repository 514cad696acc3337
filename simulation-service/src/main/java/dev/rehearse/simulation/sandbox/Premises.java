package dev.rehearse.simulation.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.ApiCall;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.suite.MockApi;
import dev.rehearse.core.suite.Sandbox;
import dev.rehearse.simulation.sandbox.api.MockBackend;
import dev.rehearse.simulation.sandbox.box.Box;
import dev.rehearse.simulation.sandbox.box.Command;
import dev.rehearse.simulation.sandbox.box.Finished;
import dev.rehearse.simulation.sandbox.box.Isolation;
import dev.rehearse.simulation.sandbox.door.Host;
import dev.rehearse.simulation.sandbox.template.Template;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.world.World;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A workspace with all that the suite declares around it: the site, the mock API over a database, and the services. */
public final class Premises implements AutoCloseable {

    private static final Duration STATE_TIME = Duration.ofMinutes(1);

    private final Sandbox sandbox;
    private final World world;
    private final Workspace workspace;
    private final int port;
    private final @Nullable MockBackend backend;

    Premises(Isolation isolation, Template template, Sandbox sandbox, World world, ApiCall.Phase phase) throws Ended {
        this.sandbox = sandbox;
        this.world = world;
        MockApi api = sandbox.api();
        this.port = api == null ? MockApi.DEFAULT_PORT : api.port();
        Map<String, String> variables = new HashMap<>();
        if (sandbox.site() != null) {
            variables.put("REHEARSE_SITE_URL", address());
        }
        if (api != null) {
            variables.put("REHEARSE_API_URL", address());
        }
        variables.putAll(sandbox.env());
        this.workspace =
                new Workspace(Box.open(isolation, sandbox.resources(), template.folder(), Box.Use.RUN), variables);
        this.backend = api == null ? null : new MockBackend(api, world, phase);
    }

    public Workspace workspace() {
        return workspace;
    }

    public String address() {
        return "http://127.0.0.1:" + port;
    }

    public void start() throws Ended, InterruptedException {
        Host site = sandbox.site() == null ? null : new Site(workspace, sandbox.site());
        if (site != null || backend != null) {
            // One origin for both, as a deployed front end usually has.
            workspace.listen(
                    port,
                    request -> (backend != null && (site == null || backend.handles(request))
                                    ? backend
                                    : requireNonNull(site))
                            .serve(request));
        }
        workspace.startServices(sandbox.services());
    }

    public void check() throws Ended, InterruptedException {
        Optional<String> broken = backend == null ? Optional.empty() : backend.broken();
        if (broken.isPresent()) {
            throw Ended.inError(Fault.SUITE, broken.get());
        }
        workspace.check();
    }

    public List<ApiCall> requests() {
        return backend == null ? List.of() : backend.calls();
    }

    public List<String> notes() {
        return world.notes();
    }

    /** The mock API's database, and what the suite reads from databases of its own. */
    public JsonNode state() throws Ended, InterruptedException {
        if (backend != null) {
            backend.settle();
            check();
        }
        ObjectNode state = Json.object().setAll((ObjectNode) world.state());
        for (Map.Entry<String, String> part : sandbox.readState().entrySet()) {
            Finished read =
                    workspace.run(Command.shell(part.getValue()).givingData(Workspace.MAX_FILE_BYTES), STATE_TIME);
            String text = new String(read.output().bytes(), UTF_8);
            // SQLite prints nothing for no rows.
            Optional<JsonNode> value = text.isBlank() ? Optional.of(Json.array()) : Json.parse(text);
            if (!read.succeeded() || value.isEmpty()) {
                throw Ended.inError(
                        Fault.SUITE,
                        "read_state." + part.getKey() + (read.succeeded() ? " printed no JSON, and " : " ")
                                + read.account());
            }
            state.set(part.getKey(), value.get());
        }
        return state;
    }

    @Override
    public void close() {
        workspace.close();
        if (backend != null) {
            backend.close();
        }
    }
}
