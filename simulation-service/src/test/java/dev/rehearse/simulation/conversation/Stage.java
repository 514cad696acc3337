package dev.rehearse.simulation.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.report.Grading;
import dev.rehearse.core.report.Result;
import dev.rehearse.core.rules.Clause;
import dev.rehearse.core.rules.Rule;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.suite.Agent;
import dev.rehearse.core.suite.Library;
import dev.rehearse.core.suite.Suite;
import dev.rehearse.core.suite.SuiteBundle;
import dev.rehearse.core.suite.SuiteLoader;
import dev.rehearse.models.AllowedHosts;
import dev.rehearse.models.Backoff;
import dev.rehearse.models.ChatModel;
import dev.rehearse.models.Connection;
import dev.rehearse.models.Providers;
import dev.rehearse.simulation.agent.ModelAgent;
import dev.rehearse.simulation.agent.Player;
import dev.rehearse.simulation.scene.Scene;
import dev.rehearse.simulation.team.TeamAgent;
import dev.rehearse.simulation.world.BrokenMock;
import dev.rehearse.testkit.MockProvider;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;

/** Plays suites against a mock provider, over HTTP. */
abstract class Stage {
    static final String SHOP = """
            agent: {model: mock/agent, prompt: Be kind.}
            state: {orders: {A-1: {status: paid, amount: 49.0}}}
            tools:
              - name: get_order
                parameters: {type: object, properties: {order_id: {type: string}}, required: [order_id]}
                returns: state.orders[args.order_id]
              - name: refund
                parameters: {type: object, properties: {order_id: {type: string}}, required: [order_id]}
                fails: [{when: "state.orders[args.order_id].status != 'paid'", error: Already refunded.}]
                patch: "{'orders': {args.order_id: {'status': 'refunded'}}}"
                returns: state.orders[args.order_id].status
            """;
    static final String ORDER = "{\"order_id\": \"A-1\"}";
    static final String THREAD = """
            {"id": "t1", "messages": [{"role": "user", "content": "Where is parcel 77?"}, \
            {"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": "track", "arguments": "{\\"parcel\\": 77}"}}]}, \
            {"role": "tool", "tool_call_id": "c", "content": "{\\"at\\": \\"depot\\"}"}, \
            {"role": "assistant", "content": "An old answer, from the depot."}, {"role": "user", "content": "Thanks."}]}""";

    final MockProvider provider = new MockProvider();
    private final Providers providers =
            new Providers(new AllowedHosts(List.of("*")), new Backoff(Duration.ofMillis(1)));

    @AfterEach
    void close() {
        provider.close();
        providers.close();
    }

    Run play(String yaml) {
        SuiteBundle files = SuiteBundle.of(
                "suite.yaml", (yaml + "\nrules: [{name: hidden rule, max_steps: 1000}]").getBytes(UTF_8));
        files.files().put("threads.jsonl", THREAD.getBytes(UTF_8));
        Suite suite = new SuiteLoader(files, Library.NONE).validate();
        Scene scene = new Scene(suite, suite.cases().getFirst(), (tool, args, state) -> {
            throw new BrokenMock("no doubles here");
        });
        return new Conversation(scene, player(scene), suite.customer().model() == null ? null : model("customer"))
                .play()
                .build();
    }

    static Result graded(Run run) {
        return new Grading(run, List.of(new Rule("any", List.of(new Clause.MaxSteps(1000))))).result();
    }

    static List<String> results(Run run) {
        return run.steps().stream().map(call -> Json.plain(call.result())).toList();
    }

    private Player player(Scene scene) {
        try {
            return scene.suite.agent() instanceof Agent.Team team
                    ? new TeamAgent(team, member -> model(member.model()), scene)
                    : new ModelAgent((Agent.Model) scene.suite.agent(), model("agent"), scene);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private ChatModel model(String name) {
        return providers.model(
                "project",
                UUID.randomUUID(),
                new Connection("mock", Connection.Kind.OPENAI, provider.url(), null, 4),
                name);
    }
}
