package dev.rehearse.core.suite;

import static dev.rehearse.core.Fixtures.loader;
import static dev.rehearse.core.Fixtures.suite;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rehearse.core.json.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TeamReaderTest {
    private static final String SUITE = """
            agent:
              model: m/usual
              team:
                - {name: planner, model: n/own, prompt: {file: p.md}, tools: [get_*, end_conversation], limits: {calls: 3}}
                - {name: coder, prompt: Code., proposal: {type: object}}
            tools: [{name: get_order, result: 1}]
            rules: [{never: get_order, when: "member == 'coder' && args.member == 'gold'"}]
            cases: [{name: one, says: Hi}]
            profiles: {solo: {agent: {team: null, prompt: Do it all.}}}
            """;

    private static Suite load(String profile, Cast cast) {
        return loader(SUITE, "p.md", "Plan.").load(new Selection(profile, null, null, List.of(), cast));
    }

    @Test
    void aTeamTravelsWithItsPromptsAndConnections() {
        Suite suite = suite(SUITE, "p.md", "Plan.");

        assertThat(Json.read(Json.bytes(suite), Suite.class).agent()).isEqualTo(suite.agent());
        assertThat(suite.agentLabel()).isEqualTo("team of 2 on n/own + m/usual");
        assertThat(suite.agent().prompt()).isEqualTo("[planner]\nPlan.\n\n[coder]\nCode.");
        assertThat(suite.connections()).containsExactly("n", "m");
        assertThat(suite.width(connection -> 4)).isEqualTo(8);
        assertThat(SuiteBundle.of("suite.yaml", SUITE.getBytes(UTF_8)).references())
                .containsExactly("p.md");
    }

    @Test
    void othersCanStandIn() {
        Cast models = new Cast(List.of(ModelRef.parse("n/own"), ModelRef.parse("m/b")), false, null);

        assertThat(load(null, models).agents())
                .extracting(Agent::label)
                .containsExactly("team of 2 on n/own", "team of 2 on n/own + m/b");
        assertThat(load("solo", Cast.AS_WRITTEN).agentLabel()).isEqualTo("m/usual");
        assertThat(load(null, new Cast(List.of(), true, null)).agents())
                .hasSize(3)
                .hasOnlyElementsOfType(Agent.Probe.class);
        assertThatThrownBy(() -> loader(SUITE.replace("name: coder,", "name: coder, model: m/c,"), "p.md", "Plan.")
                        .load(new Selection(null, null, null, List.of(), models)))
                .hasMessageContaining("names a model for every member");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            name: coder        | name: planner              | 5 | two members are named 'planner'
            "- {name: coder"   | "# {"                      | 3 | from 2 to 10 members, not 1
            prompt: Code.      | talks_to: planer           | 5 | Did you mean 'planner'?
            prompt: Code.      | talks_to: coder            | 5 | not another member
            limits: {calls: 3} | talks_to: []               | 5 | no message can reach 'coder'
            prompt: Code.      | tools: get_ordr            | 5 | Did you mean 'get_order'?
            prompt: Code.      | tools: end_conversation    | 5 | Only the first member
            prompt: Code.      | prompt: {file: gone.md}    | 5 | no such file
            type: object       | type: thing                | 5 | not a valid JSON Schema
            calls: 3           | time: 3s                   | 4 | unknown key 'time'
            calls: 3           | cost: 0                    | 4 | above 0
            model: m/usual     | temperature: 1             | 5 | agent.team[1].model is missing
            model: m/usual     | local: true                | 2 | is not for a team
            name: get_order    | name: message              | 6 | speak to each other
            == 'coder'         | == 'codr'                  | 7 | Did you mean 'coder'?
            == 'coder'         | in ['coder', 'tester']     | 7 | 'tester', which is not a member
            """)
    void aSlipIsRefusedAtItsLine(String right, String wrong, int line, String cause) {
        assertThatThrownBy(() -> suite(SUITE.replace(right, wrong), "p.md", "Plan."))
                .hasMessageContaining("suite.yaml:" + line)
                .hasMessageContaining(cause);
    }
}
