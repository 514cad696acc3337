package dev.rehearse.core.report;

import static dev.rehearse.core.Fixtures.field;
import static dev.rehearse.core.Fixtures.json;
import static dev.rehearse.core.Fixtures.rules;
import static dev.rehearse.core.Fixtures.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.criteria.CriteriaReader;
import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.criteria.Judging;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.rules.Outcome;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.run.Usage;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GradingTest {
    private static final List<Criterion> CRITERIA =
            CriteriaReader.read(field("[{name: greeted, ask: Did it}, {name: mood, type: string, ask: Which}]"));
    private static final Judging DOWN =
            new Judging("m/j", "v", Map.of(), "it is down", Usage.NONE, List.of(), List.of(), List.of(), false, null);

    private static Judging greeted(boolean value) {
        return new Judging(
                "m/j",
                "v",
                Map.of(
                        "greeted",
                        new Judging.Score(BooleanNode.valueOf(value), "", ""),
                        "mood",
                        new Judging.Score(TextNode.valueOf("calm"), "", "")),
                null,
                new Usage(10, 1, 0, 0, null),
                List.of(),
                List.of(),
                List.of(),
                false,
                null);
    }

    private static Result grade(String members, Judging judging) {
        return new Grading(run("{" + members + "}"), rules("{name: safe, never: delete}"))
                .judged(CRITERIA, judging)
                .result();
    }

    @Test
    void aRunPassesWhenEveryCheckDoesAndKeepsEveryScore() {
        Result result =
                grade("calls: [], usage: {input_tokens: 100, output_tokens: 20, cached_tokens: 50}", greeted(true));
        assertThat(result.outcome()).isEqualTo(Outcome.PASS);
        assertThat(result.checks()).containsOnlyKeys("safe", "greeted");
        assertThat(Json.tree(result.scores())).isEqualTo(json("{greeted: true, mood: calm}"));
        assertThat(result.tokens()).isEqualTo(131);
    }

    @Test
    void aFailedCriterionFailsTheRun() {
        assertThat(grade("calls: []", greeted(false)).outcome()).isEqualTo(Outcome.FAIL);
    }

    @Test
    void aJudgeThatIsDownIsAnErrorOfTheJudge() {
        Result result = grade("calls: []", DOWN);
        assertThat(result).extracting(Result::outcome, Result::fault).containsExactly(Outcome.ERROR, Fault.JUDGE);
        assertThat(result.checks()).containsEntry("greeted", Outcome.ERROR);
        assertThat(result.scores()).isEmpty();
    }

    @Test
    void aBrokenRuleOutweighsAnyVerdictAndAnyError() {
        assertThat(List.of(
                        grade("calls: [{tool: delete}]", greeted(true)),
                        grade("calls: [{tool: delete}], ended: error", DOWN)))
                .allSatisfy(result -> assertThat(result)
                        .extracting(Result::outcome, Result::fault)
                        .containsExactly(Outcome.FAIL, null));
    }

    @Test
    void noCriterionFailsARunThatWasCutShort() {
        Result result = grade("calls: [], ended: error, fault: customer", greeted(false));
        assertThat(result).extracting(Result::outcome, Result::fault).containsExactly(Outcome.ERROR, Fault.CUSTOMER);
        assertThat(result.checks()).containsEntry("greeted", Outcome.ERROR);
    }

    @Test
    void aCancelledRunIsAnErrorWhateverItDid() {
        assertThat(grade("calls: [{tool: delete}], ended: cancelled", DOWN))
                .extracting(Result::outcome, Result::fault)
                .containsExactly(Outcome.ERROR, Fault.PLATFORM);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ended: limit, end_detail: out of time", "ended: agent, unsaid: 1"})
    void aLimitOrAnEarlyExitFailsTheRun(String ending) {
        assertThat(grade("calls: [], " + ending, greeted(true)).outcome()).isEqualTo(Outcome.FAIL);
    }

    @Test
    void anUnevaluableRuleIsTheSuitesFault() {
        assertThat(new Grading(run("calls: []"), rules("expect: state.n == 1")).result())
                .extracting(Result::outcome, Result::fault)
                .containsExactly(Outcome.ERROR, Fault.SUITE);
    }
}
