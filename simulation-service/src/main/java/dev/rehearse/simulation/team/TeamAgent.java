package dev.rehearse.simulation.team;

import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.suite.Agent;
import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.core.suite.TeamMember;
import dev.rehearse.models.ChatModel;
import dev.rehearse.simulation.agent.ModelAgent;
import dev.rehearse.simulation.agent.Player;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.scene.Scene;

/** Several models that work as one agent. The first is given the customer's lines, and asks the others. */
public final class TeamAgent implements Player {
    @FunctionalInterface
    public interface Models {
        ChatModel open(ModelRef model) throws InterruptedException;
    }

    private final Scene scene;
    private final Switchboard switchboard;

    public TeamAgent(Agent.Team team, Models models, Scene scene) throws InterruptedException {
        this.scene = scene;
        this.switchboard = new Switchboard(scene);
        for (TeamMember member : team.members()) {
            MemberSeat seat = new MemberSeat(team, member, scene, switchboard);
            switchboard.connect(seat, new ModelAgent(seat, models.open(member.model()), member.temperature(), scene));
        }
    }

    @Override
    public boolean answer() throws Ended, InterruptedException {
        return switchboard.tellLead(Messages.text(scene.messages.getLast()));
    }

    @Override
    public void writeInto(Run.Builder run) {
        run.team(switchboard.teamwork());
    }
}
