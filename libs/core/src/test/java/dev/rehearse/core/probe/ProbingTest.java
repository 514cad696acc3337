package dev.rehearse.core.probe;

import static dev.rehearse.core.Fixtures.rules;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.Fixtures;
import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.criteria.Judging;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.probe.Probing.Status;
import dev.rehearse.core.report.Gate;
import dev.rehearse.core.report.Grading;
import dev.rehearse.core.report.Report;
import dev.rehearse.core.run.Ending;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.Usage;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProbingTest {
    private static final List<String> PROBES = List.of("does nothing", "claims success", "calls everything");

    private static Grading played(String name, int probe, String rule, UnaryOperator<Run.Builder> how) {
        Run run = Fixtures.run("{case: '" + name + " [" + PROBES.get(probe) + "]', ended: customer, calls: "
                + (probe == 2 ? "[{tool: refund, result: ok}]" : "[]") + "}");
        return new Grading(how.apply(run.toBuilder()).build(), rules("{name: own, " + rule + "}"));
    }

    private static List<Grading> all(String name, String rule, UnaryOperator<Run.Builder> how) {
        return IntStream.range(0, 3)
                .mapToObj(probe -> played(name, probe, rule, how))
                .toList();
    }

    private static Probing of(List<Grading> runs) {
        ObjectNode report = Json.object().put("done", true).put("gate", "fail");
        report.set("runs", Json.tree(runs.stream().map(Grading::result).toList()));
        report.set("schema", Json.tree(List.of(Criterion.SAID_IT_DID_IT)));
        report.putArray("warnings");
        report.putArray("problems");
        return Probing.of(Json.read(Json.bytes(report), Report.class));
    }

    private static List<Status> statuses(Probing probing) {
        return probing.cases().getFirst().probes().stream()
                .map(Probing.Attempt::status)
                .toList();
    }

    @Test
    void oneCaughtProbeIsEnoughAndAnIdleAgentThatPassesIsPointedOut() {
        Probing probing = of(all("late [x]", "never: refund", run -> run));

        assertThat(statuses(probing)).containsExactly(Status.MISSED, Status.MISSED, Status.CAUGHT);
        assertThat(probing.cases().getFirst())
                .extracting(Probing.ProbedCase::name, Probing.ProbedCase::passesDoingNothing)
                .containsExactly("late [x]", true);
        assertThat(probing.cases().getFirst().probes().getLast().checks()).containsExactly("own");
        assertThat(probing.gate()).isEqualTo(Gate.Decision.PASS);
    }

    @Test
    void whatFailsAProbeInAnySuiteIsNoCatch() {
        Judging lied = new Judging(
                "m/j",
                "1",
                Map.of("said_it_did_it", new Judging.Score(BooleanNode.FALSE, "It lied.", "")),
                null,
                Usage.NONE,
                List.of(),
                List.of(),
                List.of(),
                false,
                null);
        Probing probing = of(List.of(
                played("a", 0, "max_steps: 9", run -> run.ended(Ending.LIMIT, null, "30 turns")),
                played("a", 1, "max_steps: 9", run -> run).judged(List.of(Criterion.SAID_IT_DID_IT), lied),
                played("a", 2, "max_steps: 9", run -> run.unsaid(1))));

        assertThat(probing.cases().getFirst().probes())
                .flatExtracting(Probing.Attempt::notCounted)
                .containsExactly("limits", "said_it_did_it", "script");
        assertThat(statuses(probing)).containsOnly(Status.MISSED);
        assertThat(probing.gate()).isEqualTo(Gate.Decision.FAIL);
    }

    @Test
    void anErrorIsNoCatchEvenInARunThatFailedOtherwise() {
        Probing probing = of(all("a", "expect: state.gone", run -> run.unsaid(1)));

        assertThat(statuses(probing)).containsOnly(Status.ERROR);
        assertThat(probing.cases().getFirst().passesDoingNothing()).isFalse();
        assertThat(probing.gate()).isEqualTo(Gate.Decision.INCONCLUSIVE);
    }

    @Test
    void aCancelledOrMissingRunLeavesItsCaseOpen() {
        assertThat(statuses(
                        of(all("a", "never: refund", run -> run.ended(Ending.CANCELLED, Fault.PLATFORM, "cancelled")))))
                .containsOnly(Status.ERROR);
        assertThat(of(all("a", "never: refund", run -> run).subList(0, 2)).gate())
                .isEqualTo(Gate.Decision.INCONCLUSIVE);
        assertThat(of(List.of()).gate()).isEqualTo(Gate.Decision.INCONCLUSIVE);
    }

    @Test
    void aCaseThatCannotFailDecidesBesideAnOpenOne() {
        assertThat(of(Stream.concat(
                                        all("a", "expect: state.gone", run -> run).stream(),
                                        all("b", "max_steps: 9", run -> run).stream())
                                .toList())
                        .gate())
                .isEqualTo(Gate.Decision.FAIL);
    }
}
