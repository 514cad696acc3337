package dev.rehearse.cli.platform;

import dev.rehearse.core.local.Home;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The Java command that runs the standalone. */
final class PlatformJvm {
    private PlatformJvm() {}

    /** @param lasting whether it is meant to outlive one command */
    static List<String> command(Home home, boolean lasting) {
        Path jar = Path.of(System.getProperty("cli.standalone"));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseParallelGC",
                "-XX:+ExitOnOutOfMemoryError",
                "--enable-native-access=ALL-UNNAMED",
                // Java writes the archive as it first stops, and again whenever it is outdated or damaged.
                "-XX:+AutoCreateSharedArchive",
                "-XX:+VerifySharedSpaces",
                "-XX:SharedArchiveFile=" + classArchive(jar, home),
                "-Xlog:disable"));
        if (!lasting || Runtime.getRuntime().availableProcessors() <= 2) {
            // The optimising compiler would take a core for the first minute, and pays that back only after many
            // batches.
            command.add("-XX:TieredStopAtLevel=1");
        }
        Stream.ofNullable(Target.variable("REHEARSE_JAVA_OPTS"))
                .forEach(options -> command.addAll(List.of(options.split("\\s+"))));
        command.addAll(List.of("-jar", jar.toString()));
        return command;
    }

    /** Beside the jar, all homes share it. */
    private static Path classArchive(Path jar, Home home) {
        Path shared = jar.resolveSibling("");
        return (Files.isWritable(shared) ? shared : home.folder()).resolve("classes.jsa");
    }
}
