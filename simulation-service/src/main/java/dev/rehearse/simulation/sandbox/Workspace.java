package dev.rehearse.simulation.sandbox;

import static java.util.Objects.requireNonNull;

import dev.rehearse.core.run.Fault;
import dev.rehearse.core.suite.Sandbox;
import dev.rehearse.core.text.Durations;
import dev.rehearse.simulation.sandbox.box.Box;
import dev.rehearse.simulation.sandbox.box.Command;
import dev.rehearse.simulation.sandbox.box.Finished;
import dev.rehearse.simulation.sandbox.box.Running;
import dev.rehearse.simulation.sandbox.door.Door;
import dev.rehearse.simulation.sandbox.door.Host;
import dev.rehearse.simulation.scene.Ended;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A box with the suite's variables, and with its services and ports while they run. */
public final class Workspace implements AutoCloseable {
    public static final int MAX_FILE_BYTES = 16 << 20;
    private static final Duration FILE_TIME = Duration.ofSeconds(30);
    private static final Duration DOOR_TIME = Duration.ofMinutes(1);

    /** @param whose fault it is when it stops */
    private record Served(String name, Running process, Fault whose) {}

    private final Box box;
    private final Map<String, String> variables;
    private final List<Served> served = new ArrayList<>();
    private final List<Door> doors = new ArrayList<>();

    public Workspace(Box box, Map<String, String> variables) {
        this.box = box;
        this.variables = variables;
    }

    public Box box() {
        return box;
    }

    public Running start(Command command) throws Ended {
        return box.start(command.with(variables));
    }

    public Finished run(Command command, Duration limit) throws Ended, InterruptedException {
        return box.run(command.with(variables), limit);
    }

    /** The output is the file. Anything but a plain file fails, since a pipe would never end. */
    public Finished read(String path) throws Ended, InterruptedException {
        String script = "[ -f \"$1\" ] || { echo 'there is no such file' >&2; exit 1; }; exec cat <\"$1\"";
        return box.run(Command.script(script, path).givingData(MAX_FILE_BYTES), FILE_TIME);
    }

    public Finished write(String path, byte[] content) throws Ended, InterruptedException {
        return box.run(
                Command.script("mkdir -p -- \"$(dirname -- \"$1\")\"; cat >\"$1\"", path)
                        .reading(content),
                FILE_TIME);
    }

    /** Returns once the host answers at 127.0.0.1 and this port, inside. */
    public void listen(int port, Host host) throws Ended, InterruptedException {
        Door door = new Door(box, port, host);
        doors.add(door);
        awaitReady(
                new Served("Rehearse's port " + port + " in the sandbox", door.inside(), Fault.PLATFORM),
                port,
                null,
                DOOR_TIME);
    }

    /** One after the other, so that each may need those before it. */
    public void startServices(List<Sandbox.Service> services) throws Ended, InterruptedException {
        for (Sandbox.Service service : services) {
            if (service.port() != null && box.listensOn(service.port())) {
                throw Ended.inError(Fault.SUITE, "the port of the service '" + service.name() + "' is taken already");
            }
            Running process = box.startService(Command.shell(service.run()).with(variables));
            awaitReady(
                    new Served("the service '" + service.name() + "'", process, Fault.SUITE),
                    service.port(),
                    service.readyWhen(),
                    service.startTime());
        }
    }

    /** Throws if the box has reached a limit, or if something that should be running is not. */
    public void check() throws Ended, InterruptedException {
        Optional<String> exceeded = box.exceeded();
        if (exceeded.isPresent()) {
            throw Ended.atLimit(exceeded.get());
        }
        for (Door door : doors) {
            door.check();
        }
        for (Served each : served) {
            checkRunning(each, Duration.ZERO);
        }
    }

    @Override
    public void close() {
        box.close();
        doors.forEach(Door::close);
    }

    private void awaitReady(Served starting, @Nullable Integer port, @Nullable String command, Duration patience)
            throws Ended, InterruptedException {
        served.add(starting);
        Instant deadline = Instant.now().plus(patience);
        while (port != null
                ? !box.listensOn(port)
                : !run(Command.shell(requireNonNull(command)), Duration.between(Instant.now(), deadline))
                        .succeeded()) {
            if (Instant.now().isAfter(deadline)) {
                starting.process().stop(Durations.format(patience) + " for getting ready");
            }
            checkRunning(starting, Duration.ofMillis(port != null ? 5 : 100));
        }
    }

    private static void checkRunning(Served each, Duration wait) throws Ended, InterruptedException {
        Optional<Finished> ended = each.process().poll(wait);
        if (ended.isPresent()) {
            throw Ended.inError(each.whose(), each.name() + " " + ended.get().account());
        }
    }
}
