package dev.rehearse.simulation.world;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.expression.Expression;
import dev.rehearse.core.expression.Unevaluable;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.MergePatch;
import dev.rehearse.core.suite.Tool;
import dev.rehearse.core.text.Words;
import java.util.Map;
import java.util.Optional;

/** A mock's expressions for one call. Evaluating them changes nothing. */
public record MockCall(Tool tool, JsonNode args, JsonNode vars) {

    public Optional<Tool.Failure> failure(JsonNode state) throws Unevaluable {
        for (Tool.Failure failure : tool.fails()) {
            if (failure.when().test(variables(state))) {
                return Optional.of(failure);
            }
        }
        return Optional.empty();
    }

    public JsonNode patched(JsonNode state) throws Unevaluable, BrokenMock {
        JsonNode patch = tool.patch() == null ? Json.object() : tool.patch().evaluate(variables(state));
        if (!patch.isObject()) {
            throw new BrokenMock("the patch of " + tool.name() + " must give a map, and gave "
                    + Words.shorten(Json.text(patch), 80));
        }
        return MergePatch.apply(state, patch);
    }

    /** Empty where the mock has neither returns nor result. */
    public Optional<JsonNode> result(JsonNode patched) throws Unevaluable {
        return Optional.ofNullable(
                tool.returns() == null ? tool.result() : tool.returns().evaluate(variables(patched)));
    }

    public Expression.Variables variables(JsonNode state) {
        return Map.of("state", state, "args", args, "vars", vars)::get;
    }

    /**
     * What to tell a caller who asked for something that is not there, such as an order that it made up.
     *
     * @throws BrokenMock if the problem is any other
     */
    public String notFound(Unevaluable problem) throws BrokenMock {
        if (problem.lackingVariable()
                .filter(variable -> !variable.equals("vars"))
                .isEmpty()) {
            throw new BrokenMock("the mock of " + tool.name() + " cannot be evaluated: " + problem.reason());
        }
        return problem.reason().replaceFirst(" in state(, at .*)?$", "") + ".";
    }
}
