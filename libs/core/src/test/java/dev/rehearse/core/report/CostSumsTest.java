package dev.rehearse.core.report;

import static dev.rehearse.core.Fixtures.field;
import static dev.rehearse.core.Fixtures.rules;
import static dev.rehearse.core.Fixtures.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.rehearse.core.criteria.CriteriaReader;
import dev.rehearse.core.criteria.Judging;
import dev.rehearse.core.criteria.Severity;
import dev.rehearse.core.rules.Rule;
import dev.rehearse.core.run.Usage;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CostSumsTest {
    private static final List<Rule> RULES = rules("[{name: safe, never: delete}]");
    private final Aggregate all = new Aggregate(List.of());

    @Test
    void oneUnknownPartMakesTheTotalAndTheMeanUnknown() {
        all.add(grading("{calls: []}", 2.0).result());
        all.add(grading("{calls: []}", null).result());

        assertThat(all.cost().total()).isEqualTo(new Cost.Spend(240, 200, 0, 40, 0, null, 2.0));
        assertThat(all.statistics().mean().cost()).isNull();
    }

    @Test
    void aRunWithoutUsageIsNotFree() {
        all.add(new Grading(run("{calls: []}"), RULES).result());

        assertThat(all.cost().total().cost()).isNull();
    }

    @Test
    void spendIsSetAgainstFindingsBySeverityAndKind() {
        Judging.Score no = new Judging.Score(BooleanNode.FALSE, "No.", "");
        Judging.Deduction curt = new Judging.Deduction("polite", Severity.MINOR, "Curt.", null, null, null, null);
        Judging judging = new Judging(
                "a/judge",
                "1",
                Map.of("polite", no, "right", no),
                null,
                new Usage(10, 1, 0, 0, 3.0),
                List.of(),
                List.of(curt, curt),
                List.of(),
                false,
                null);
        all.add(grading("{calls: [{tool: delete}, {tool: delete}]}", 5.0)
                .judged(
                        CriteriaReader.read(field("[{name: polite, ask: Was it}, {name: right, ask: Was it}]")),
                        judging)
                .result());

        assertThat(all.cost().bySeverity())
                .isEqualTo(Map.of(
                        "critical", new Cost.Yield(1, 8.0, 8.0),
                        "major", new Cost.Yield(1, 8.0, 8.0),
                        "minor", new Cost.Yield(2, 8.0, 4.0)));
        assertThat(all.cost().byKind())
                .isEqualTo(Map.of(
                        "rule", new Cost.Yield(1, 0.0, 0.0),
                        "limit", new Cost.Yield(0, 0.0, null),
                        "judge", new Cost.Yield(3, 3.0, 1.0)));
    }

    private static Grading grading(String recorded, Double cost) {
        return new Grading(
                run(recorded).toBuilder().usage(new Usage(100, 20, 0, 0, cost)).build(), RULES);
    }
}
