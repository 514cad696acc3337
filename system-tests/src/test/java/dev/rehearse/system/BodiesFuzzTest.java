package dev.rehearse.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.input.Document;
import dev.rehearse.core.json.Json;
import dev.rehearse.testkit.Mutations;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** The OpenAPI document gives bodies no schema, so these start from sound ones. No damage to one may give a 5xx. */
class BodiesFuzzTest extends Team {
    private static final String BODIES = """
            suites       {name: shop, agent: {model: mock/m, prompt: Help.}, cases: [{name: a, says: [Hi]}], rules: [{name: b, max_steps: 3}], schedule: {every: 300d}}
            batches/plan {suite: shop, trials: 2, cases: [a], label: x, max_cost: 1, agent_models: [mock/m]}
            criteria     {name: tone, criteria: [{name: kind, type: boolean, ask: "Kind?"}]}
            threads      {id: t, messages: [{role: user, content: Hi}]}
            imports?suite=shop {id: r, case: a, trial: 1, started_at: "2027-01-01T10:00:00Z", messages: [{role: user, content: Hi}], calls: [{tool: get, args: {n: 1}}]}
            backtests    {suite: shop, from: "2020-01-01", to: "2100-01-01", latest: 1, checks: shop}
            evaluate     {transcript: [{role: user, content: Hi}], rules: [{name: b, expect: "state.n == 1"}], state: {n: 1}, page: p, suite: s}
            keys         {name: k, role: viewer, expires_in: 1d}
            keys         {name: k, role: viewer, expires_at: "2100-01-01"}
            members      {email: a@example.com, role: viewer}
            members      {subject: a, role: viewer}
            prices       {model: "mock/*", input: 1, cached_input: 0.5, output: 2}
            connections  {name: other, kind: openai, secret: s, concurrency: 2, url: pinned}
            live/claims  {batch: 00000000-0000-0000-0000-000000000000, most: 1}
            retention    {keep: 36000d}
            """;

    @Test
    void aDamagedBodyIsTakenOrRefused() {
        Mutations mutations = new Mutations();
        Map<String, String> faults = new TreeMap<>();
        BODIES.lines().map(line -> line.split(" +", 2)).forEach(line -> {
            JsonNode sound = Document.parse("body.yaml", line[1].getBytes(java.nio.charset.StandardCharsets.UTF_8))
                    .value();
            for (int tried = 0; tried <= Mutations.tries(15); tried++) {
                String body = Json.text(pinned(tried == 0 ? sound.deepCopy() : mutations.ofValues(sound)));
                Rest.Answer answer = team.send("POST", line[0], body);
                if (answer.status() >= 500) {
                    faults.put(line[0] + " " + body.replaceAll("(.)\\1{50,}+", "$1…"), answer.text());
                }
            }
            Rest.Answer restored = team.send("POST", line[0], Json.text(pinned(sound)));
            assertThat(restored.status()).as(line[0] + restored.text()).isIn(200, 201, 202, 404);
        });
        assertThat(faults.keySet()).isEmpty();
    }

    /** No made-up address is ever looked up. */
    private JsonNode pinned(JsonNode body) {
        return body.has("url") ? ((ObjectNode) body).put("url", provider.url()) : body;
    }
}
