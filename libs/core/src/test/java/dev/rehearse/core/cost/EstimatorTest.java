package dev.rehearse.core.cost;

import static dev.rehearse.core.Fixtures.suite;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;

class EstimatorTest {
    private static final PriceTable PRICES = new PriceTable(List.of(new Price("a/*", 1, 1, 1)));

    @Test
    void itGrowsWithThePromptAndTheTrials() {
        Estimate.Range small = estimate("x", "{name: c, says: [Hi]}", 1).total();
        Estimate.Range large =
                estimate("x".repeat(15_000), "{name: c, says: [Hi]}", 2).total();

        assertThat(large.low().tokens()).isEqualTo(2 * (small.low().tokens() + 3000));
        assertThat(large.high().tokens()).isEqualTo(2 * (small.high().tokens() + 5000));
        assertThat(large.high().cost()).isCloseTo(large.high().tokens() / 1e6, within(1e-12));
    }

    @Test
    void aRoleWithoutAPriceMakesTheTotalUnknown() {
        Estimate estimate = estimate("x", "{name: c, goal: Get a refund.}", 1);

        assertThat(estimate.byRole()).containsOnlyKeys("agent", "customer");
        assertThat(estimate.byRole().get("agent").low().cost()).isPositive();
        assertThat(estimate.total().low().cost()).isNull();
        assertThat(estimate.assumptions()).anyMatch(line -> line.contains("b/customer has no price"));
    }

    @Test
    void aTeamRangesFromOneMemberOnItsCheapestModelToAllOnItsDearest() {
        Estimate.Range alone = estimate("x", "{name: c, says: [Hi]}", 1).total();
        Estimate.Range team = new Estimator(
                        suite(
                                "{agent: {team: [{name: a, model: a/x}, {name: b, model: b/y}]}, rules: {max_steps: 1}, cases: {says: Hi}}"),
                        new PriceTable(List.of(new Price("a/*", 1, 1, 1), new Price("b/*", 9, 9, 9))),
                        null,
                        false)
                .estimate()
                .total();

        assertThat(team.high().tokens()).isCloseTo(2 * alone.high().tokens(), within(10L));
        assertThat(team.low().cost()).isCloseTo(team.low().tokens() / 1e6, within(1e-12));
        assertThat(team.high().cost()).isCloseTo(9 * team.high().tokens() / 1e6, within(1e-12));
    }

    private static Estimate estimate(String prompt, String played, int trials) {
        String yaml = """
            name: s
            agent: {model: a/agent, prompt: %s}
            customer: {model: b/customer}
            rules: [{never: delete}]
            cases: [%s]
            trials: %d
            """.formatted(prompt, played, trials);
        return new Estimator(suite(yaml), PRICES, null, false).estimate();
    }
}
