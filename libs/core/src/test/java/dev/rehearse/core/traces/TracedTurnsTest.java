package dev.rehearse.core.traces;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Call;
import java.util.List;
import org.junit.jupiter.api.Test;

class TracedTurnsTest {
    @Test
    void aCallCountsForTheTurnThatFirstShowedIt() {
        String asked = """
                [{"role": "assistant", "parts": [{"type": "tool_call", "id": "1", "name": "lookup", "arguments": {}}]}]""";
        ObjectNode asking = operation("chat").put("gen_ai.output.messages", asked);
        ObjectNode resending = operation("chat").put("gen_ai.input.messages", asked);
        TracedTurns traced = new TracedTurns(
                List.of("first", "second", "third"),
                List.of(
                        span("e", "d", 50, tool("refund")),
                        span("d", "third", 40, operation("invoke_agent")),
                        span("c", "second", 30, resending),
                        span("b", "first", 20, tool("lookup")),
                        span("a", "first", 10, asking)));

        assertThat(traced.gap()).isEmpty();
        assertThat(traced.calls())
                .map(calls -> calls.stream().map(Call::tool).toList())
                .containsExactly(List.of("lookup"), List.of(), List.of("refund"));
    }

    private static ObjectNode operation(String name) {
        return Json.object().put("gen_ai.operation.name", name);
    }

    private static ObjectNode tool(String name) {
        return operation("execute_tool").put("gen_ai.tool.name", name);
    }

    private static TraceSpan span(String id, String parent, long start, ObjectNode attributes) {
        return new TraceSpan("trace", id, parent, id, start, start + 5, null, attributes, Json.array(), false, null);
    }
}
