package dev.rehearse.simulation.team;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Teamwork;
import dev.rehearse.core.run.Usage;
import dev.rehearse.core.suite.Agent;
import dev.rehearse.core.suite.Limits;
import dev.rehearse.core.suite.TeamMember;
import dev.rehearse.models.ChatRequest;
import dev.rehearse.simulation.agent.Seat;
import dev.rehearse.simulation.scene.Breaker;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.scene.Scene;
import dev.rehearse.simulation.world.BrokenMock;
import dev.rehearse.simulation.world.ToolAnswer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A member's own history, tools and ceilings. The scene gets its steps, and its words only if it leads. */
final class MemberSeat implements Seat {
    final TeamMember member;

    private final Agent.Team team;
    private final boolean leads;
    private final Scene scene;
    private final Switchboard switchboard;
    private final Limits limits;
    private final Breaker breaker;
    private final List<JsonNode> history = new ArrayList<>();
    private final List<Integer> steps = new ArrayList<>();

    MemberSeat(Agent.Team team, TeamMember member, Scene scene, Switchboard switchboard) {
        this.team = team;
        this.member = member;
        this.leads = team.lead().equals(member);
        this.scene = scene;
        this.switchboard = switchboard;
        this.limits = member.limits().within(scene.suite.limits());
        this.breaker = new Breaker(limits, member);
    }

    void hear(String text) {
        history.add(Messages.of(Messages.USER, text));
    }

    String lastWords() {
        return Messages.text(history.getLast());
    }

    Teamwork.Member account() {
        return new Teamwork.Member(
                member.name(),
                member.model().toString(),
                requireNonNullElse(breaker.usage(), Usage.NONE),
                List.copyOf(steps));
    }

    @Override
    public String prompt() {
        return scene.briefed((team.instructionsOf(member) + "\n\n" + Briefing.of(team, member)).strip());
    }

    @Override
    public List<ChatRequest.ToolOffer> offers() {
        return Stream.concat(
                        scene.offers().stream().filter(offer -> mayCall(offer.name())),
                        member.talksTo().isEmpty() ? Stream.empty() : Stream.of(Briefing.messageTool(member)))
                .toList();
    }

    @Override
    public List<JsonNode> history() {
        return history;
    }

    @Override
    public void record(JsonNode message) {
        history.add(message);
        if (!Messages.isFrom(Messages.ASSISTANT, message)
                || (leads && talkIn(message).isEmpty())) {
            scene.messages.add(message);
            return;
        }
        String said = leads ? Messages.text(message) : "";
        ObjectNode shown = Messages.of(Messages.ASSISTANT, said);
        Messages.toolCalls(message)
                .valueStream()
                .filter(call -> !isTalk(call))
                .forEach(call -> shown.withArrayProperty("tool_calls").add(call));
        if (!said.isBlank() || shown.has("tool_calls")) {
            scene.messages.add(said.isBlank() ? shown.putNull("content") : shown);
        }
    }

    @Override
    public void spend(Usage usage) {
        breaker.spend(usage);
        scene.spend(usage);
    }

    @Override
    public boolean isSuppliedExit(String tool) {
        return leads && scene.isSuppliedExit(tool);
    }

    @Override
    public ToolAnswer call(String tool, JsonNode args, int earlierInMessage)
            throws BrokenMock, Ended, InterruptedException {
        if (!mayCall(tool)) {
            return ToolAnswer.error(member.name() + " was not given the tool " + tool + "."
                    + (scene.isExit(tool) ? " Only " + team.lead().name() + " ends the run. Answer in text." : ""));
        }
        if (steps.size() >= limits.calls()) {
            return Scene.NO_CALLS_LEFT;
        }
        if (scene.isReal(tool)) {
            checkSpending();
        }
        return scene.call(tool, args, earlierInMessage, scene.calls.size());
    }

    @Override
    public void made(Call call) {
        scene.calls.add(call);
        steps.add(scene.calls.size());
        switchboard.watch(call);
    }

    @Override
    public boolean isTalk(JsonNode toolCall) {
        return Messages.toolName(toolCall).equals(TeamMember.MESSAGE);
    }

    @Override
    public boolean talk(JsonNode message) throws Ended, InterruptedException {
        for (JsonNode call : talkIn(message)) {
            checkSpending();
            checkCalls();
            String result = switchboard.send(member, Letter.ofCall(Messages.arguments(call)));
            history.add(Messages.toolResult(call.path("id").asText(), result));
        }
        return switchboard.answered();
    }

    @Override
    public void checkSpending() throws Ended, InterruptedException {
        scene.checkSpending();
        breaker.checkSpending();
    }

    @Override
    public void checkCalls() throws Ended {
        switchboard.checkForLoop();
        scene.checkCalls();
        breaker.checkCount(steps.size());
    }

    @Override
    public String blame(String reason) {
        return "the member " + member.name() + ": " + reason;
    }

    private boolean mayCall(String tool) {
        return scene.isExit(tool) ? leads : member.wasGiven(tool);
    }

    private List<JsonNode> talkIn(JsonNode message) {
        return Messages.toolCalls(message).valueStream().filter(this::isTalk).toList();
    }
}
