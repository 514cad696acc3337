package dev.rehearse.simulation;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.suite.Agent;
import dev.rehearse.core.suite.Backing;
import dev.rehearse.core.suite.Case;
import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.core.suite.Suite;
import dev.rehearse.core.suite.Tool;
import dev.rehearse.models.ChatModel;
import dev.rehearse.models.Endpoint;
import dev.rehearse.platform.catalog.Catalog;
import dev.rehearse.platform.message.Span;
import dev.rehearse.platform.outage.Outages;
import dev.rehearse.platform.work.Claim;
import dev.rehearse.platform.work.Job;
import dev.rehearse.simulation.agent.HttpAgent;
import dev.rehearse.simulation.agent.LocalAgent;
import dev.rehearse.simulation.agent.ModelAgent;
import dev.rehearse.simulation.agent.Player;
import dev.rehearse.simulation.agent.ProbeAgent;
import dev.rehearse.simulation.conversation.Conversation;
import dev.rehearse.simulation.live.ClientLine;
import dev.rehearse.simulation.live.Live;
import dev.rehearse.simulation.live.LiveRuns;
import dev.rehearse.simulation.live.Offers;
import dev.rehearse.simulation.sandbox.Premises;
import dev.rehearse.simulation.sandbox.SandboxRun;
import dev.rehearse.simulation.sandbox.Sandboxes;
import dev.rehearse.simulation.sandbox.command.CommandAgent;
import dev.rehearse.simulation.sandbox.template.Template;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.scene.Scene;
import dev.rehearse.simulation.scene.ToolDesk;
import dev.rehearse.simulation.team.TeamAgent;
import dev.rehearse.simulation.traces.LiveTraces;
import dev.rehearse.simulation.world.BrokenMock;
import dev.rehearse.simulation.world.Doubles;
import dev.rehearse.simulation.world.McpDouble;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sets a run up: its agent, its customer, its doubles, and the address at which it takes calls. */
@Singleton
class Casting {
    private final Catalog catalog;
    private final LiveRuns liveRuns;
    private final Offers offers;
    private final LiveTraces traces;

    private final Sandboxes sandboxes;

    Casting(Catalog catalog, LiveRuns liveRuns, Offers offers, LiveTraces traces, Sandboxes sandboxes) {
        this.sandboxes = sandboxes;
        this.catalog = catalog;
        this.liveRuns = liveRuns;
        this.offers = offers;
        this.traces = traces;
    }

    Run play(Claim claim, Suite suite) throws InterruptedException {
        Attempt attempt = new Attempt(claim.job(), suite);
        try {
            return claim.interruptibly(attempt.conversation()::play)
                    .id(attempt.id)
                    .trial(attempt.played.name(), suite.trialOf(claim.job().index()))
                    .build();
        } finally {
            attempt.close();
        }
    }

    /** A run in which a client takes part begins when that client has room for it. */
    private record Attended(Player agent, ClientLine client) implements Player {
        @Override
        public void begin() throws Ended, InterruptedException {
            client.awaitClient();
        }

        @Override
        public boolean answer() throws Ended, InterruptedException {
            return agent.answer();
        }

        @Override
        public void finish() throws Ended, InterruptedException {
            agent.finish();
        }
    }

    /** All that is new each time that a run is played. */
    private final class Attempt implements Doubles {
        private final Job job;
        private final Suite suite;
        private final Case played;
        private final String id;
        private final Map<String, McpDouble> servers = new HashMap<>();
        private final String token;
        private final @Nullable ClientLine client;
        private @Nullable SandboxRun sandbox;

        Attempt(Job job, Suite suite) {
            this.job = job;
            this.suite = suite;
            this.played = suite.caseOf(job.index());
            this.id = Span.runId(job.batch(), job.index()).toString();
            this.token = suite.client() != null || suite.agent() instanceof Agent.Http ? liveRuns.newToken() : "";
            this.client = suite.client() == null
                    ? null
                    : offers.line(new Offers.Offer(
                            job.project(), job.batch(), token, id, played.name(), suite.trialOf(job.index())));
        }

        Conversation conversation() throws InterruptedException {
            for (Tool tool : suite.tools()) {
                if (tool.backedBy() instanceof Backing.Mcp server && !servers.containsKey(server.connection())) {
                    servers.put(
                            server.connection(),
                            new McpDouble(
                                    endpoint(server.connection()),
                                    UUID.randomUUID().toString(),
                                    played.vars()));
                }
            }
            Scene scene = new Scene(suite, played, this);
            Live live = token.isEmpty() ? null : liveRuns.open(token, new ToolDesk(scene), client);
            if (suite.sandbox() != null) {
                sandbox = sandboxes.run(job, scene, (premises, template) -> inSandbox(scene, premises, template));
                return new Conversation(scene, sandbox, null);
            }
            Player agent = player(scene, live);
            return new Conversation(
                    scene,
                    client == null ? agent : new Attended(agent, client),
                    suite.customer().model() == null
                            ? null
                            : model(suite.customer().model()));
        }

        private Player inSandbox(Scene scene, Premises premises, Template template) throws Ended, InterruptedException {
            if (suite.agentOf(played) instanceof Agent.Command command) {
                return new CommandAgent(command, scene, premises, this::model);
            }
            scene.equip(sandboxes.tools(job, scene, premises, template));
            return player(scene, null);
        }

        private Player player(Scene scene, @Nullable Live live) throws InterruptedException {
            return switch (suite.agentOf(played)) {
                case Agent.Model model -> new ModelAgent(model, model(model.model()), scene);
                case Agent.Team team -> new TeamAgent(team, this::model, scene);
                case Agent.Http deployed ->
                    new HttpAgent(
                            deployed.http(),
                            endpoint(deployed.http().connection()),
                            scene,
                            id,
                            requireNonNull(live),
                            traces.begin(job.project()));
                case Agent.Local local ->
                    new LocalAgent(
                            local,
                            scene,
                            requireNonNull(client),
                            requireNonNull(live).desk());
                case Agent.Probe probe -> new ProbeAgent(probe, scene);
                case Agent.Command unused -> throw new IllegalStateException("A command runs only in a sandbox");
            };
        }

        @Override
        public Answer call(Tool tool, JsonNode args, JsonNode state) throws BrokenMock, InterruptedException {
            return switch (requireNonNull(tool.backedBy())) {
                case Backing.Client unused ->
                    requireNonNull(client).callDouble(tool.name(), args, played.vars(), state);
                case Backing.Mcp server ->
                    new Answer(requireNonNull(servers.get(server.connection())).call(server.tool(), args), state);
            };
        }

        void close() throws InterruptedException {
            if (sandbox != null) {
                sandbox.close();
            }
            if (client != null) {
                client.close();
            }
            liveRuns.close(token);
            for (McpDouble server : servers.values()) {
                server.close();
            }
        }

        private ChatModel model(ModelRef model) throws InterruptedException {
            Supplier<ChatModel> open = () -> catalog.model(job.project(), job.batch(), model);
            // A sandbox's agent is made while its run can be interrupted.
            return sandbox == null ? Outages.outlast(open) : Outages.outlastAside(open);
        }

        private Endpoint endpoint(String connection) throws InterruptedException {
            return Outages.outlast(() -> catalog.endpoint(job.project(), job.batch(), connection));
        }
    }
}
