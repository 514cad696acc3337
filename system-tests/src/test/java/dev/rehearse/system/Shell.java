package dev.rehearse.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.local.Home;
import dev.rehearse.testkit.MockProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs the packaged command as a user would, in a folder and with a home of its own. */
final class Shell {
    static final Path ROOT = Path.of(System.getProperty("rehearse.root"));
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private static final Path CLI = ROOT.resolve("clients/cli/target/rehearse-cli.jar");
    private static Path classArchive;

    record Finished(int status, String out, String err) {
        JsonNode json() {
            return Json.parse(out).orElseThrow(() -> new AssertionError("No JSON on standard output: " + this));
        }
    }

    record Started(Process process, Path out, Path err) {
        Finished finish() throws IOException, InterruptedException {
            if (!process.waitFor(4, TimeUnit.MINUTES)) {
                process.destroyForcibly();
                throw new AssertionError("The command hung: " + Files.readString(err));
            }
            return new Finished(process.exitValue(), Files.readString(out), Files.readString(err));
        }
    }

    final Path folder;
    final Home home;
    private final Map<String, String> variables;

    Shell(Path folder) {
        this(
                folder,
                Map.of(
                        "PATH",
                        System.getenv("PATH"),
                        "REHEARSE_HOME",
                        folder.resolve("home").toString()));
    }

    private Shell(Path folder, Map<String, String> variables) {
        this.folder = folder;
        this.home = new Home(folder.resolve("home"));
        this.variables = variables;
    }

    Shell with(String name, String value) {
        Map<String, String> more = new HashMap<>(variables);
        more.put(name, value);
        return new Shell(folder, more);
    }

    /** With the provider as the connection "openai". */
    Shell with(MockProvider provider) {
        return with("OPENAI_BASE_URL", provider.url()).with("OPENAI_API_KEY", "sk-test-secret");
    }

    /** Writes a file under a name that no other test uses, and returns that name. */
    String file(String suffix, String content) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "input", suffix), content)
                .getFileName()
                .toString();
    }

    Started start(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "-XX:+UseSerialGC",
                "-Xlog:disable",
                "-XX:SharedArchiveFile=" + classArchive(),
                "-Dcli.standalone=" + ROOT.resolve("deploy/standalone/target/quarkus-app/quarkus-run.jar"),
                "-jar",
                CLI.toString()));
        command.addAll(List.of(arguments));
        return java(command);
    }

    /** As the launcher makes one. The tests run hundreds of commands. */
    private static synchronized Path classArchive() throws IOException {

        if (classArchive == null) {
            classArchive = CLI.resolveSibling("test-classes.jsa");
            new Shell(Files.createDirectories(CLI.resolveSibling("warm-up")))
                    .with("REHEARSE_KEY", "none")
                    .java(List.of(
                            "-XX:+UseSerialGC",
                            "-XX:ArchiveClassesAtExit=" + classArchive,
                            "-cp",
                            CLI.toString(),
                            "dev.rehearse.cli.ClassWarmup"))
                    .process()
                    .onExit()
                    .join();
        }
        return classArchive;
    }

    Started java(List<String> arguments) throws IOException {
        return program(Stream.concat(Stream.of(JAVA, "-XX:TieredStopAtLevel=1"), arguments.stream())
                .toList());
    }

    Started program(List<String> command) throws IOException {
        Path out = Files.createTempFile(folder, "out", ".txt");
        Path err = Files.createTempFile(folder, "err", ".txt");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().clear();
        builder.environment().putAll(variables);
        return new Started(builder.start(), out, err);
    }

    Finished run(String... arguments) throws IOException, InterruptedException {
        return start(arguments).finish();
    }

    /** Runs a command that must succeed, and returns its JSON. */
    JsonNode json(String... arguments) throws IOException, InterruptedException {
        Finished finished =
                run(Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray(String[]::new));
        assertThat(finished.status()).as(finished.toString()).isZero();
        return finished.json();
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
