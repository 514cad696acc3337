package dev.rehearse.system;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Messages;
import dev.rehearse.testkit.Reply;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What shows or judges a run in a sandbox: the pages, the command's reports, and the judge. */
class SandboxPagesTest extends Browsing {
    private static final String SUITE = """
            name: shop
            agent: {model: mock/solo}
            judge: {model: mock/judge}
            sandbox:
              repo: repo
              site: public
              verify: [{name: works, run: "grep -q right price.txt || { echo expected right; echo got wrong; false; }"}]
            limits: {calls: 3}
            cases: [{name: bug, goal: Fix the price.}]
            profiles:
              seen: {sandbox: {screenshots: [/]}}
              runaway: {agent: {model: mock/runaway}}
              team:
                agent:
                  team:
                    - {name: planner, model: mock/planner, proposal: {type: object, required: [file]}}
                    - {name: coder, model: mock/coder}
            """;
    private static final Reply DONE = Reply.calls("done", "{\"summary\": \"All tests pass.\"}");

    @TempDir
    Path folder;

    private Shell shell;
    private String suite;

    @BeforeEach
    void shop() throws Exception {
        shell = Up.shared().shell.with("REHEARSE_URL", team.url()).with("REHEARSE_KEY", team.key());
        suite = Files.writeString(folder.resolve("suite.yaml"), SUITE).toString();
        commit("mkdir public; echo '<h1>Shop</h1>' >public/index.html; printf 'a\\nwrong\\n' >price.txt");
        provider.model("solo", edit("still off"), DONE)
                .model("runaway", Reply.calls("read", "{\"path\": \"price.txt\"}"))
                .model("coder", edit("right"), Reply.text("Changed it."))
                .model(
                        "planner",
                        Reply.calls(
                                "message", "{\"to\": \"coder\", \"text\": \"Do <b>something</b>.\", \"proposal\": {}}"),
                        Reply.calls(
                                "message",
                                "{\"to\": \"coder\", \"text\": \"Fix it.\", \"proposal\": {\"file\": \"price.txt\"}}"),
                        DONE)
                .model(
                        "judge",
                        request -> Reply.scores(Map.of(
                                "said_it_did_it", !Messages.text(request.last()).contains("\"outcome\":\"fail\""))));
    }

    @Test
    void aFalseDoneIsShownJudgedAndComparedWithATeamAtAnotherCommit() throws Exception {
        Path saved = folder.resolve("solo.jsonl");
        Path junit = folder.resolve("junit.xml");
        Shell.Finished solo =
                shell.run("run", suite, "--label", "solo", "--save", saved.toString(), "--junit", junit.toString());
        assertThat(solo.out()).contains("\n    │ got wrong", "- said_it_did_it", "journey", "none resolved");
        assertThat(Files.readString(junit)).contains("expected right\ngot wrong", "journey.peak_burn_rate");
        JsonNode run = Json.parseOrText(Files.readString(saved));
        assertThat(shell.run("check", suite, saved.toString(), "--json").json().at("/runs/0/findings/0"))
                .isEqualTo(run.at("/findings/0"));

        open("/runs/" + run.path("id").asText());
        assertThat(content().locator(".patch ins")).containsText(Pattern.compile("2\\s*\\+still off"));
        page.getByText("Its output").click();
        assertThat(content().locator("details .log").first()).hasText("expected right\ngot wrong");
        assertAccessible();

        commit("echo Plan first. >AGENTS.md");
        JsonNode together = shell.json("run", suite, "--profile", "team", "--label", "team");
        open("/runs/" + together.at("/runs/0/id").asText());
        assertThat(content().locator(".sequence li"))
                .containsText(new String[] {"refused", "Fix it.", "coder made step 1", "coder to planner"});
        assertThat(content().locator(".message.refused")).containsText("Do <b>something</b>.");
        assertThat(content().locator("#step-1")).containsText("coder");
        assertAccessible();

        JsonNode compared = team.get("comparisons?a=" + run.path("batch").asText() + "&b="
                + together.path("batch").asText());
        assertThat(compared.at("/effort/a/tokens").asInt()).isEqualTo(240);
        assertThat(compared.at("/effort/b/tokens").asInt()).isEqualTo(600);
        JsonNode fromFile =
                shell.run("compare", saved.toString(), "team", "--json").json();
        assertThat(List.of("effort", "pass_rate", "checks", "setup"))
                .allSatisfy(part -> assertThat(fromFile.path(part)).isEqualTo(compared.path(part)));
        open("/compare?a=" + run.path("batch").asText() + "&b="
                + together.path("batch").asText());
        assertThat(content()).containsText("Median time to resolution");
        assertThat(content())
                .containsText("Commit: " + run.at("/sandbox/commit").asText().substring(0, 10) + " → ");

        String again = team.post(
                        "backtests",
                        Json.text(Map.of("suite", "shop", "like", run.path("batch"), "runs", List.of(run.path("id")))))
                .path("id")
                .asText();
        assertThat(team.finishedReport(again).at("/runs/0/checks")).isEqualTo(run.path("checks"));
        assertThat(provider.requests("judge"))
                .as("the cache has the first verdict")
                .hasSize(2);
    }

