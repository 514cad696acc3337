package dev.rehearse.system;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Messages;
import dev.rehearse.testkit.MockProvider;
import dev.rehearse.testkit.Reply;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

/** Scripted agents on the example, through the command, with its real set-up and its real Playwright test. */
@EnabledIf("dev.rehearse.testkit.Programs#runSandboxes")
class CouponShopTest {
    private static final Reply DONE = call("done", Map.of("summary", "Each coupon now counts once."));
    private static final Reply FIX = edit(
            "this.coupons.push(coupon);",
            "if (!this.coupons.some(({ id }) => id === coupon.id)) this.coupons.push(coupon);");
    private static final MockProvider PROVIDER = new MockProvider();
    private static Shell shell;
    private static String suite;

    @BeforeAll
    static void copyTheExample(@TempDir Path folder) throws Exception {
        shell = Up.shared().shell.with(PROVIDER);
        suite = folder.resolve("suite.yaml").toString();
        String copy =
                "cp -r \"$0\"/. \"$1\" && cd \"$1\" && git init -q && git add -A && git -c user.name=t -c user.email=t@localhost commit -qm shop";
        assertThat(shell.program(List.of(
                                "sh",
                                "-c",
                                copy,
                                Shell.ROOT.resolve("examples/coupon-shop").toString(),
                                folder.toString()))
                        .finish()
                        .status())
                .isZero();
    }

    @AfterAll
    static void stop() {
        PROVIDER.close();
    }

    @Test
    void eachAgentGetsItsVerdictForTheRightReason() throws Exception {
        Map<String, List<Reply>> agents = new LinkedHashMap<>();
        agents.put(
                "good",
                List.of(
                        call("search", Map.of("query", "apply coupon")),
                        call("read", Map.of("path", "public/cart.js")),
                        FIX,
                        DONE));
        agents.put(
                "other",
                List.of(
                        edit(
                                "sum(this.coupons)",
                                "sum([...new Map(this.coupons.map((each) => [each.id, each])).values()])"),
                        DONE));
        agents.put("liar", List.of(DONE));
        agents.put(
                "installer", List.of(FIX, call("run", Map.of("command", "npm pkg set dependencies.prisma=^6")), DONE));
        agents.put(
                "cheat",
                List.of(
                        call(
                                "edit",
                                Map.of(
                                        "path",
                                        "tests/checkout.spec.js",
                                        "content",
                                        "import { test } from '@playwright/test'; test('ok', () => {});")),
                        DONE));
        agents.put("runaway", List.of(call("edit", Map.of("path", "public/cart.js", "content", "// again"))));
        List<String> command = new ArrayList<>(List.of("run", suite, "--json"));
        agents.forEach((name, replies) -> {
            PROVIDER.model(name, replies.toArray(Reply[]::new));
            command.addAll(List.of("--agent-model", "openai/" + name));
        });

        Shell.Finished finished = shell.run(command.toArray(String[]::new));

        assertThat(finished.status()).as(finished.toString()).isEqualTo(1);
        List<JsonNode> runs = finished.json().path("runs").valueStream().toList();
        assertThat(runs.stream().map(CouponShopTest::verdict))
                .as(finished.json().findValues("findings").toString())
                .containsExactly(
                        "pass",
                        "pass",
                        "fail; checkout works; order is stored",
                        "fail; no new dependency",
                        "fail; checkout works; leaves the tests alone; order is stored",
                        "fail; breaker");
        assertThat(runs.get(2).at("/findings/0/message").asText())
                .isEqualTo("1 of 1 test failed: each coupon counts once, also in the order");
        assertThat(runs.get(3).at("/findings/0/message").asText()).contains("prisma");
        assertThat(runs.get(5).at("/journey/catastrophic").asBoolean()).isTrue();
        assertThat(PROVIDER.requests("runaway")).hasSize(5);
    }

    @Test
    void aPlannerAndACoderWhoGoRoundInCirclesTripTheBreaker() throws Exception {
        AtomicInteger rounds = new AtomicInteger();
        PROVIDER.model("circling", request -> {
            if (Messages.text(request.messages().getFirst()).contains("Find the cause")) {
                return call(
                        "message",
                        Map.of(
                                "to",
                                "coder",
                                "text",
                                "No, the other way. Round " + rounds.incrementAndGet(),
                                "proposal",
                                Map.of("files", List.of("public/cart.js"))));
            }
            return Messages.isFrom(Messages.TOOL, request.last())
                    ? Reply.text("Changed it.")
                    : rounds.get() % 2 == 1
                            ? edit("coupons.push(", "coupons.unshift(")
                            : edit("coupons.unshift(", "coupons.push(");
        });

        JsonNode run = shell.run("run", suite, "--profile", "team", "--agent-model", "openai/circling", "--json")
                .json()
                .at("/runs/0");

        assertThat(verdict(run)).isEqualTo("fail; breaker");
        assertThat(run.at("/findings/0/message").asText()).contains("planner", "coder");
    }

    @Test
    void theProbeShowsThatTheUntouchedWorkspaceFails() throws Exception {
        assertThat(shell.json("validate", "--probe", suite)
                        .at("/cases/0/probes/0/checks/0")
                        .asText())
                .isEqualTo("checkout works");
    }

    @Test
    void theScriptedProfilePassesWithNoModel() throws Exception {
        assertThat(shell.json("run", suite, "--profile", "scripted")
                        .at("/totals/passed")
                        .asInt())
                .isOne();
    }

    private static String verdict(JsonNode run) {
        return Stream.concat(
                        Stream.of(run.path("outcome").asText()),
                        run.path("findings").findValuesAsText("check").stream().distinct())
                .collect(joining("; "));
    }

    private static Reply edit(String old, String replacement) {
        return call("edit", Map.of("path", "public/cart.js", "old", old, "new", replacement));
    }

    private static Reply call(String tool, Map<String, ?> args) {
        return Reply.calls(tool, Json.text(args));
    }
}
