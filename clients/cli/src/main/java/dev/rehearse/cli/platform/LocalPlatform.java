package dev.rehearse.cli.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.cli.output.Terminal;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.input.TextFiles;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.local.Home;
import dev.rehearse.core.local.ProviderVariables;
import dev.rehearse.core.text.Durations;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Finds or starts the platform of a home. File locks say who is alive, so a killed process misleads nobody. */
public final class LocalPlatform {
    private static final Duration START_LIMIT = Duration.ofMinutes(5);

    /** Held until this process ends. The platform stops when no command holds one. */
    private static @Nullable FileLock presence;

    private final Home home;
    private boolean joinedOwned;

    public LocalPlatform(Home home) {
        this.home = home;
    }

    /** Returns the platform's address. One that belongs to an {@code up} is not replaced if it goes away. */
    synchronized String join() {
        try {
            announcePresence();
            try (FileChannel start = home.startLock();
                    FileLock unused = start.lock()) {
                Optional<Home.Running> found = settled();
                if (found.isEmpty() && joinedOwned) {
                    throw new PlatformTrouble("The platform has stopped.");
                }
                Home.Running running = found.isPresent() ? found.get() : awaitReady(launch(null, null));
                joinedOwned = running.owner() != null;
                return running.url();
            }
        } catch (IOException e) {
            throw unusableHome(e);
        }
    }

    /** Starts a platform that lasts as long as this process. */
    public Process own(int port, @Nullable Integer gpuPort) throws InterruptedException {
        try {
            while (true) {
                try (FileChannel start = home.startLock();
                        FileLock unused = start.lock()) {
                    Optional<Home.Running> found = settled();
                    if (found.isEmpty()) {
                        Process platform = launch(port, gpuPort);
                        awaitReady(platform);
                        return platform;
                    }
                    Long owner = found.get().owner();
                    if (owner != null
                            && ProcessHandle.of(owner)
                                    .flatMap(process -> process.info().command())
                                    .isPresent()) {
                        throw new BadInput("Rehearse is already up for " + home.folder() + ", at "
                                + found.get().url() + ".");
                    }
                }
                Terminal.status("Waiting for the other commands in " + home.folder() + " to end");
                Thread.sleep(200);
            }
        } catch (IOException e) {
            throw unusableHome(e);
        }
    }

    String adminKey() {
        return new String(TextFiles.read(home.adminKey()), UTF_8).strip();
    }

    Optional<Home.Running> running() {
        try {
            return Files.exists(home.address()) && alive() ? Optional.of(address()) : Optional.empty();
        } catch (NoSuchFileException stopping) {
            return Optional.empty();
        } catch (IOException e) {
            throw unusableHome(e);
        }
    }

    private Home.Running address() throws IOException {
        JsonNode address = Json.parseOrText(Files.readString(home.address()));
        return new Home.Running(
                address.path("url").asText(),
                address.path("pid").asLong(),
                address.has("owner") ? address.get("owner").asLong() : null);
    }

    private void announcePresence() throws IOException {
        if (presence == null) {
            presence = home.commandsLock().lock(0, Long.MAX_VALUE, true);
        }
    }

    private boolean alive() throws IOException {
        try (FileChannel platform = home.platformLock();
                FileLock free = platform.tryLock(0, Long.MAX_VALUE, true)) {
            return free == null;
        }
    }

    /** Waits out a platform that is starting or stopping. */
    private Optional<Home.Running> settled() throws IOException {
        Instant deadline = Instant.now().plus(START_LIMIT);
        while (alive()) {
            Optional<Home.Running> running = running();
            if (running.isPresent()) {
                return running;
            }
            pause(deadline);
        }
        return Optional.empty();
    }

    private Process launch(@Nullable Integer port, @Nullable Integer gpuPort) throws IOException {
        Terminal.note("Starting the platform in " + home.folder());
        Files.deleteIfExists(home.address());
        Files.deleteIfExists(home.failure());
        List<String> command = new ArrayList<>();
        if (port == null) {
            // Other commands may come to share it, so a Ctrl-C that is meant for this one must not reach it.
            command.addAll(List.of("sh", "-c", "trap '' INT HUP; exec $(command -v setsid) \"$@\"", "sh"));
        }
        command.addAll(PlatformJvm.command(home, port != null));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(home.folder().toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(home.log().toFile()));
        builder.environment().put("REHEARSE_HOME", home.folder().toString());
        if (port == null) {
            builder.environment().remove("REHEARSE_JUDGE_MODEL");
        } else {
            command.add(port.toString());
            if (gpuPort != null) {
                command.add(gpuPort.toString());
            }
            // A $ would be taken for a reference to another setting.
            builder.environment()
                    .putIfAbsent(
                            "REHEARSE_SHARED_CONNECTIONS",
                            Json.text(ProviderVariables.connections(System.getenv()))
                                    .replace("$", "\\u0024"));
        }
        return builder.start();
    }

    private Home.Running awaitReady(Process platform) throws IOException {
        Instant deadline = Instant.now().plus(START_LIMIT);
        while (Files.notExists(home.address())) {
            if (Files.exists(home.failure()) || !platform.isAlive()) {
                throw new PlatformTrouble("The platform did not start. "
                        + (Files.exists(home.failure()) ? Files.readString(home.failure()) + "\n" : "") + "Its log is "
                        + home.log());
            }
            pause(deadline);
        }
        return address();
    }

    private void pause(Instant deadline) {
        if (Instant.now().isAfter(deadline)) {
            throw new PlatformTrouble("The platform was not ready within " + Durations.format(START_LIMIT)
                    + ". Its log is " + home.log());
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(30));
    }

    private BadInput unusableHome(IOException cause) {
        return new BadInput(
                "The home " + home.folder() + " cannot be used (" + cause + "). Name another in REHEARSE_HOME.");
    }
}
