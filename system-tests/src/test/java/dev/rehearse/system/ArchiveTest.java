package dev.rehearse.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.JsonSchema;
import dev.rehearse.testkit.MockProvider;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveTest {
    @Test
    void unpackedElsewhereItPlaysASuiteWithItsOwnPostgres(@TempDir Path folder) throws Exception {
        Shell shell = new Shell(folder)
                .with("JAVA_HOME", System.getProperty("java.home"))
                .with("REHEARSE_POSTGRES_BIN", folder.resolve("none").toString());
        Path place = Files.createDirectory(folder.resolve("my tools"));
        String archive = succeed(
                        shell, Shell.ROOT.resolve("deploy/archive/pack").toString(), folder.toString())
                .strip();
        succeed(shell, "tar", "-xzf", archive, "-C", place.toString(), "--strip-components", "1");
        String rehearse = Files.createSymbolicLink(folder.resolve("link"), Path.of("my tools/bin/rehearse"))
                .toString();
        List<Path> unpacked = below(place);

        try (MockProvider provider = Shop.provider(Duration.ZERO)) {
            Shell.Finished run = shell.with(provider)
                    .program(List.of(rehearse, "run", shell.file(".yaml", Shop.suite("openai", 10)), "--json"))
                    .finish();

            assertThat(run.status()).as(run.toString()).isEqualTo(1);
            Shop.assertRightOutcomes(run.json(), 10);
        } finally {
            try (FileChannel platform = shell.home.platformLock()) {
                await().atMost(Duration.ofMinutes(1)).until(() -> platform.tryLock() != null);
            }
        }
        assertThat(shell.home.folder()).isDirectoryContaining("glob:**/postgres-[0-9]*");
        assertThat(below(place))
                .as("no data is written there, so it may be read-only or replaced")
                .filteredOn(file -> !file.endsWith("classes.jsa"))
                .isEqualTo(unpacked);
        assertThat(place.resolve("LICENSE")).hasSameTextualContentAs(Shell.ROOT.resolve("LICENSE"));

        succeed(shell, rehearse, "init", "starter");
        assertThat(folder.resolve("starter/suite.yaml"))
                .content()
                .startsWith("# yaml-language-server: $schema=./rehearse.schema.json\n");
        assertThat(folder.resolve("starter/rehearse.schema.json"))
                .hasSameTextualContentAs(place.resolve("rehearse.schema.json"));
        assertThat(JsonSchema.checked(Json.parse(Files.readString(place.resolve("rehearse.schema.json")))
                                .orElseThrow())
                        .misfit(Json.object().put("trails", 3)))
                .isPresent();
    }

    private static String succeed(Shell shell, String... command) throws IOException, InterruptedException {
        Shell.Finished finished = shell.program(List.of(command)).finish();
        assertThat(finished.status()).as(finished.toString()).isZero();
        return finished.out();
    }

    private static List<Path> below(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.sorted().toList();
        }
    }
}
