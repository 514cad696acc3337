package dev.rehearse.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.testkit.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The limits of a connection and of a project. Those over several workers are among the separate services' tests. */
class SharedLimitsTest extends Team {
    private static final String SUITE =
            "agent: {model: mock/agent}\nrules: [{max_steps: 1}]\ncases: [{says: [hi]}]\ntrials: ";

    private void connect(Rest project, Map<String, Object> limits) {
        ObjectNode connection = Json.object().put("name", "mock").put("url", provider.url());
        project.post("connections", Json.text(connection.setAll((ObjectNode) Json.tree(limits))));
    }

    private JsonNode limit(String limits) throws IOException {
        return Up.shared()
                .admin
                .post("projects/" + team.get("projects").at("/items/0/name").asText(), limits);
    }

    @Test
    void projectsThatCallOneAccountShareItsCallsAtOnce() throws IOException {
        provider.model("agent", Reply.text("Hi.").after(Duration.ofMillis(100)));
        Rest other = Up.shared().admin.newProject(provider, 8);
        String batch = other.start("name: bot\n" + SUITE + 60);

        assertThat(column(play(SUITE + 60), "outcome")).containsOnly("pass");
        assertThat(other.finishedReport(batch).at("/totals/passed").asInt()).isEqualTo(60);
        assertThat(provider.peakConcurrency()).isEqualTo(8);
    }

    @ParameterizedTest
    @CsvSource({"requests_per_minute, 2", "tokens_per_minute, 10"})
    void callsPastARateWait(String rate, int perMinute) {
        provider.model("agent", Reply.text("Hi."));
        connect(team, Map.of(rate, perMinute));
        String batch = team.start("name: bot\n" + SUITE + 3);

        await().atMost(Duration.ofSeconds(20))
                .during(Duration.ofSeconds(1))
                .until(() -> provider.requests("agent").size() == 1);
        team.post("batches/" + batch + "/cancel", "");
        assertThat(column(team.finishedReport(batch).path("runs"), "ended"))
                .containsExactlyInAnyOrder("customer", "cancelled", "cancelled");
    }

    @Test
    void aProjectStopsAtItsMonthlySpendUntilThatIsRaised() throws IOException {
        provider.model("agent", Reply.text("Hi."));
        connect(team, Map.of("concurrency", 1));
        team.post("prices", "{\"model\": \"mock/*\", \"input\": 10000, \"output\": 0}");
        limit("{\"monthly_spend\": 5}");

        JsonNode runs = play(SUITE + 20);

        assertThat(provider.requests("agent")).hasSizeBetween(5, 6);
        assertThat(runs.at("/19/outcome").asText()).isEqualTo("error");
        assertThat(runs.at("/19/findings/0/message").asText()).contains("monthly limit of $5");
        await().until(() -> team.get("projects").at("/items/0/spent_this_month").asDouble() >= 5);
        assertThat(team.send("POST", "batches", "{\"suite\": \"bot\"}").status())
                .isEqualTo(402);
        assertThat(team.send("POST", "projects/" + limit("{}").path("name").asText(), "{\"monthly_spend\": null}")
                        .status())
                .isEqualTo(403);

        assertThat(limit("{\"monthly_spend\": null}").has("monthly_spend")).isFalse();
        await().until(() -> column(play(SUITE + 1), "outcome").equals(List.of("pass")));
    }

    @Test
    void aModelOfUnknownCostCannotSlipPastAMonthlyLimit() throws IOException {
        provider.model("agent", Reply.text("Hi."));
        limit("{\"monthly_spend\": 5}");

        assertThat(play(SUITE + 1).at("/0/findings/0/message").asText()).contains("cost of mock/agent is unknown");
    }

    @Test
    void aProjectHoldsNoMoreThanItsShareOfAWorker() throws IOException {
        provider.model("agent", Reply.text("Hi.").after(Duration.ofMillis(200)));
        limit("{\"worker_share\": 0.0002}");

        assertThat(column(play(SUITE + 8), "outcome")).containsOnly("pass");
        assertThat(provider.peakConcurrency()).isEqualTo(2);
    }
}
