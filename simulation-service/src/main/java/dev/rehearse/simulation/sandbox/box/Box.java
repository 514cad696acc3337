package dev.rehearse.simulation.sandbox.box;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rehearse.core.run.Fault;
import dev.rehearse.core.suite.Resources;
import dev.rehearse.simulation.scene.Ended;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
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
    private static final String HOLD = """
            mount -t proc proc /proc
            mount -t tmpfs -o "size=$1m,mode=755" box /box
            cd /box
            mkdir written scratch work tmp shm
            echo "agent:x:1000:1000::$4:/bin/sh" >passwd
            echo agent:x:1000: >group
            [ -e /etc/hosts ] && cp /etc/hosts hosts || echo '127.0.0.1 localhost sandbox' >hosts
            chown "$2" written tmp shm
            if [ "$3" = RUN ]; then
              mount -t overlay -o lowerdir=/template/work,upperdir=/box/written,workdir=/box/scratch,userxattr box work
            else
              mount --bind /template/work work
            fi
            echo open
            cat >/dev/null
            """;
    private static final String ENTER = "newline='\n'; IFS= read -r line; eval \"$line\"";

    private final Isolation isolation;
    private final Resources resources;
    private final Process holder;
    private final long inside;
    private final List<String> entrance;
    private final List<Running> running = new CopyOnWriteArrayList<>();
    private volatile @Nullable String exceeded;

    private Box(Isolation isolation, Resources resources, Path template, Use use) throws IOException {
        this.isolation = isolation;
        this.resources = resources;
        List<String> system = new ArrayList<>(isolation.mounts());
        if (use == Use.BUILD_ONLINE) {
            Stream.of("/etc/resolv.conf", "/etc/pip.conf", "/etc/npmrc", "/etc/hosts")
                    .forEach(file -> system.addAll(List.of("--ro-bind-try", file, file)));
        }
        String nsenter = Isolation.program("nsenter");
        this.holder =
                launch(hold(system, template, use)).redirectErrorStream(true).start();
        this.inside = awaitOpen(holder);
        this.entrance = entrance(nsenter, system, use);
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
        List<String> words = new ArrayList<>(entrance);
        words.addAll(command.mounts());
        words.addAll(List.of("--remount-ro", "/", "--", "/bin/sh", "-c", ENTER));
        try {
            if (!isOpen()) {
                throw new IOException("it has closed");
            }
            // The kernel's limit stops a fork bomb between two counts, and is a little higher so that the count sees
            // it.
            Running started = new Running(
                    launch(words).start(), this, whole, whole.firstLine(resources.processes() + 16), mostBytes);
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

    private List<String> hold(List<String> system, Path template, Use use) throws IOException {
        String bwrap = Isolation.program("bwrap");
        List<String> words = new ArrayList<>(List.of(bwrap));
        words.addAll(Isolation.asRoot() ? List.of() : split("--unshare-user --uid 0 --gid 0"));
        words.addAll(use == Use.BUILD_ONLINE ? List.of() : List.of("--unshare-net"));
        words.addAll(split("--cap-add ALL --unshare-pid --as-pid-1 --unshare-ipc --new-session"));
        words.addAll(system);
        words.addAll(split("--proc /proc --dev /dev --dir /box --dir /tmp --setenv PATH /usr/bin:/bin"));
        words.addAll(List.of("--ro-bind", bwrap, "/bwrap", "--ro-bind", System.getProperty("java.home"), "/jdk"));
        words.addAll(List.of(use == Use.RUN ? "--ro-bind" : "--bind", template.toString(), TEMPLATE));
        words.addAll(List.of("--", "/bin/sh", "-ec", HOLD, "sh", Integer.toString(resources.diskMb())));
        words.addAll(List.of(Isolation.asRoot() ? Isolation.NOBODY : "0", use.name(), HOME));
        return words;
    }

    /** Each command is confined once more within the box, so that it sees no other and can mount nothing. */
    private List<String> entrance(String nsenter, List<String> system, Use use) {
        List<String> words =
                new ArrayList<>(List.of(nsenter, "--target", Long.toString(inside), "--mount", "--pid", "--ipc"));
        words.addAll(use == Use.BUILD_ONLINE ? List.of() : List.of("--net"));
        words.addAll(
                Isolation.asRoot()
                        ? List.of("--setuid", Isolation.NOBODY, "--setgid", Isolation.NOBODY)
                        : split("--user --preserve-credentials"));
        words.addAll(split("/bwrap --unshare-user --disable-userns --uid 1000 --gid 1000 --cap-drop ALL --unshare-pid"
                + " --unshare-cgroup-try --unshare-uts --hostname sandbox --new-session --die-with-parent"));
        words.addAll(
                split(
                        "--proc /proc --dev /dev --bind /box/shm /dev/shm --remount-ro /dev --bind /box/tmp /tmp"
                                + " --ro-bind /box/passwd /etc/passwd --ro-bind /box/group /etc/group --ro-bind /box/hosts /etc/hosts"));
        words.addAll(List.of(
                "--bind", "/box/work/home", HOME, "--bind", "/box/work/workspace", WORKSPACE, "--chdir", WORKSPACE));
        words.addAll(system);
        return words;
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

    private static ProcessBuilder launch(List<String> words) {
        ProcessBuilder builder = new ProcessBuilder(words).directory(new File("/"));
        builder.environment().clear();
        return builder;
    }

    private static List<String> split(String words) {
        return List.of(words.split(" "));
    }
}