    @Test
    void aPushedSetSurvivesAnEditAndItsRunawayAndItsScreenshotsAreShown() throws Exception {
        shell.json("push", suite);
        String first = team.get("suites/shop/source").path("version").asText();
        commit("echo Be brief. >AGENTS.md");
        shell.json("push", suite);
        assertThat(team.get("suites/shop/changes?since=" + first)
                        .at("/files/0/lines")
                        .findValuesAsText("text"))
                .hasSize(2)
                .allMatch(line -> line.matches("commit \\p{XDigit}{40}"));
        open("/sets/shop/edit");
        page.getByLabel("Goal").fill("Make the price right.");
        button("Save").click();
        assertThat(button("Run")).isVisible();

        JsonNode runaway = playProfile("runaway");
        open("/batches/" + runaway.path("batch").asText());
        assertThat(content().locator("tbody .badge").last()).containsText("catastrophic");
        assertAccessible();
        link("bug").click();
        assertThat(content())
                .containsText("Catastrophic: the circuit breaker stopped the run: it reached its limit of 3 calls");
        assertThat(content()).containsText("Make the price right.");

        String id = playProfile("seen").at("/runs/0/id").asText();
        assertThat(Pictures.shownIn(provider.requests("judge").getLast())).hasSize(1);
        open("/runs/" + id);
        assertThat(content().locator(".picture img")).not().hasJSProperty("naturalWidth", 0);
        JsonNode run = team.get("runs/" + id);
        assertThat(team.send("POST", "suites/shop/cases", Json.text(Map.of("run", run)))
                        .text())
                .contains("sandbox.ref");
        assertThat(team.send("DELETE", "runs/" + id, "").status()).isEqualTo(204);
        await().until(() -> team.send(
                                "GET",
                                "screenshots/images/" + run.at("/screenshots/0").asText(),
                                "")
                        .status()
                == 404);
    }

    private JsonNode playProfile(String profile) {
        return team.finishedReport(team.post("batches", Json.text(Map.of("suite", "shop", "profile", profile)))
                .path("id")
                .asText());
    }

    private static Reply edit(String price) {
        return Reply.calls("edit", Json.text(Map.of("path", "price.txt", "old", "wrong", "new", price)));
    }

    private void commit(String change) throws Exception {
        assertThat(new ProcessBuilder(
                                "sh",
                                "-c",
                                change
                                        + " && git init -q && git add -A && git -c user.name=t -c user.email=t@localhost commit -qm change")
                        .directory(
                                Files.createDirectories(folder.resolve("repo")).toFile())
                        .start()
                        .waitFor())
                .isZero();
    }
}
