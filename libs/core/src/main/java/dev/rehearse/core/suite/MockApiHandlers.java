package dev.rehearse.core.suite;

import static dev.rehearse.core.shape.Key.optional;
import static dev.rehearse.core.shape.Key.required;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.expression.Expression;
import dev.rehearse.core.expression.Scope;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.shape.Key;
import dev.rehearse.core.shape.Keys;
import dev.rehearse.core.shape.Shape;
import dev.rehearse.core.text.Words;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads what answers a route, a GraphQL field or a message: a tool's mock, with statuses and messages to publish. */
final class MockApiHandlers {

    private static final int DEFAULT_FAILURE_STATUS = 400;
    private static final Shape.Whole FAILURE_STATUS = new Shape.Whole(400, 599);
    private static final List<String> MOCK_KEYS = List.of("parameters", "fails", "patch", "returns", "result");
    private static final Keys FAILURE = new Keys(
            "api_failure",
            required(
                    "when",
                    Shape.Plain.EXPRESSION,
                    "CEL over state, args and vars that is true when the request is refused."),
            required("error", Shape.Plain.TEXT, "What the caller is told."),
            optional("status", FAILURE_STATUS, "The status of the refusal.").byDefault(DEFAULT_FAILURE_STATUS));

    private final List<Tool> tools;
    private final Set<String> queues;

    MockApiHandlers(List<Tool> tools, Set<String> queues) {
        this.tools = tools;
        this.queues = queues;
    }

    static Keys keys(String name, Key... more) {
        return keysWithoutResult(
                name,
                Stream.concat(toolKeys("returns", "result"), Stream.of(more)).toArray(Key[]::new));
    }

    static Keys keysWithoutResult(String name, Key... more) {
        Stream<Key> own = Stream.of(
                optional("fails", new Shape.Many(FAILURE), "When it refuses, and changes nothing."),
                optional("tool", Tool.NAME, "One of the suite's tools, whose mock it shares."),
                optional(
                        "publish",
                        new Shape.Dictionary(Shape.Plain.EXPRESSION),
                        "By queue, CEL that gives a message to send after the patch, or null for none."));
        return new Keys(
                name,
                Stream.of(toolKeys("parameters", "patch"), own, Stream.of(more))
                        .flatMap(Function.identity())
                        .toList());
    }

    private static Stream<Key> toolKeys(String... names) {
        return Tool.KEYS.keys().stream().filter(key -> List.of(names).contains(key.name()));
    }

    MockApi.Handler read(String name, Field handler) {
        Tool mock;
        List<Integer> statuses;
        if (handler.get("tool").present()) {
            mock = shared(handler);
            statuses = Collections.nCopies(mock.fails().size(), DEFAULT_FAILURE_STATUS);
        } else {
            statuses = handler.get("fails")
                    .list(failure ->
                            FAILURE.check(failure).get("status").orElse(FAILURE_STATUS::read, DEFAULT_FAILURE_STATUS));
            mock = own(handler);
        }
        return new MockApi.Handler(
                new Tool(
                        name, null, mock.parameters(), mock.fails(), mock.patch(), mock.returns(), mock.result(), null),
                statuses,
                publications(handler.get("publish")));
    }

    /** Read as a tool in the same place, so that a refusal has the same words and the right line. */
    private static Tool own(Field handler) {
        ObjectNode tool = handler.mapping().deepCopy().retain(MOCK_KEYS).put("name", "handler");
        if (!tool.hasNonNull("parameters")) {
            // A tool's default asks for an object, and a message may be any value.
            tool.putObject("parameters");
        }
        Field asTool = handler.with(tool, handler.note());
        asTool.get("fails").items().forEach(failure -> failure.mapping().remove("status"));
        return Tool.read(asTool, Library.NONE);
    }

    private Tool shared(Field handler) {
        for (String key : MOCK_KEYS) {
            if (handler.value().has(key)) {
                throw handler.get(key).problem("cannot stand beside tool. Keep one of them.");
            }
        }
        Field named = handler.get("tool");
        Tool tool = tools.stream()
                .filter(each -> each.name().equals(named.text()))
                .findFirst()
                .orElseThrow(() -> named.at("there is no tool '" + named.text() + "'. "
                        + Words.hint(
                                named.text(), tools.stream().map(Tool::name).toList())));
        if (tool.returns() == null && tool.result() == null) {
            throw named.at("the tool '" + tool.name() + "' needs returns or result to answer for the API.");
        }
        return tool;
    }

    private SortedMap<String, Expression> publications(Field publish) {
        SortedMap<String, Expression> messages = new TreeMap<>();
        publish.members().forEach((queue, message) -> {
            if (!queues.contains(queue)) {
                throw message.at("there is no queue '" + queue + "'. " + Words.hint(queue, queues));
            }
            messages.put(queue, Expression.read(message, Scope.TOOL));
        });
        return messages;
    }
}
