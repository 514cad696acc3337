package dev.rehearse.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of sandboxes when their worker dies, cannot isolate them, or was not enabled. */
@EnabledIf("dev.rehearse.testkit.Programs#runSandboxes")
class SandboxWorkerTest {
    @TempDir
    Path folder;

    private Shell shell;

    @BeforeEach
    void writeSuite() throws Exception {
        shell = new Shell(folder);
        Files.writeString(folder.resolve("suite.yaml"), """
                agent: {command: [sh, -c, "touch left-behind /tmp/left-behind; setsid sleep 86411 & sleep 86412"]}
                sandbox: {repo: repo, verify: ["true"], services: [{run: sleep 86413, ready: "true"}]}
                cases: [{goal: Wait.}]
                """);
        String commit =
                "git init -q repo && git -C repo -c user.name=t -c user.email=t@localhost commit -qm empty --allow-empty";
        assertThat(shell.program(List.of("sh", "-c", commit)).finish().status()).isZero();
    }

    @Test
    void nothingOutlivesACancelledRunOrAKilledWorker() throws Exception {
        Up up = new Up(shell);
        shell.json("push", "suite.yaml");
        String batch =
                up.admin.post("batches", "{\"suite\": \"suite\"}").path("id").asText();
        await().atMost(Duration.ofMinutes(1)).until(() -> sleepers() == 3);
        up.admin.post("batches/" + batch + "/cancel", "{}");
        assertThat(up.admin.finishedReport(batch).at("/runs/0/ended").asText()).isEqualTo("cancelled");
        assertThat(sleepers()).isZero();

        up.admin.post("batches", "{\"suite\": \"suite\"}");
        await().atMost(Duration.ofMinutes(1)).until(() -> sleepers() == 3);
        up.kill();

        await().until(() -> sleepers() == 0);
        try (Stream<Path> files = Files.walk(shell.home.folder().resolve("sandboxes"))) {
            assertThat(files).noneMatch(file -> file.endsWith("left-behind"));
        }
        // The job is taken up again by a worker that was not enabled, which refuses it.
        try (Up disabled =
                new Up(shell.with("REHEARSE_SANDBOX_ENABLED", "false").with("REHEARSE_LEASE", "1s"))) {
            Shell.Finished refused = disabled.shell.run("run", "suite.yaml");
            assertThat(refused.status()).as(refused.toString()).isEqualTo(3);
            assertThat(refused.out()).contains("REHEARSE_SANDBOX_ENABLED=true");
        }
    }

    @Test
    void whereBubblewrapCannotIsolateNothingIsRun() throws Exception {
        Path denied = Files.writeString(
                Files.createDirectory(folder.resolve("bin")).resolve("bwrap"),
                "#!/bin/sh\necho 'bwrap: No permissions to create a new namespace' >&2; exit 1");
        Files.setPosixFilePermissions(denied, PosixFilePermissions.fromString("rwx------"));

        Shell.Finished refused = shell.with("PATH", denied.getParent() + ":" + System.getenv("PATH"))
                .run("run", "suite.yaml", "--json");

        assertThat(refused.status()).as(refused.toString()).isEqualTo(3);
        assertThat(refused.json().at("/runs/0/fault").asText()).isEqualTo("platform");
        assertThat(refused.json().at("/runs/0/findings/0/message").asText())
                .contains("No permissions", "apt install bubblewrap");
        await().atMost(Duration.ofMinutes(1)).until(() -> Files.notExists(shell.home.address()));
    }

    private static long sleepers() {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").matches("\\S*sleep 8641\\d"))
                .count();
    }
}
