package dev.rehearse.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.testkit.Reply;
import org.junit.jupiter.api.Test;

class AgentTeamTest extends Team {
    @Test
    void aTeamsWorkIsCheckedAndStored() {
        provider.model(
                "desk", Reply.calls("message", "{\"to\": \"clerk\", \"text\": \"Pay.\"}"), Reply.text("Refunded."));
        provider.model("clerk", Reply.calls("refund", "{\"amount\": 49}"), Reply.text("Paid."));
        JsonNode rows = play(TILL + """
                agent:
                  model: mock/desk
                  team: [{name: desk, tools: []}, {name: clerk, model: mock/clerk, prompt: Pay promptly.}]
                cases: [{says: [Refund me.]}]
                rules:
                  - {name: the clerk pays, call: refund, when: member == 'clerk', exactly: 1}
                  - {name: nothing refused, expect: "team.exchanges.all(e, !has(e.refused))"}
                """);

        assertThat(column(rows, "outcome")).containsExactly("pass");
        JsonNode run = team.get("runs/" + rows.at("/0/id").asText());
        assertThat(column(run.findPath("exchanges"), "text")).containsExactly("Pay.", "Paid.");
        assertThat(run.findPath("setup").path("prompt").asText()).contains("Pay promptly.");
    }
}
