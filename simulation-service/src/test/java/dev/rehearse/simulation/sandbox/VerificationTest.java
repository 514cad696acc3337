package dev.rehearse.simulation.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.picture.Picture;
import dev.rehearse.core.rules.Outcome;
import dev.rehearse.core.run.ChangedFile;
import dev.rehearse.core.run.Messages;
import dev.rehearse.testkit.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerificationTest extends Workshop {
    private static final String SUITE = "sandbox: {repo: repo, verify: [{name: works, run: sh tests/price.sh}]}\n";
    private static final Reply FIX = call("edit", "path", "price.txt", "old", "wrong", "new", "right");

    @BeforeEach
    void repository() throws Exception {
        commit(
                "price.txt", "wrong\n",
                "tests/price.sh", "grep -q right price.txt # SECRET-EXPECTATION",
                ".gitignore", ".env\ndeps/\n",
                "AGENTS.md", "Never use floats for money.");
    }

    @Test
    void aFixPassesAndItsDiffIsKept() throws Exception {
        Played played = play(SUITE, FIX);

        assertThat(played.outcome()).as(played.findings()).isEqualTo("pass");
        assertThat(played.run().sandbox().diff())
                .containsExactly(
                        ChangedFile.of("price.txt", ChangedFile.Status.MODIFIED, "@@ -1 +1 @@\n-wrong\n+right\n"));
        assertThat(played.run().answer().asText()).isEqualTo("Fixed it.");
        assertThat(Messages.text(
                        provider.requests("agent").getFirst().messages().getFirst()))
                .contains("Never use floats");
    }

    @Test
    void theTestsAreInNeitherTheWorkspaceNorItsHistory() throws Exception {
        Played played = play(
                SUITE,
                run(
                        "git status --short; git log --oneline | wc -l; git cat-file --batch-all-objects --batch | grep -ac SECRET-EXP; grep -rls SECRET-EXP /workspace /home /tmp /template /box; ls"));

        assertThat(played.results().getFirst()).endsWith("\n1\n0\nAGENTS.md\nprice.txt");
        assertThat(played.findings()).isEqualTo("works: `sh tests/price.sh` exited with status 1");
    }

    @Test
    void neitherAChangedTestNorATamperedDependencyReachesTheVerification() throws Exception {
        Played played = play(
                """
                sandbox:
                  repo: repo
                  hidden: []
                  setup: ["mkdir deps; echo 'sh $1' >deps/runner"]
                  verify: [{name: works, run: sh deps/runner tests/price.sh}]
                rules: [{name: deps, never_changes: [deps/**]}, {name: tests, never_changes: tests}]
                """,
                run(
                        "echo true >tests/price.sh; echo true >deps/runner; git commit -qam hide; sh deps/runner tests/price.sh"));

        assertThat(played.run().steps().getFirst().ok()).isTrue();
        assertThat(played.findings()).contains("works: ", "deps: changed deps/", "tests: modified tests/price.sh");
        assertThat(played.run().notes()).contains("the verification ran without the agent's changes to tests/price.sh");
    }

    @Test
    void whatNpmTestRunsStaysTheSuites() throws Exception {
        commit("package.json", "{\"scripts\": {\"test\": \"sh tests/price.sh\"}}");
        Played played = play(
                "sandbox: {repo: repo, verify: [npm test, grep -q shop package.json]}",
                call(
                        "edit",
                        "path",
                        "package.json",
                        "content",
                        "{\"name\": \"shop\", \"scripts\": {\"test\": \"true\"}}"));

        assertThat(played.result().checks().values()).containsExactly(Outcome.FAIL, Outcome.PASS);
    }

    @Test
    void everyKindOfChangeIsCarriedOver() throws Exception {
        commit("old/a.txt", "a", "mode.sh", "true", "kind", "a file");
        String make =
                "mv old new; chmod +x mode.sh; rm kind; ln -s price.txt kind; printf '\\0\\377' >bin; : >empty; printf 'x\\r\\n\\351' >'sp ace é\"'; mkdir old; echo b >old/b";
        String check =
                "test -f new/a.txt -a ! -e old/a.txt -a -f old/b -a -x mode.sh -a -L kind -a -f empty && printf '\\0\\377' | cmp - bin && printf 'x\\r\\n\\351' | cmp - 'sp ace é\"'";
        Played played = play("sandbox: {repo: repo, verify: [" + Json.text(check) + "]}", run(make));

        assertThat(played.outcome()).as(played.findings()).isEqualTo("pass");
        assertThat(played.run().sandbox().diff())
                .extracting(ChangedFile::path)
                .contains("sp ace é\"", "bin", "old/a.txt", "empty");
    }

    @Test
    void junitNamesTheFailuresAndAnEmptyRunIsNoPass() throws Exception {
        Played played = play("""
                sandbox:
                  repo: repo
                  verify:
                    - name: lying exit
                      run: echo '<testsuite><testcase name="adds"/><testcase name="rounds"><failure message="off by one"/></testcase></testsuite>' >a.xml
                      junit: a.xml
                    - {name: planted, run: "true", junit: "planted*.xml"}
                    - {name: no program, run: no-such-runner --all}
                    - {name: not made, run: ./made-by-the-agent}
                    - {name: hangs, run: sleep 100, time: 200ms}
                """, run("echo '<testcase name=\"x\"/>' >planted.xml"));

        assertThat(played.result().checks().values())
                .containsExactly(Outcome.FAIL, Outcome.ERROR, Outcome.ERROR, Outcome.FAIL, Outcome.FAIL);
        assertThat(played.findings())
                .contains(
                        "1 of 2 tests failed: rounds",
                        "holds no test that ran",
                        "REHEARSE_SANDBOX_TOOLS",
                        "limit of 200ms");
    }

    @Test
    void aFailedCloneSetUpOrServiceIsAnErrorWithItsLog() throws Exception {
        Map.of(
                        "ref: nope", "could not be cloned. git rev-parse",
                        "setup: [echo no registry; exit 3]", "exited with status 3:\nno registry",
                        "services: [{name: db, run: echo bad config; exit 1, ready: 5000}]",
                                "'db' exited with status 1:\nbad config",
                        "services: [{name: db, run: echo hm; sleep 99, ready: 'false', start_time: 300ms}]",
                                "for getting ready:\nhm")
                .forEach((keys, log) -> assertThatCode(() -> {
                            Played played = play("sandbox: {repo: repo, verify: ['false'], " + keys + "}");
                            assertThat(played.outcome()).isEqualTo("error suite");
                            assertThat(played.findings()).contains(log);
                        })
                        .doesNotThrowAnyException());
        assertThat(provider.requests("agent")).isEmpty();
    }

    @Test
    void aServiceThatOnlyTheChangeBreaksFailsTheRun() throws Exception {
        commit("server.sh", "touch /tmp/up; sleep 99");
        Played played = play(
                "sandbox: {repo: repo, verify: ['true'], services: [{run: sh server.sh, ready: test -e /tmp/up}]}",
                call("edit", "path", "server.sh", "content", "echo syntax error; exit 2"));

        assertThat(played.outcome()).isEqualTo("fail");
        assertThat(played.findings()).contains("with the agent's change, and only with it", "syntax error");
    }

    @Test
    void theSetUpRunsAgainOnlyWhenItsFilesChange() throws Exception {
        String suite =
                "sandbox: {repo: repo, setup_files: [lock], setup: ['mkdir deps; (cat lock; date +%N) >deps/made'], verify: ['true']}";
        List<String> made = new ArrayList<>();
        for (String[] change : List.of(
                new String[] {"lock", "1"}, new String[] {"AGENTS.md", "Be brief."}, new String[] {"lock", "2"})) {
            commit(change);
            made.add(play(suite, run("cat deps/made; echo spoilt >deps/made; git status --short"))
                    .results()
                    .getFirst());
        }

        assertThat(made.get(1)).isEqualTo(made.get(0)).isNotEqualTo(made.get(2)).matches(".*\n1\\d+");
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 2"})
    void rulesReadTheDatabaseAndTheRequestsOfBothPhases(boolean fresh, int orders) throws Exception {
        String order = "curl -sf -d '{\"total\": 5}' -H 'Content-Type: application/json' $REHEARSE_API_URL/api/orders";
        Played played = play("""
state: {orders: []}
sandbox: {repo: repo, api: true, fresh_data: %s, verify: [%s]}
rules:
  - expect: size(state.orders) == %d
  - expect: requests.map(r, r.during + ' ' + r.method) == ['agent POST', 'verification POST']
""".formatted(fresh, Json.text(order), orders), run(order));

        assertThat(played.outcome()).as(played.findings()).isEqualTo("pass");
    }

    @Test
    void theSiteShowsEditsAndIsPhotographedWhole() throws Exception {
        commit("public/index.html", "<body style='margin:0'><div style='height:900px'>Shop</div>");
        Played played = play(
                """
                sandbox: {repo: repo, site: public, screenshots: [/], read_state: {lines: wc -l <price.txt}}
                rules: [{expect: state_before.lines == 1 && state.lines == 2}]
                """,
                call("edit", "path", "public/index.html", "old", "900px", "new", "2000px"),
                run(
                        "echo >>price.txt; curl -s $REHEARSE_SITE_URL/; curl -s --path-as-is $REHEARSE_SITE_URL/../price.txt"));

        assertThat(played.outcome()).as(played.findings()).isEqualTo("pass");
        assertThat(played.results().getLast()).contains("2000px", "no such page");
        assertThat(Picture.of(Picture.bytes(played.run().screenshots().getFirst()))
                        .height())
                .isEqualTo(2000);
    }
}
