package dev.rehearse.core.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's programs on this machine. */
public record InstalledPostgres(Path folder, int major) {
    public static final int OLDEST = 15;
    /** The version that the standalone brings along. */
    public static final int BUNDLED = 18;

    /** @param major the version that made the data folder, which alone may open it; null if there is none yet */
    public static Optional<InstalledPostgres> find(@Nullable Integer major) throws IOException {
        for (Path folder : folders()) {
            int version = version(folder);
            if (major == null ? version >= OLDEST : version == major) {
                return Optional.of(new InstalledPostgres(folder, version));
            }
        }
        return Optional.empty();
    }

    private static List<Path> folders() {
        String named = System.getenv("REHEARSE_POSTGRES_BIN");
        Stream<String> folders = named != null
                ? Stream.of(named)
                : Stream.concat(
                        IntStream.iterate(30, major -> major >= OLDEST, major -> major - 1)
                                .mapToObj("/usr/lib/postgresql/%d/bin"::formatted),
                        Stream.of(requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator)));
        return folders.map(Path::of)
                .filter(folder -> Stream.of("postgres", "initdb", "pg_ctl")
                        .map(folder::resolve)
                        .allMatch(Files::isExecutable))
                .toList();
    }

    private static int version(Path folder) throws IOException {
        Process process = new ProcessBuilder(folder.resolve("pg_ctl").toString(), "--version").start();
        Matcher major = Pattern.compile("\\d+")
                .matcher(new String(process.getInputStream().readAllBytes(), UTF_8));
        return major.find() ? Integer.parseInt(major.group()) : 0;
    }
}
