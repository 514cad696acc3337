package dev.rehearse.simulation.sandbox;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.report.Result;
import dev.rehearse.core.rules.Finding;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.suite.Agent;
import dev.rehearse.core.suite.Checks;
import dev.rehearse.core.suite.Library;
import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.core.suite.Suite;
import dev.rehearse.core.suite.SuiteBundle;
import dev.rehearse.core.suite.SuiteLoader;
import dev.rehearse.core.text.Hashes;
import dev.rehearse.core.text.Words;
import dev.rehearse.models.AllowedHosts;
import dev.rehearse.models.Backoff;
import dev.rehearse.models.BatchingEmbedder;
import dev.rehearse.models.ChatModel;
import dev.rehearse.models.Connection;
import dev.rehearse.models.Providers;
import dev.rehearse.simulation.agent.ModelAgent;
import dev.rehearse.simulation.agent.Player;
import dev.rehearse.simulation.conversation.Conversation;
import dev.rehearse.simulation.sandbox.box.Isolation;
import dev.rehearse.simulation.sandbox.command.CommandAgent;
import dev.rehearse.simulation.sandbox.search.CodeIndexes;
import dev.rehearse.simulation.sandbox.search.Meaning;
import dev.rehearse.simulation.sandbox.template.Template;
import dev.rehearse.simulation.sandbox.template.Templates;
import dev.rehearse.simulation.sandbox.tools.BuiltInTools;
import dev.rehearse.simulation.sandbox.tools.SearchTool;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.scene.Scene;
import dev.rehearse.simulation.world.BrokenMock;
import dev.rehearse.testkit.MockProvider;
import dev.rehearse.testkit.Programs;
import dev.rehearse.testkit.Reply;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Plays suites in real sandboxes, on a repository that the test makes, against a mock provider. */
public abstract class Workshop {
    protected final MockProvider provider = new MockProvider();
    private final Providers providers =
            new Providers(new AllowedHosts(List.of("*")), new Backoff(Duration.ofMillis(1)));
    private final UUID project = UUID.randomUUID();
    protected Isolation isolation = new Isolation(List.of(), List.of());

    @TempDir
    protected Path folder;

    /** The run, and its result by the suite's rules. */
    public record Played(Run run, Result result) {
        public List<String> results() {
            return run.steps().stream()
                    .map(call -> call.result() == null ? "" : Json.plain(call.result()))
                    .toList();
        }

        public String findings() {
            return result.findings().stream().map(Finding::summary).collect(joining("\n"));
        }

        public String outcome() {
            return Words.name(result.outcome()) + (result.fault() == null ? "" : " " + Words.name(result.fault()));
        }
    }

    @BeforeAll
    static void needSandboxes() {
        Assumptions.assumeTrue(Programs.runSandboxes(), "This machine lacks a program that sandbox tests need");
    }

    @AfterEach
    void stop() {
        provider.close();
        providers.close();
    }

    /** Commits these files to the repository "repo". */
    protected void commit(String... pathsAndTexts) throws Exception {
        for (int index = 0; index < pathsAndTexts.length; index += 2) {
            Path file = folder.resolve("repo").resolve(pathsAndTexts[index]);
            Files.createDirectories(file.getParent());
            Files.writeString(file, pathsAndTexts[index + 1]);
        }
        assertThat(new ProcessBuilder(
                                "sh",
                                "-c",
                                "git init -q && git add -A && git -c user.name=t -c user.email=t@localhost commit -qm change")
                        .directory(folder.resolve("repo").toFile())
                        .start()
                        .waitFor())
                .isZero();
    }

    protected static Reply call(String tool, Object... namesAndValues) {
        Map<Object, Object> args = new LinkedHashMap<>();
        for (int index = 0; index < namesAndValues.length; index += 2) {
            args.put(namesAndValues[index], namesAndValues[index + 1]);
        }
        return Reply.calls(tool, Json.text(args));
    }

    protected static Reply run(String command) {
        return call("run", "command", command);
    }

    /** The model "agent" makes these calls, and then says that it is done. */
    protected Played play(String yaml, Reply... calls) throws Exception {
        provider.model(
                "agent",
                Stream.concat(Stream.of(calls), Stream.of(call("done", "summary", "Fixed it.")))
                        .toArray(Reply[]::new));
        return played("agent: {model: mock/agent}\ncases: [{name: bug, goal: Fix it.}]\n" + yaml);
    }

    /** Plays the first case of a whole suite. */
    protected Played played(String yaml) throws Exception {
        SuiteBundle bundle = SuiteBundle.collect(Files.writeString(folder.resolve("suite.yaml"), yaml));
        Suite suite = Json.read(Json.bytes(new SuiteLoader(bundle, Library.NONE).validate()), Suite.class);
        Scene scene = new Scene(suite, suite.cases().getFirst(), (tool, args, state) -> {
            throw new BrokenMock("no doubles here");
        });
        byte[] packed = bundle.files().values().stream()
                .filter(content ->
                        Hashes.sha256(content).equals(suite.sandbox().repo().blob()))
                .findFirst()
                .orElseThrow();
        Templates templates = new Templates(isolation, folder.resolve("templates"), false);
        try (SandboxRun sandbox = new SandboxRun(
                isolation,
                () -> templates.prepare(project, UUID.randomUUID(), suite.sandbox(), () -> packed),
                scene,
                (premises, template) -> hire(scene, premises, template))) {
            Run run = new Conversation(scene, sandbox, null).play().build();
            return new Played(run, Checks.of(suite, 1).grade(Json.read(Json.bytes(run), Run.class)));
        }
    }

    protected Player hire(Scene scene, Premises premises, Template template) throws Ended, InterruptedException {
        if (scene.suite.agent() instanceof Agent.Command command) {
            return new CommandAgent(command, scene, premises, this::model);
        }
        ModelRef embeddings = scene.suite.sandbox().embeddings();
        Meaning meaning = embeddings == null
                ? null
                : new Meaning(
                        "test",
                        new BatchingEmbedder(
                                "mock", providers.embeddings(UUID.randomUUID(), connection(), embeddings.model())));
        scene.equip(new BuiltInTools(
                scene, premises, new SearchTool(scene, premises, template, new CodeIndexes(), meaning)));
        Agent.Model agent = (Agent.Model) scene.suite.agent();
        return new ModelAgent(agent, model(agent.model()), scene);
    }

    protected ChatModel model(ModelRef model) {
        return providers.model("project", UUID.randomUUID(), connection(), model.model());
    }

    private Connection connection() {
        return new Connection("mock", Connection.Kind.OPENAI, provider.url(), "sk-real-secret", 4);
    }
}
