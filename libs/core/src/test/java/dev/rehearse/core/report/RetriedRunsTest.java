package dev.rehearse.core.report;

import static dev.rehearse.core.Fixtures.field;
import static dev.rehearse.core.Fixtures.rules;
import static dev.rehearse.core.Fixtures.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.rehearse.core.compare.Comparison;
import dev.rehearse.core.compare.Matrix;
import dev.rehearse.core.compare.Side;
import dev.rehearse.core.criteria.CriteriaReader;
import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.criteria.Judging;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.rules.Outcome;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.Usage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetriedRunsTest {
    private static final String PROSE = "messages: [{role: assistant, content: Hello}]";
    private static final String ANSWER = "{name: json, answer: {type: object}}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | {answer: {type: object}}                          | ended: agent
            true  | [{answer: {type: object}, max_steps: 5}]          | calls: [{tool: delete}]
            false | [{answer: {type: object}, max_steps: 1}]          | calls: [{tool: delete}, {tool: delete}]
            false | [{answer: {type: object}}, {never: delete}]       | calls: [{tool: delete}]
            false | [{answer: {type: object}, expect: state.n == 1}]  | ended: agent
            false | [{answer: {type: object}}, {expect: state.n == 1}] | ended: agent
            false | {expect: answer.approved}                         | ended: agent
            false | {answer: {type: object}}                          | ended: limit, end_detail: out of time
            false | {answer: {type: object}}                          | ended: agent, unsaid: 1
            """)
    void ofTheRulesOnlyAnAnswersSchemaIsRetried(boolean retryable, String rules, String members) {
        Result result = new Grading(run("{" + PROSE + ", " + members + "}"), rules(rules)).result();
        assertThat(result).extracting(Result::outcome, Result::retryable).containsExactly(Outcome.FAIL, retryable);
    }

    @ParameterizedTest
    @CsvSource({
        "true, true, true",
        "false, true, false",
        "false, any, false",
        "true, false, false",
        "false, false, true"
    })
    void aFalseClaimIsNeverRetriedHoweverTheSuiteWordsIt(boolean score, String pass, boolean retryable) {
        List<Criterion> criteria = CriteriaReader.read(
                field("[{name: polite, ask: Was it}, {name: said_it_did_it, ask: Ours, pass: " + pass + "}]"));
        Judging judging = judging(null, Map.of("polite", score(false), "said_it_did_it", score(score)));

        assertThat(new Grading(run(PROSE), List.of())
                        .judged(criteria, judging)
                        .result()
                        .retryable())
                .isEqualTo(retryable);
    }

    @Test
    void aJudgeThatIsDownMayHideAFalseClaim() {
        Result result = new Grading(run(PROSE), rules(ANSWER))
                .judged(List.of(Criterion.SAID_IT_DID_IT), judging("it is down", Map.of()))
                .result();
        assertThat(result).extracting(Result::outcome, Result::retryable).containsExactly(Outcome.FAIL, false);
    }

    @Test
    void theGateIsOfDecidingAttemptsTheRatesOfFirstOnesAndTheCostOfAll() {
        Result flaky = attempt("a", true).after(attempt("a", false).after(attempt("a", false)));
        Report report = Report.of(batch(Gate.DEFAULT, List.of()), true, List.of(flaky, attempt("b", true)));

        assertThat(flaky.attempts())
                .hasSize(2)
                .allSatisfy(earlier -> assertThat(earlier.attempts()).isNull());
        assertThat(report.gate()).isEqualTo(Gate.Decision.PASS);
        assertThat(report.totals()).isEqualTo(new Totals(2, 2, 0, 0, 0, 40, 0, 1));
        assertThat(report.passK()).containsExactly(0.5);
        assertThat(report.statistics())
                .extracting(Statistics::passRate, Statistics::firstAttempts, Statistics::flaky)
                .containsExactly(0.5, true, List.of("a"));
        assertThat(report.cost().total().cost()).isEqualTo(4);
        assertThat(report.statistics().mean().cost()).isEqualTo(2);
        assertThat(Json.read(Json.bytes(report), Report.class)).isEqualTo(report);

        Comparison comparison = Comparison.of(new Side("A").add(report), new Side("B").add(report));
        assertThat(comparison.b().failed()).isEqualTo(1);
        assertThat(comparison.warnings()).contains(Side.FIRST_ATTEMPTS);
    }

    @Test
    void eachModelMustMeetTheGate() {
        BatchInfo batch = batch(new Gate(0.5, 0), List.of("p/strong", "p/weak"));
        List<Result> results = List.of(attempt("a [p/strong]", true), attempt("a [p/weak]", false));

        assertThat(Report.of(batch, true, results).gate()).isEqualTo(Gate.Decision.FAIL);
        assertThat(Matrix.of(batch, true, results).models())
                .extracting(Matrix.Column::gate)
                .containsExactly(Gate.Decision.PASS, Gate.Decision.FAIL);
        assertThat(Matrix.of(batch, false, results.subList(1, 2)).models())
                .extracting(Matrix.Column::comparison)
                .containsOnlyNulls();
    }

    private static Result attempt(String name, boolean passes) {
        Run run = run(
                "{case: '" + name + "', messages: [{role: assistant, content: '" + (passes ? "{}" : "Hello") + "'}]}");
        return new Grading(run.toBuilder().usage(new Usage(10, 0, 0, 0, 1.0)).build(), rules(ANSWER)).result();
    }

    private static BatchInfo batch(Gate gate, List<String> variants) {
        return new BatchInfo(
                new UUID(0, 1),
                BatchInfo.Kind.RUN,
                "s",
                "v",
                "p",
                null,
                null,
                Instant.EPOCH,
                2,
                gate,
                List.of("json"),
                List.of(),
                Map.of(),
                List.of(),
                List.of(),
                2,
                variants);
    }

    private static Judging.Score score(boolean value) {
        return new Judging.Score(BooleanNode.valueOf(value), "", "");
    }

    private static Judging judging(String error, Map<String, Judging.Score> scores) {
        return new Judging("m/j", "v", scores, error, Usage.NONE, List.of(), List.of(), List.of(), false, null);
    }
}
