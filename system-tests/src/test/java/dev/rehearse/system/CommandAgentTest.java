package dev.rehearse.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Messages;
import dev.rehearse.testkit.MockProvider;
import dev.rehearse.testkit.Reply;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

/** Coding CLIs are played by a small script, whose first argument names its habit. */
@EnabledIf("dev.rehearse.testkit.Programs#runSandboxes")
class CommandAgentTest {
    private static final String CLI = """
            import { execSync } from 'node:child_process';
            import { writeFileSync } from 'node:fs';
            const [habit, goal] = process.argv.slice(2);
            const tools = [{ type: 'function', function: { name: 'bash' } }];
            const post = (url, body) => fetch(url, { method: 'POST', body: JSON.stringify({ model: habit, ...body }) });
            const chat = body => post(process.env.OPENAI_BASE_URL + '/chat/completions', { tools, ...body });
            const shell = ({ command }) => execSync(command, { encoding: 'utf8' });
            const messages = [{ role: 'user', content: goal }];
            if (habit === 'offline' || habit === 'stumbles') {
              writeFileSync('value', 'fixed');
              console.log('Fixed it alone.');
              process.exit(habit === 'offline' ? 0 : 4);
            }
            if (habit === 'crashes') throw new Error('no settings file');
            while (habit === 'hangs') await new Promise(wake => setTimeout(wake, 1000));
            while (habit === 'nags') await chat({ messages });
            while (habit === 'chatters') await chat({ messages: [{ role: 'user', content: String(Math.random()) }] });
            while (habit.startsWith('streams')) {
              const url = process.env.ANTHROPIC_BASE_URL + '/v1/messages';
              const stream = await post(url, { messages, stream: true, tools: [{ name: 'bash', input_schema: {} }] });
              const input = (await stream.text()).match(/"partial_json": ?(".*")}}/);
              if (!input) process.exit(0);
              const args = JSON.parse(JSON.parse(input[1]));
              messages.push(
                { role: 'assistant', content: [{ type: 'tool_use', id: 'call_0', name: 'bash', input: args }] },
                { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'call_0', content: shell(args) }] });
            }
            for (;;) {
              const answer = await chat({ messages });
              if (answer.status === 400 && habit === 'compacts') {
                messages.splice(0, messages.length, { role: 'user', content: 'In short: ' + goal });
                continue;
              }
              const message = (await answer.json()).choices?.[0].message;
              if (!message?.tool_calls) break;
              messages.push(message, ...message.tool_calls.map(call =>
                ({ role: 'tool', tool_call_id: call.id, content: shell(JSON.parse(call.function.arguments)) })));
            }
            """;
    private static final String SANDBOX = """
            name: commands
            sandbox: {repo: ., verify: [{name: fixed, run: grep -q fixed value}]}
            """;
    private static final String BY_HABIT = "agent: {command: [node, cli.mjs, '{{vars.habit}}', '{{goal}}']}\n";
    private static final Reply FIX = bash("echo fixed >value; env; head -c 1 /dev/zero");
    private static final Reply DONE = Reply.text("It is fixed.");
    private static final Reply TOO_LONG = Reply.error(400, "This model's maximum context length is 8 tokens.");

    @TempDir
    Path repository;

    private final MockProvider provider = new MockProvider();
    private Shell shell;

    @BeforeEach
    void commit() throws Exception {
        shell = Up.shared()
                .shell
                .with(provider)
                .with("ANTHROPIC_BASE_URL", provider.url())
                .with("ANTHROPIC_API_KEY", "sk-test-secret");
        Files.writeString(repository.resolve("cli.mjs"), CLI);
        Files.writeString(repository.resolve("value"), "broken");
        String commit =
                "cd \"$0\" && git init -q && git add . && git -c user.name=t -c user.email=t@localhost commit -qm start";
        assertThat(shell.program(List.of("sh", "-c", commit, repository.toString()))
                        .finish()
                        .status())
                .isZero();
    }

    @AfterEach
    void stop() {
        provider.close();
    }

    private static Reply bash(String command) {
        return Reply.calls("bash", Json.text(Map.of("command", command)));
    }

    private static Reply anthropicStream(String block, String delta) {
        return Reply.raw(200, """
                data: {"type": "message_start", "message": {"usage": {"input_tokens": 100}}}

                data: {"type": "content_block_start", "index": 0, "content_block": %s}

                data: {"type": "content_block_delta", "index": 0, "delta": %s}

                data: {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 20}}

                data: {"type": "message_stop"}

                """.formatted(block, delta)).withHeader("Content-Type", "text/event-stream");
    }

    /** The saved runs, by the habit that each played. */
    private Map<String, JsonNode> play(String suite, String... habits) throws Exception {
        List<Object> cases = Stream.of(habits)
                .<Object>map(habit ->
                        Map.of("name", habit, "goal", "Fix 'it'; $(now) {{model}}", "vars", Map.of("habit", habit)))
                .toList();
        Path file =
                Files.writeString(repository.resolve("suite.yaml"), SANDBOX + suite + "\ncases: " + Json.text(cases));
        Path saved = repository.resolve("runs.jsonl");
        Shell.Finished finished = shell.run("run", file.toString(), "--save", saved.toString());
        assertThat(saved).as(finished.toString()).exists();
        return Files.readAllLines(saved).stream()
                .map(Json::parseOrText)
                .collect(Collectors.toMap(run -> run.path("case").asText(), run -> run));
    }

    private static void assertRun(JsonNode run, String outcome, String... said) {
        assertThat(run.path("outcome").asText()).as(run.toString()).isEqualTo(outcome);
        assertThat(run.toString()).contains(said).doesNotContain("sk-test-secret");
    }

