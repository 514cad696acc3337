package dev.rehearse.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.criteria.Judging;
import dev.rehearse.core.criteria.Severity;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.JsonSchema;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Run;
import dev.rehearse.testkit.Reply;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeductionsTest {
    private static final List<Criterion> CRITERIA = List.of(Criterion.goal("File the receipt."));
    private static final Run RUN = Court.run("""
            messages: [{role: user, content: File it.}, {role: assistant, content: Your receipt is filed.}]
            calls: [{tool: file, error: "Rejected:\\nno date"}]
            state_before: {draft: 1}
            state: {receipts: [{scan.pdf: {status: rejected}}]}
            page: '- alert "Not saved"'
            """);

    private final Court court = new Court();

    @AfterEach
    void close() {
        court.close();
    }

    private static Reply failing(String evidence) {
        return Reply.text(Json.text(Court.yaml("""
                scores: {goal: {reason: It was rejected., quote: is filed, value: false}}
                deductions: [{check: goal, severity: critical, message: Not filed., %s}]
                """.formatted(evidence)).value()));
    }

    private Judging judge(Reply... replies) throws InterruptedException {
        court.mock.model("j", replies);
        return court.judge(RUN, CRITERIA, 8192, "j");
    }

    @Test
    void evidenceThatIsInTheRunIsKept() throws InterruptedException {
        assertThat(judge(
                                failing(
                                        "quote: receipt is filed, step: 1, state_key: receipts.0, locator: 'alert \"Not saved\"'"))
                        .deductions())
                .containsExactly(new Judging.Deduction(
                        "goal",
                        Severity.CRITICAL,
                        "Not filed.",
                        "receipt is filed",
                        1,
                        "receipts.0",
                        "alert \"Not saved\""));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "state_key: draft",
                "state_key: 'state.receipts[0].scan.pdf.status'",
                "quote: 'Rejected: no date'",
                "quote: '\"ok\": false'",
                "quote: '', step: null, state_key: null, locator: ''"
            })
    void aRealCitationIsAcceptedAtOnce(String evidence) throws InterruptedException {
        assertThat(judge(failing(evidence)).deductions())
                .extracting(Judging.Deduction::message)
                .containsExactly("Not filed.");
        assertThat(court.mock.requests("j")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "quote: invented",
                "step: 2",
                "step: -1",
                "step: invented",
                "state_key: receipts.invented",
                "state_key: receipts.1",
                "locator: invented"
            })
    void anInventedCitationIsAskedForAgainAndNeverShown(String evidence) throws InterruptedException {
        Judging judging = judge(failing(evidence));
        assertThat(court.mock.requests("j")).hasSize(3);
        assertThat(Json.text(judging)).doesNotContain("invented");
        assertThat(judging.notes()).singleElement().asString().contains("was left out");
        assertThat(judging.deductions())
                .containsExactly(new Judging.Deduction(
                        "goal", Severity.MAJOR, "It was rejected.", "is filed", null, null, null));
    }

    @Test
    void aPassWithAGraveFaultIsNoVerdict() throws InterruptedException {
        Reply torn = Reply.raw(200, failing("step: 1").body().replace("false", "true"));

        assertThat(judge(torn).error()).contains("goal is met, and yet has a deduction");
        assertThat(judge(torn, failing("step: 1")).error()).isNull();
    }

    @Test
    void anAnswerThatCopiesThePromptsFormIsNoVerdict() throws InterruptedException {
        judge(failing("step: 1"));
        String placeholder = Messages.text(
                        court.mock.requests("j").getLast().messages().getFirst())
                .replaceAll("(?s).*\"reason\":\"(.*?)\".*", "$1");
        Reply copied =
                Reply.text(Json.text(Map.of("scores", Map.of("goal", Map.of("reason", placeholder, "value", true)))));

        assertThat(judge(copied).error()).contains("copied from the form");
        assertThat(judge(copied, failing("step: 1")).error()).isNull();
    }

    @Test
    void aMendedAnswerReplacesTheInventedOne() throws InterruptedException {
        Judging judging = judge(failing("step: 7"), failing("step: 1"));
        assertThat(judging.deductions()).extracting(Judging.Deduction::step).containsExactly(1);
        assertThat(judging.notes()).isEmpty();
        assertThat(Messages.text(court.mock.requests("j").getLast().messages().getFirst()))
                .contains("the step of a deduction for goal");
    }

    @Test
    void aPassWithAnEmptyListIsAcceptedAtOnceAndFitsTheStrictSchema() throws InterruptedException {
        String answer =
                "{\"scores\": {\"goal\": {\"reason\": \"Fine.\", \"quote\": \"\", \"value\": true}}, \"deductions\": []}";
        assertThat(judge(Reply.text(answer)).deductions()).isEmpty();
        assertThat(court.mock.requests("j")).hasSize(1);
        JsonNode schema = court.mock.requests("j").getFirst().body().at("/response_format/json_schema/schema");
        assertThat(JsonSchema.checked(schema).misfit(Json.parseOrText(answer))).isEmpty();
        for (String place : List.of(
                "", "/properties/scores", "/properties/scores/properties/goal", "/properties/deductions/items")) {
            assertThat(schema.at(place + "/additionalProperties")).isEqualTo(BooleanNode.FALSE);
            assertThat(schema.at(place + "/required"))
                    .hasSize(schema.at(place + "/properties").size());
        }
    }
}
