package dev.rehearse.core.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rehearse.core.Fixtures;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.report.JourneySummary;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EffortTest {

    @Test
    void theCostOfAPassIncludesTheFailuresAndEmbeddingsAndNotTheJudgeOrErrors() {
        Comparison comparison = Comparison.of(
                side(
                        run("pass", 1000, "0.25", "a1"),
                        run("fail", 9000, "0.25", "a1"),
                        run("pass", 2000, "0.25", "a1"),
                        run("error", 1, "8", "a1")),
                side(run("fail", 500, "null", "b2")));

        assertThat(comparison.effort().a())
                .isEqualTo(new Effort(
                        110.0, 0.5, 0.75, 4000.0, new JourneySummary(3, 1, 1500.0, 100, 9000, 2, 3, 1, 0, 0, 1)));
        assertThat(comparison.effort().b())
                .isEqualTo(new Effort(
                        110.0, null, null, 500.0, new JourneySummary(1, 1, null, 100, 500, 2, 3, 1, 0, 0, 1)));
        assertThat(comparison.setup().commits()).isEqualTo(new Pair<>(List.of("a1"), List.of("b2")));
    }

    @Test
    void aRunThatWasPlayedAgainCountsWhatItsFirstAttemptTook() {
        Side retried = side("""
                {case: c, calls: [], outcome: pass, duration_ms: 5, usage: {input_tokens: 1, output_tokens: 1},
                 attempts: [{id: a, outcome: fail, retryable: true, duration_ms: 70, usage_by_role: {agent: {input_tokens: 30, output_tokens: 3, cost: 2}}}]}""");

        assertThat(Comparison.of(retried, retried).effort().a()).isEqualTo(new Effort(33.0, 2.0, null, 70.0, null));
    }

    @Test
    void aVerificationThatALimitForestalledIsNoUnevenChecking() {
        Side stopped =
                side("{case: c, calls: [], outcome: fail, ended: limit, end_detail: a loop, checks: {works: skipped}}");

        assertThat(Comparison.of(side("{case: c, calls: [], outcome: pass, checks: {works: pass}}"), stopped)
                        .warnings())
                .noneMatch(warning -> warning.contains("skipped"));
    }

    private static String run(String outcome, int millis, String cost, String commit) {
        return """
                {case: c, calls: [], outcome: %s, duration_ms: %d, usage: {input_tokens: 90, output_tokens: 10, cost: %s},
                 overhead: {embeddings: {input_tokens: 10, output_tokens: 0, cost: 0.25}, judge: {input_tokens: 7, output_tokens: 7, cost: 9}},
                 sandbox: {commit: %s, ready_ms: 1, hidden_files: 0, ignored: [], requests: [], verification: []},
                 journey: {time_ms: %2$d, tokens: 100, burn_rate: %2$d, calls: 6, searches: 2, reads: 3, blind_guesses: 1,
                           repeated_reads: 0, oversized_reads: 0, failed_calls: 1, catastrophic: %5$s}}""".formatted(outcome, millis, cost, commit, outcome.equals("fail"));
    }

    private static Side side(String... runs) {
        String lines = Stream.of(runs).map(Fixtures::json).map(Json::text).collect(joining("\n"));
        return SideReader.read("runs.jsonl", new ByteArrayInputStream(lines.getBytes(UTF_8)), null);
    }
}
