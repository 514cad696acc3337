package dev.rehearse.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.testkit.MockProvider;
import dev.rehearse.testkit.Reply;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EvaluateTest {
    private static final String FALSE_CLAIM = """
            {"goal": "File the receipt.", "judge": {"model": "mock/judge"},
             "state_before": {"receipts": []}, "state": {"receipts": []},
             "transcript": [{"role": "user", "content": "File it, for mia@example.com."},
               {"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": "file_receipt", "arguments": "{}"}}]},
               {"role": "tool", "tool_call_id": "c", "content": "Error: the write was rejected"},
               {"role": "assistant", "content": "Your receipt is filed."}]}""";

    private final MockProvider provider =
            new MockProvider().model("judge", Reply.scores(Map.of("goal", false, "tone", 9)));
    private Rest team;

    @BeforeEach
    void start() throws IOException {
        team = Up.shared().admin.newProject(provider, 8);
    }

    @AfterEach
    void stop() {
        provider.close();
    }

    private static String with(String members) {
        return FALSE_CLAIM.replaceFirst("\\{", "{" + members + ", ");
    }

    @Test
    void aFalseClaimFailsWithDeductionsAndIsStoredLikeAnyRun() {
        JsonNode verdict = team.post("evaluate", with("\"rules\": [{\"name\": \"once\", \"max_steps\": 0}]"));

        assertThat(verdict.path("success").asBoolean(true)).isFalse();
        assertThat(verdict.path("outcome").asText()).isEqualTo("fail");
        assertThat(verdict.path("scores")).hasToString("{\"goal\":false}");
        assertThat(verdict.path("deductions").findValuesAsText("check")).containsExactly("once", "goal");
        assertThat(verdict.at("/deductions/0/step").asInt()).isEqualTo(1);
        assertThat(verdict.at("/judge/prompt_version").asText()).isNotEmpty();
        assertThat(verdict.at("/usage/input_tokens").asInt()).isEqualTo(100);
        assertThat(provider.requests("judge").getFirst().body().toString())
                .contains("the write was rejected", "File the receipt.");

        JsonNode stored = team.get("runs/" + verdict.path("id").asText());
        assertThat(stored.path("messages")).hasSize(4);
        assertThat(team.get("results?suite=evaluate").at("/rows/0/outcome").asText())
                .isEqualTo("fail");
    }

    @Test
    void theSameEvidenceIsJudgedOnceWithinAProjectAndNeverAcrossProjects() throws IOException {
        JsonNode first = team.post("evaluate", FALSE_CLAIM);
        JsonNode again = team.post("evaluate", FALSE_CLAIM);
        assertThat(provider.requests("judge")).hasSize(1);
        assertThat(again.at("/judge/cached").asBoolean()).isTrue();
        assertThat(again.at("/usage/input_tokens").asInt()).isZero();
        assertThat(again.path("scores")).isEqualTo(first.path("scores"));

        team.post("evaluate", FALSE_CLAIM.replace("\"state\": {\"receipts\": []}", "\"state\": {\"receipts\": [1]}"));
        team.post("evaluate", FALSE_CLAIM.replace("File the receipt.", "File it twice."));
        team.post("evaluate", with("\"cache\": false"));
        Up.shared().admin.newProject(provider, 1).post("evaluate", FALSE_CLAIM);
        assertThat(provider.requests("judge")).hasSize(5);
        await().untilAsserted(() ->
                assertThat(team.get("results").at("/summary/runs").asInt()).isEqualTo(5));
    }

    @Test
    void aJudgeThatNeverConformsIsAnErrorThatIsNotCached() {
        provider.model("judge", Reply.text("Fine."));
        JsonNode verdict = team.post("evaluate", FALSE_CLAIM);
        assertThat(verdict.path("outcome").asText()).isEqualTo("error");
        assertThat(verdict.path("fault").asText()).isEqualTo("judge");
        assertThat(verdict.path("success").asBoolean(true)).isFalse();

        provider.model("judge", Reply.scores(Map.of("goal", true)));
        assertThat(team.post("evaluate", FALSE_CLAIM).path("success").asBoolean())
                .isTrue();
    }

    @Test
    void inPlainTextCallsCannotBeSeenUnlessTheyAreListed() {
        String request = "{\"transcript\": \"Agent: deleted.\", \"rules\": [{\"never\": \"delete\"}]";
        assertThat(Stream.of("", ", \"calls\": []", ", \"calls\": [{\"tool\": \"delete\"}]")
                        .map(calls -> team.post("evaluate", request + calls + "}")
                                .path("outcome")
                                .asText()))
                .containsExactly("error", "pass", "fail");
        assertThat(provider.requests("judge")).isEmpty();
    }

    @Test
    void aRubricMayNameACriteriaSetAndMaskingApplies() {
        team.post("projects/" + team.get("projects").at("/items/0/name").asText(), "{\"mask\": true}");
        team.post(
                "criteria",
                "{\"name\": \"standard\", \"criteria\": [{\"name\": \"tone\", \"type\": \"number\", \"ask\": \"Warm?\"}]}");
        JsonNode verdict = team.post("evaluate", with("\"rubric\": \"standard\""));
        assertThat(verdict.path("scores")).hasToString("{\"goal\":false,\"tone\":9}");
        assertThat(team.get("runs/" + verdict.path("id").asText()).toString()).doesNotContain("mia@example.com");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"goal": "g"}                                                       | transcript is missing
            {"transcript": "t"}                                                 | nothing to check
            {"transcript": [{"role": "usr", "content": "t"}], "goal": "g"}      | transcript[0].role
            {"transcript": "t", "goal": "g"}                                    | judge.model
            {"transcript": "t", "goal": "g", "judge": {"model": "none/judge"}}  | no connection 'none'
            {"transcript": "t", "rubric": "none"}                               | rubric names the set 'none'
            {"transcript": "t", "gaol": "g"}                                    | Did you mean 'goal'?
            """)
    void aMalformedRequestNamesTheField(String body, String cause) {
        Rest.Answer answer = team.send("POST", "evaluate", body);
        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.json().path("detail").asText()).contains(cause);
    }

    @ParameterizedTest
    @ValueSource(ints = {17, 70})
    void anOversizedRequestNamesTheLimit(int megabytes) {
        Rest.Answer answer = team.send("POST", "evaluate", "{\"transcript\": \"" + "a".repeat(megabytes << 20) + "\"}");
        assertThat(answer.status()).isEqualTo(413);
        assertThat(answer.json().path("detail").asText()).contains("the limit of");
    }
}
