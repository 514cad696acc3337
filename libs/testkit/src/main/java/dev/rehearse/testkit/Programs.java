package dev.rehearse.testkit;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The programs of this machine, for tests that are skipped without one. */
public final class Programs {
    private Programs() {}

    public static Optional<Path> find(String name) {
        return Stream.of(requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** Those that sandboxes need, and those that their tests run in them. */
    public static boolean runSandboxes() {
        return Stream.of("bwrap", "git", "chromium", "curl", "npm")
                .allMatch(name -> find(name).isPresent());
    }
}
