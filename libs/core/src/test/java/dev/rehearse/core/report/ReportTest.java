package dev.rehearse.core.report;

import static dev.rehearse.core.Fixtures.field;
import static dev.rehearse.core.Fixtures.json;
import static dev.rehearse.core.Fixtures.rules;
import static dev.rehearse.core.Fixtures.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.criteria.CriteriaReader;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.rules.Rule;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReportTest {
    private static final List<Rule> RULES =
            rules("[{name: safe, never: delete}, {name: ends, ends_deliberately: true}]");
    private static final BatchInfo BATCH = new BatchInfo(
            new UUID(0, 1),
            BatchInfo.Kind.RUN,
            "s",
            "v",
            "p",
            null,
            null,
            Instant.EPOCH,
            4,
            Gate.DEFAULT,
            List.of("safe", "ends"),
            CriteriaReader.read(field("{name: greeted, ask: Did it}")),
            Map.of(),
            List.of(),
            List.of(),
            0,
            List.of());
    private static final List<Result> RESULTS = Stream.of(
                    "{case: a, calls: [{tool: delete}], ended: agent}",
                    "{case: a, trial: 2, calls: [{tool: get}]}",
                    "{case: b, calls: [], ended: agent}",
                    "{case: b, trial: 2, calls: [], ended: error}")
            .map(run -> new Grading(run(run), RULES).result())
            .toList();

    @Test
    void itsJsonHasTheDocumentedShape() {
        JsonNode report = Json.read(Json.bytes(Report.of(BATCH, true, RESULTS)), JsonNode.class);
        assertThat(report.<ObjectNode>deepCopy().retain("done", "gate", "totals", "pass_k", "checks"))
                .isEqualTo(json("""
                done: true
                gate: fail
                totals: {runs: 4, passed: 2, failed: 1, errors: 1, calls: 2, tokens: 0}
                pass_k: [0.75]
                checks: [{name: safe, passed: 2, failed: 1, errors: 1, skipped: 0}, {name: ends, passed: 2, failed: 0, errors: 1, skipped: 1}]
                """));
        assertThat(report.at("/runs/0")
                        .<ObjectNode>deepCopy()
                        .retain("id", "case", "trial", "outcome", "ended", "fault", "scores"))
                .isEqualTo(json("{id: r1, case: a, trial: 1, outcome: fail, ended: agent, fault: null, scores: {}}"));
        assertThat(report.at("/runs/0/findings/0/step").asInt()).isEqualTo(1);
        assertThat(report.at("/runs/3/fault").asText()).isEqualTo("agent");
        assertThat(report.at("/schema/0/type").asText()).isEqualTo("boolean");
    }

    @Test
    void itSurvivesJson() {
        Report report = Report.of(BATCH, true, RESULTS);
        assertThat(Json.read(Json.bytes(report), Report.class)).isEqualTo(report);
        assertThat(Json.read(Json.bytes(BATCH), BatchInfo.class)).isEqualTo(BATCH);
    }

    @Test
    void anUnfinishedOrEmptyBatchNeverPasses() {
        assertThat(Report.of(BATCH, false, RESULTS.subList(1, 3)).gate()).isEqualTo(Gate.Decision.INCONCLUSIVE);
        assertThat(Report.of(BATCH, true, List.of()).gate()).isEqualTo(Gate.Decision.INCONCLUSIVE);
    }

    @Test
    void aRateThatIsMetExactlyPasses() {
        assertThat(new Gate(0.95, 0.6).decide(List.of(new Tally(3, 2, 0, 0), new Tally(35, 0, 0, 0))))
                .isEqualTo(Gate.Decision.PASS);
    }
}
