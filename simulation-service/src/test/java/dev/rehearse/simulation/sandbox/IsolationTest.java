package dev.rehearse.simulation.sandbox;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.rules.Outcome;
import dev.rehearse.simulation.sandbox.box.Isolation;
import dev.rehearse.testkit.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IsolationTest extends Workshop {
    private static final String SUITE = "sandbox: {repo: repo, verify: ['true']}\n";

    @BeforeEach
    void repository() throws Exception {
        commit("a.txt", "a");
    }

    @Test
    void aRunReadsNoFileOrVariableFromOutside() throws Exception {
        Path secret = Files.writeString(folder.resolve("secret.txt"), "placed-outside");
        // The build gives this JVM the variable.
        String variable = requireNonNull(System.getenv("PLACED_OUTSIDE"));
        Played played = play(
                "sandbox: {repo: repo, site: ., verify: ['true']}\n",
                call("read", "path", secret.toString()),
                run("ln -s " + secret + " link.txt; cat link.txt /proc/*/root" + secret
                        + "; curl -s $REHEARSE_SITE_URL/link.txt"),
                call("read", "path", "link.txt"),
                call("grep", "pattern", "placed", "path", folder.toString()),
                run("env; cat /proc/*/environ /proc/*/cmdline"));

        assertThat(played.results()).hasSize(5).last().asString().contains("HOME=/home/agent");
        assertThat(Json.text(played.run())).doesNotContain("placed-outside", variable, "sk-real-secret");
    }

    @Test
    void aRunWritesOnlyToItsOwnFolders() throws Exception {
        Played played = play(
                SUITE,
                run(
                        "for place in / /usr /etc /dev /home /workspace /tmp ~; do touch $place/new 2>/dev/null && echo $place; done; id -u; unshare -U true 2>/dev/null || echo no namespaces"));

        assertThat(played.results().getFirst()).endsWith("0\n/workspace\n/tmp\n/home/agent\n1000\nno namespaces");
        assertThat(play(SUITE, run("ls -A /workspace /tmp ~")).results().getFirst())
                .doesNotContain("new");
    }

    @Test
    void aRunReachesItsOwnServiceAndNoServerOutside() throws Exception {
        provider.model("outside", Reply.text("reached"));
        Played played = play(
                """
                sandbox:
                  repo: repo
                  verify: ['true']
                  services: [{run: "node -e \\"require('http').createServer((q, a) => a.end('own')).listen(3000)\\"", ready: 3000}]
                """,
                run("curl -s localhost:3000"),
                run("curl -sS -d '{\"model\": \"outside\"}' " + provider.url()),
                run("tail -n +3 /proc/net/dev | cut -d: -f1"));

        assertThat(played.results().get(0)).endsWith("own");
        assertThat(played.results().get(1)).contains("status 7");
        assertThat(played.results().get(2)).matches(".*\\s+lo");
        assertThat(provider.requests("outside")).isEmpty();
    }

    @Test
    void aRunLeavesNoProcessOrFileBehind() throws Exception {
        play(SUITE);
        List<Path> before = files();
        Played played = play(
                "sandbox: {repo: repo, verify: ['true'], services: [{run: sleep 86401, ready: 'true'}]}",
                run(
                        "echo x | tee left /tmp/left ~/left /dev/shm/left; setsid nohup sleep 86402 >/dev/null 2>&1 & sleep 86403 & echo started"));

        assertThat(played.results().getFirst()).endsWith("started");
        assertThat(ProcessHandle.allProcesses()
                        .map(process -> process.info().commandLine().orElse("")))
                .noneMatch(line -> line.matches("\\S*sleep 8640\\d"));
        assertThat(ProcessHandle.current().descendants()).isEmpty();
        assertThat(files()).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            memory: 100MB | node -e "const kept = Buffer.alloc(3e8, 1); setInterval(() => kept.length, 100)" | 100 MB of memory
            processes: 64 | for n in $(seq 70); do sleep 99 & done; wait                                     | 64 processes
            time: 1s      | sleep 99                                                                         | 1s
            """)
    void aLimitFailsTheRun(String limit, String command, String reached) throws Exception {
        Played played = play(SUITE + "limits: {" + limit + "}", run(command));

        assertThat(played.findings()).isEqualTo("limits: the run reached its limit of " + reached);
        assertThat(played.result().checks()).containsValue(Outcome.SKIPPED);
    }

    @Test
    void aCommandThatPrintsWritesOrRunsTooMuchIsStoppedAndTheRunGoesOn() throws Exception {
        Played played = play(
                SUITE + "limits: {output: 1MB, disk: 5MB, command_time: 2s}",
                run("yes"),
                run("sleep 99"),
                run("head -c 9000000 /dev/zero >/tmp/big"),
                call("read", "path", "/dev/zero"));

        assertThat(played.results().get(0))
                .contains("limit of 1 MB of output", "left out")
                .hasSizeLessThan(31_000);
        assertThat(played.results().get(1)).contains("limit of 2s");
        assertThat(played.results().get(2)).contains("No space left");
        assertThat(played.results().get(3)).contains("no such file");
        assertThat(played.outcome()).as(played.findings()).isEqualTo("pass");
    }

    @Test
    void theOperatorsToolsAreSeenAndTheWorkersFolderAmongThemIsNot() throws Exception {
        Path tools = Files.createDirectories(folder.resolve("tools/bin")).getParent();
        Files.setPosixFilePermissions(
                Files.writeString(tools.resolve("bin/greet"), "#!/bin/sh\necho hello"),
                PosixFilePermissions.fromString("rwxr-xr-x"));
        Path own = Files.writeString(Files.createDirectory(tools.resolve("own")).resolve("key"), "placed-outside");
        isolation = new Isolation(List.of(tools), List.of(own.getParent()));

        assertThat(play(SUITE, run("greet; cat " + own)).results().getFirst()).contains("hello", "No such file");
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.sorted().toList();
        }
    }
}