    @Test
    void trafficInEitherApiIsRecordedAndMeteredAndTheKeyStaysOutside() throws Exception {
        provider.model("chats", FIX, DONE)
                .model("compacts", FIX, TOO_LONG, DONE)
                .model(
                        "streams",
                        anthropicStream(
                                "{\"type\": \"tool_use\", \"id\": \"call_0\", \"name\": \"bash\"}",
                                "{\"partial_json\": " + Json.text("{\"command\": \"echo fixed >value; env\"}") + "}"),
                        anthropicStream("{\"type\": \"text\"}", "{\"text\": \"It is fixed.\"}"));

        Map<String, JsonNode> runs = play(BY_HABIT + """
                rules:
                  - {name: one command, call: bash, exactly: 1}
                  - {name: metered, expect: "usage.input_tokens == 200 && answer == 'It is fixed.'"}
                """, "chats", "streams", "compacts");

        assertThat(runs)
                .hasSize(3)
                .allSatisfy((habit, run) -> assertRun(run, "pass", "OPENAI_API_KEY=rehearse-holds-the-key"));
        assertRun(runs.get("compacts"), "pass", "maximum context length");
        MockProvider.Received chat = provider.requests("chats").getFirst();
        assertThat(chat.headers()).containsEntry("authorization", "Bearer sk-test-secret");
        assertThat(Messages.text(chat.last())).isEqualTo("Fix 'it'; $(now) {{model}}");
        assertThat(provider.requests("streams").getFirst().headers()).containsEntry("x-api-key", "sk-test-secret");
    }

    @Test
    void theSuitesModelTakesAllTrafficInTranslationIfNeedBe() throws Exception {
        provider.model("chosen", FIX, DONE);

        JsonNode run = play("""
                agent: {model: openai/chosen, command: [node, cli.mjs, streams-other, '{{goal}}'], env: {TOLD: '{{model}} at {{model_url}}'}}
                rules: [{name: one command, call: bash, exactly: 1}]
                """, "translated").get("translated");

        assertRun(run, "pass", "were translated", "TOLD=chosen at http://127.0.0.1:");
        assertThat(provider.requests("chosen"))
                .extracting(MockProvider.Received::path)
                .containsOnly("/v1/chat/completions");
    }

    @Test
    void theBreakerStopsARunawayBeforeItGetsTheReply() throws Exception {
        Reply costly = bash("echo fixed >value");
        provider.model("circles", bash("cat value"))
                .model("nags", DONE)
                .model("chatters", DONE)
                .model(
                        "splurges",
                        Reply.raw(200, costly.body().replace("\"prompt_tokens\":100", "\"prompt_tokens\":9000")));

        Map<String, JsonNode> runs = play(
                BY_HABIT + "limits: {calls: 8, repeats: 3, tokens: 5000}", "circles", "nags", "chatters", "splurges");

        assertRun(runs.get("circles"), "fail", "3 times in a row");
        assertRun(runs.get("nags"), "fail", "the same request 3 times");
        assertRun(runs.get("chatters"), "fail", "limit of 8 model requests");
        assertRun(runs.get("splurges"), "fail", "limit of 5,000 tokens");
        assertThat(runs.get("splurges").at("/sandbox/diff")).isEqualTo(Json.array());
        assertThat(runs.values())
                .allMatch(run -> run.at("/journey/catastrophic").asBoolean());
        assertThat(Stream.of("circles", "nags", "chatters", "splurges")
                        .map(model -> provider.requests(model).size()))
                .containsExactly(3, 3, 8, 1);
    }

    @Test
    void aCommandThatNeverEndsIsStoppedAtItsTimeLimit() throws Exception {
        assertRun(play(BY_HABIT + "limits: {time: 1s}", "hangs").get("hangs"), "fail", "limit of 1s");
    }

    @Test
    void aPromptThatTheCommandWouldNotGetIsRefused() throws Exception {
        Path suite = Files.writeString(
                repository.resolve("suite.yaml"),
                SANDBOX + "agent: {command: [cli, '{{goal}}'], prompt: Be brief.}\ncases: [{goal: Fix it.}]");

        assertThat(shell.run("validate", suite.toString()).err()).contains("Give it {{prompt}}");
    }

    @Test
    void whatIsNotTheAgentsDoingOrCannotBeSeenIsAnError() throws Exception {
        provider.model("overflows", TOO_LONG)
                .model("filtered", Reply.completion(Messages.of("assistant", ""), "content_filter"));

        Map<String, JsonNode> runs = play(
                BY_HABIT + "rules: [{name: no deleting, never: delete}]",
                "offline",
                "crashes",
                "overflows",
                "filtered");

        assertRun(runs.get("offline"), "error", "sent no request to the run's model address", "Fixed it alone.");
        assertRun(runs.get("crashes"), "error", "called no model, changed nothing", "no settings file");
        assertRun(runs.get("overflows"), "error", "does not fit the model's context", "\"fault\":\"agent\"");
        assertRun(runs.get("filtered"), "error", "content filter", "\"fault\":\"agent\"");
    }

    @Test
    void workIsVerifiedWhateverTheExitStatusButAMissingCommandIsTheSuitesError() throws Exception {
        Map<String, JsonNode> runs =
                play("agent: {command: ['{{vars.habit}}', cli.mjs, stumbles, '{{goal}}']}", "node", "absent-cli");

        assertRun(runs.get("node"), "pass", "exited with status 4");
        assertRun(runs.get("absent-cli"), "error", "REHEARSE_SANDBOX_TOOLS", "\"fault\":\"suite\"");
    }
}
