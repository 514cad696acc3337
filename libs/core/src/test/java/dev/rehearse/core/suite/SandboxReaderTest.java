package dev.rehearse.core.suite;

import static dev.rehearse.core.Fixtures.json;
import static dev.rehearse.core.Fixtures.loader;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.MergePatch;
import dev.rehearse.core.repository.Snapshot;
import dev.rehearse.core.rules.Verification;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SandboxReaderTest {
    static final String SNAPSHOT = Json.text(new Snapshot("a".repeat(40), "b".repeat(40), null, List.of()));

    private static Suite with(String patch) {
        JsonNode suite =
                json("{agent: {model: m/a}, sandbox: {repo: shop, verify: [npm test]}, cases: [{goal: Fix it.}]}");
        return loader(
                        Json.text(MergePatch.apply(suite, json("{" + patch + "}"))),
                        Snapshot.entry("shop", null),
                        SNAPSHOT)
                .validate();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sandbox: {verfy: x}                                      | Did you mean 'verify'?
            sandbox: {verify: null}                                  | nothing to check
            sandbox: {ref: other}                                    | was not uploaded
            sandbox: {repo: 'https://me:token@example.com/a.git'}    | holds a login
            sandbox: {services: [{run: db}]}                         | the port that it listens on
            sandbox: {screenshots: [/]}                              | has no site
            sandbox: {screenshots: ['http://example.com/']}          | a service's page
            sandbox: {hidden: ['*.{js,ts}']}                         | write several as a list
            sandbox: {env: {'A B': 1}}                               | cannot name a variable
            limits: {memory: 512}                                    | a size such as
            cases: [{says: Hi}]                                      | needs a goal
            cases: [{goal: x, vars: {a: 1}, verify: 'echo "{{vars.a}}"'}] | within quotes
            customer: {model: m/c}                                   | no part in a sandbox
            tools: [{name: read, result: 1}]                         | built-in tool
            rules: [{never: runn}]                                   | Did you mean 'run'?
            rules: [{never_runs: '*rm*'}]                            | not a regular expression
            rules: [{never_changes: []}]                             | is empty
            rules: [{in: src, max_files: 1}]                         | needs never_writes
            agent: {model: null, local: true}                        | runs elsewhere
            agent: {command: my-cli --yes}                           | a list of words
            agent: {command: [cli, '{{gaol}}']}                      | Did you mean 'goal'?
            agent: {command: [cli, '{{vars.x}}']}                    | does not have
            sandbox: null, agent: {command: [cli]}, cases: [{says: Hi, rules: {max_steps: 1}}] | only in a sandbox
            sandbox: null, cases: [{says: Hi, rules: {max_files: 1}}] | has no sandbox
            """)
    void aSlipIsRefusedWithItsCause(String patch, String cause) {
        assertThatThrownBy(() -> with(patch), "%s", patch)
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aCheckingScriptIsHiddenAndTheProductThatACommandNamesIsNot() {
        List<String> hidden = with("sandbox: {verify: [sh ./ci/check_all.sh, node checkout.js, grep -q x latest.py]}")
                .sandbox()
                .hidden();

        assertThat(hidden).contains("check_all.sh", "tests/").doesNotContain("checkout.js", "latest.py");
    }

    @Test
    void aValueInACommandStaysOneWord() {
        Suite suite = with("cases: [{goal: x, vars: {name: \"it's; $(rm a)\"}, verify: 'pytest -k {{vars.name}}'}]");

        assertThat(suite.cases().getFirst().rules().getFirst().verifications().map(Verification::run))
                .containsExactly("pytest -k 'it'\\''s; $(rm a)'");
    }

    @Test
    void aFolderOfARepositoryIsBundledAsCommittedAndSaysWhatIsNot(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("suite.yaml"), """
                agent: {model: m/a}
                sandbox: {repo: app, verify: [x]}
                cases: [{goal: y}]
                profiles: {old: {sandbox: {ref: HEAD~1}}, remote: {sandbox: {repo: 'file://%s'}}, gone: {sandbox: {ref: --nope}}}
                """.formatted(folder));
        String commits =
                "git init -q; mkdir app; for n in 1 2; do echo $n >app/a; git add app; git -c user.name=t -c user.email=t@localhost commit -qm $n; done; echo 3 >app/a";
        assertThat(new ProcessBuilder("sh", "-ec", commits)
                        .directory(folder.toFile())
                        .start()
                        .waitFor())
                .isZero();

        SuiteBundle bundle = SuiteBundle.collect(file);
        Function<String, Suite> load =
                profile -> new SuiteLoader(bundle, Library.NONE).load(new Selection(profile, null, null));

        Snapshot head = load.apply(null).sandbox().repo().snapshot();
        assertThat(load.apply(null).warnings())
                .singleElement()
                .asString()
                .contains("suite.yaml:2", "not committed: app/a");
        assertThat(load.apply("old").sandbox().repo().snapshot().tree())
                .isNotEqualTo(head.tree())
                .hasSize(40);
        assertThat(load.apply("remote").sandbox().repo().snapshot().commit()).isEqualTo(head.commit());
        assertThatThrownBy(bundle::whollyCloned).hasMessageContaining("cannot be cloned");
    }
}
