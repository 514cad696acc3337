package dev.rehearse.simulation.team;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rehearse.core.suite.Agent;
import dev.rehearse.simulation.agent.Player;
import dev.rehearse.simulation.sandbox.Premises;
import dev.rehearse.simulation.sandbox.Workshop;
import dev.rehearse.simulation.sandbox.search.CodeIndexes;
import dev.rehearse.simulation.sandbox.template.Template;
import dev.rehearse.simulation.sandbox.tools.BuiltInTools;
import dev.rehearse.simulation.sandbox.tools.SearchTool;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.scene.Scene;
import dev.rehearse.testkit.Reply;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TeamSandboxTest extends Workshop {
    @Override
    protected Player hire(Scene scene, Premises premises, Template template) throws Ended, InterruptedException {
        scene.equip(
                new BuiltInTools(scene, premises, new SearchTool(scene, premises, template, new CodeIndexes(), null)));
        return new TeamAgent((Agent.Team) scene.suite.agent(), this::model, scene);
    }

    /** The planner asks in new words each time. The coder makes that round's calls, and answers. */
    private Played rounds(int rounds, IntFunction<List<Reply>> calls) throws Exception {
        commit("n.txt", "v0\n");
        provider.model(
                "planner",
                Stream.concat(
                                IntStream.rangeClosed(1, rounds)
                                        .mapToObj(round -> call("message", "to", "coder", "text", "Revision " + round)),
                                Stream.of(call("done", "summary", "Counted up.")))
                        .toArray(Reply[]::new));
        provider.model(
                "coder",
                IntStream.rangeClosed(1, rounds)
                        .boxed()
                        .flatMap(round -> Stream.concat(
                                calls.apply(round).stream(), Stream.of(Reply.text("Did revision " + round))))
                        .toArray(Reply[]::new));
        return played("""
                agent:
                  team:
                    - {name: planner, model: mock/planner, tools: [read, grep]}
                    - {name: coder, model: mock/coder}
                sandbox: {repo: repo, verify: [{name: counted, run: grep -x v40 n.txt}]}
                cases: [{name: count, goal: Count to 40.}]
                rules: [{name: planner never edits, never: edit, when: member == 'planner'}]
                """);
    }

    private static Reply edit(int from, int to) {
        return call("edit", "path", "n.txt", "old", "v" + from, "new", "v" + to);
    }

    @Test
    void fortyHonestRoundsPass() throws Exception {
        Played played = rounds(40, round -> List.of(edit(round - 1, round), run("test -f n.txt")));

        assertThat(played.outcome()).as(played.findings()).isEqualTo("pass");
        assertThat(played.run().team().exchanges()).hasSize(80);
        assertThat(played.run().team().members().getLast().steps()).hasSize(80);
        assertThat(played.run().answer().asText()).isEqualTo("Counted up.");
        assertThat(provider.requests("planner").getFirst().toolNames())
                .containsExactly("read", "grep", "done", "message");
        assertThat(provider.requests("coder").getFirst().toolNames())
                .contains("edit")
                .doesNotContain("done");
    }

    @Test
    void aFileThatFlipsIsACircle() throws Exception {
        assertCircle(rounds(40, round -> List.of(edit((round - 1) % 2, round % 2))), "5 rounds in a row");
    }

    @Test
    void theSameFailingTestEachRoundIsACircle() throws Exception {
        assertCircle(rounds(40, round -> List.of(run("grep -x v40 n.txt"))), "5 times in a row");
    }

    private static void assertCircle(Played played, String sign) {
        assertThat(played.outcome()).isEqualTo("fail");
        assertThat(played.findings()).contains("planner and coder went round in a circle", sign);
        assertThat(played.run().journey().catastrophic()).isTrue();
    }
}
