package dev.rehearse.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;

/** A platform started by {@code rehearse up}. */
final class Up implements AutoCloseable {
    private static Up shared;

    final Shell shell;
    final Rest admin;
    private final Shell.Started command;

    Up(Shell shell) throws IOException {
        this.shell = shell;
        int port = Shell.freePort();
        command = shell.start("up", "--port", Integer.toString(port));
        await().atMost(Duration.ofMinutes(2))
                .until(() -> Files.size(command.out()) > 0 || !command.process().isAlive());
        assertThat(command.process().isAlive())
                .as(Files.readString(command.err()))
                .isTrue();
        admin = new Rest("http://127.0.0.1:" + port, Files.readString(shell.home.adminKey()));
        admin.awaitReady();
    }

    /** For tests that do it no harm. It stops with this JVM, and its folder goes with it. */
    static synchronized Up shared() throws IOException {
        if (shared == null) {
            Up started = new Up(new Shell(Files.createTempDirectory("rehearse-test")));
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                started.close();
                try {
                    new ProcessBuilder("rm", "-rf", started.shell.folder.toString())
                            .start()
                            .onExit()
                            .join();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }));
            shared = started;
        }
        return shared;
    }

    /** As kill -9 does, to the services' process. */
    void kill() {
        command.process().children().forEach(ProcessHandle::destroyForcibly);
        command.process().onExit().join();
    }

    @Override
    public void close() {
        command.process().destroy();
        command.process().onExit().join();
    }
}
