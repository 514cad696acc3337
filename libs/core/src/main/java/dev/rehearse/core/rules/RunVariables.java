package dev.rehearse.core.rules;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.expression.Expression;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.Teamwork;
import dev.rehearse.core.run.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the expressions of rules can read of a run. */
final class RunVariables {
    /** So that the same rules hold for a team and for one agent in its place. */
    private static final Teamwork ALONE = new Teamwork(List.of(), List.of());

    private RunVariables() {}

    static Expression.Variables of(Run run) {
        return name -> switch (name) {
            case "state" -> run.state();
            case "state_before" -> run.stateBefore();
            case "calls" -> run.calls() == null ? null : calls(run);
            case "messages" -> Json.array().addAll(run.messages());
            case "answer" -> run.messages().isEmpty() ? null : run.answer();
            case "vars" -> requireNonNullElse(run.vars(), Json.object());
            case "usage" -> usage(run.usage());
            case "recorded" -> requireNonNullElse(run.recorded(), Json.object());
            case "diff" -> run.sandbox() == null ? null : tree(run.sandbox().diff());
            case "requests" -> run.sandbox() == null ? null : tree(run.sandbox().requests());
            case "journey" -> tree(run.journey());
            case "team" -> tree(requireNonNullElse(run.team(), ALONE));
            default -> null;
        };
    }

    static Expression.Variables of(Run run, Call call) {
        return name -> switch (name) {
            case "tool" -> TextNode.valueOf(call.tool());
            case "args" -> call.args();
            case "result" -> requireNonNullElse(call.result(), NullNode.getInstance());
            case "ok" -> BooleanNode.valueOf(call.ok());
            case "member" -> TextNode.valueOf(memberOf(run, call));
            case "last_user_message" ->
                run.messages().isEmpty()
                                || (call.madeAt() > run.messages().size()
                                        && run.customerLines().size() > 1)
                        ? null
                        : TextNode.valueOf(Messages.lastText(run.messages(), Messages.USER, call.madeAt()));
            default -> of(run).get(name);
        };
    }

    private static JsonNode calls(Run run) {
        ArrayNode calls = Json.array();
        for (Call call : run.steps()) {
            ObjectNode item = calls.addObject();
            Expression.Variables fields = of(run, call);
            for (String name : List.of("tool", "args", "result", "ok", "member", "last_user_message")) {
                JsonNode value = fields.get(name);
                if (value != null) {
                    item.set(name, value);
                }
            }
        }
        return calls;
    }

    /** Calls that were made at the same place are of one message, and so of one member. */
    private static String memberOf(Run run, Call call) {
        for (Teamwork.Member member : requireNonNullElse(run.team(), ALONE).members()) {
            for (int step : member.steps()) {
                if (step >= 1
                        && step <= run.steps().size()
                        && run.steps().get(step - 1).madeAt() == call.madeAt()) {
                    return member.name();
                }
            }
        }
        return "";
    }

    private static @Nullable JsonNode tree(@Nullable Object part) {
        return part == null ? null : Json.tree(part);
    }

    private static @Nullable JsonNode usage(@Nullable Usage usage) {
        return usage == null ? null : ((ObjectNode) Json.tree(usage)).put("tokens", usage.tokens());
    }
}
