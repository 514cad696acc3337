package dev.rehearse.simulation.sandbox.box;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rehearse.core.run.Fault;
import dev.rehearse.core.suite.Resources;
import dev.rehearse.simulation.scene.Ended;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An isolated place with files, processes and a network of its own. One process holds it open, and reads a pipe from the
 * worker. When that pipe closes, however the worker ended, the kernel ends every process in the box and frees its files.
 * The worker never opens those files, which may be links: it runs commands.
 */
public final class Box implements AutoCloseable {
    public static final String WORKSPACE = "/workspace";
    public static final String HOME = "/home/agent";
    /** Only for commands that ask to see them. The second holds what differs from the template. */
    public static final String TEMPLATE = "/template";

    public static final String WRITTEN = "/box/written";

    /** How a box stands to its template's folder. */
    public enum Use {
        /** It sees the folder through an overlay, and writes to memory. */
        RUN,
        /** It writes to the folder. */
        BUILD,
        /** The same, on the worker's network. */
        BUILD_ONLINE
    }

    private static final Duration CENSUS_PERIOD = Duration.ofMillis(100);
    private final Isolation isolation;
    private final Resources resources;
    private final Process holder;
    private final long inside;
    private final Confinement confinement;
    private final List<Running> running = new CopyOnWriteArrayList<>();
    private volatile @Nullable String exceeded;

    private Box(Isolation isolation, Resources resources, Path template, Use use) throws IOException {
        this.isolation = isolation;
        this.resources = resources;
        this.confinement = new Confinement(isolation, use);
        this.holder = confinement
                .holder(template, resources.diskMb())
                .redirectErrorStream(true)
                .start();
        this.inside = awaitOpen(holder);
        Thread.ofVirtual().name("sandbox-census").start(this::watch);
    }

    /** @param template holds work/workspace and work/home */
    public static Box open(Isolation isolation, Resources resources, Path template, Use use) throws Ended {
        try {
            return new Box(isolation, resources, template, use);
        } catch (IOException e) {
            throw unfit(String.valueOf(e.getMessage()));
        }
    }

    public static Ended unfit(String cause) {
        return Ended.inError(
                Fault.PLATFORM,
                "this worker cannot isolate a sandbox, so nothing was run: " + cause + ". " + Isolation.HOW_TO_GET);
    }

    public Finished run(Command command, Duration limit) throws Ended, InterruptedException {
        try (Running started = start(command)) {
            return started.finish(limit);
        }
    }

    public Running start(Command command) throws Ended {
        return start(command, (long) resources.outputMb() << 20);
    }

    /** Only the start and end of its output are kept, so it may print for as long as it runs. */
    public Running startService(Command command) throws Ended {
        return start(command, Long.MAX_VALUE);
    }

    /** The limit for which its commands were stopped, if they were. */
    public Optional<String> exceeded() {
        return Optional.ofNullable(exceeded);
    }

    public boolean listensOn(int port) {
        Pattern listening = Pattern.compile(String.format(Locale.ROOT, ":%04X \\w+:0000 0A ", port));
        return Stream.of("tcp", "tcp6").anyMatch(table -> {
            try {
                return listening
                        .matcher(Files.readString(Path.of("/proc/" + inside + "/net", table)))
                        .find();
            } catch (IOException noSuchFamily) {
                return false;
            }
        });
    }

    boolean isOpen() {
        return holder.isAlive();
    }

    /** Returns when all of it is gone. */
    @Override
    public void close() {
        try {
            holder.getOutputStream().close();
        } catch (IOException alreadyGone) {
            // Which is what was wanted.
        }
        holder.onExit().join();
        running.forEach(Running::close);
    }

    private Running start(Command command, long mostBytes) throws Ended {
        Command whole = command.with(Map.of(
                "PATH",
                isolation.path(),
                "HOME",
                HOME,
                "USER",
                "agent",
                "LANG",
                "C.UTF-8",
                "TERM",
                "dumb",
                "CI",
                "true"));

        try {
            if (!isOpen()) {
                throw new IOException("it has closed");
            }
            // The kernel's limit stops a fork bomb between two counts, and is a little higher so that the count sees
            // it.
            Running started = new Running(
                    confinement.entrant(inside, command.mounts()).start(),
                    this,
                    whole,
                    whole.firstLine(resources.processes() + 16),
                    mostBytes);
            running.removeIf(earlier -> !earlier.process().isAlive());
            running.add(started);
            return started;
        } catch (IOException e) {
            throw Ended.inError(Fault.PLATFORM, "the sandbox could not run a command: " + e.getMessage());
        }
    }

    /** Returns the id of the first process inside. */
    private static long awaitOpen(Process holder) throws IOException {
        StringJoiner said = new StringJoiner(" ");
        BufferedReader lines = holder.inputReader(UTF_8);
        for (String line = lines.readLine(); !"open".equals(line); line = lines.readLine()) {
            if (line == null) {
                throw new IOException(said.toString());
            }
            said.add(line);
        }
        return holder.children()
                .findFirst()
                .orElseThrow(() -> new IOException("it closed at once"))
                .pid();
    }

    private void watch() {
        long mostKb = (long) resources.memoryMb() << 10;
        try {
            while (!holder.waitFor(CENSUS_PERIOD.toMillis(), TimeUnit.MILLISECONDS)) {
                Census census = Census.of(Path.of("/proc/" + inside + "/root/proc"), mostKb);
                if (census.memoryKb() >= mostKb || census.tasks() >= resources.processes()) {
                    String limit = census.memoryKb() >= mostKb
                            ? resources.memoryMb() + " MB of memory"
                            : resources.processes() + " processes";
                    exceeded = limit;
                    running.forEach(command -> command.stop(limit));
                }
            }
        } catch (IOException | DirectoryIteratorException | InterruptedException e) {
            // A box that cannot be watched must not run on.
            close();
        }
    }
}
