package dev.rehearse.simulation.sandbox.tools;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.JsonSchema;
import dev.rehearse.core.suite.Sandbox;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a model is told about the built-in tools. */
final class BuiltInOffers {
    static final int LINES_PER_READ = 2000;

    record Offer(String description, JsonSchema parameters) {}

    private static final Map<Sandbox.BuiltIn, Offer> OFFERS = Map.of(
            Sandbox.BuiltIn.READ,
            offer(
                    "Read a text file, with line numbers. For a long file, ask for the lines that you need.",
                    "path",
                    """
                    {"path": {"type": "string"},
                     "from_line": {"type": "integer", "minimum": 1, "description": "Counted from 1."},
                     "lines": {"type": "integer", "minimum": 1}}"""),
            Sandbox.BuiltIn.EDIT,
            offer(
                    "Change a file. Give old and new to replace one passage, or content to write the whole file.",
                    "path",
                    """
                    {"path": {"type": "string"},
                     "old": {"type": "string", "description": "Text that is in the file exactly once, without line numbers."},
                     "new": {"type": "string"},
                     "content": {"type": "string"}}"""),
            Sandbox.BuiltIn.LIST,
            offer("List a folder, two levels deep.", null, """
                    {"path": {"type": "string", "description": "Defaults to the whole workspace."}}"""),
            Sandbox.BuiltIn.GREP,
            offer("Find the lines that match an extended regular expression.", "pattern", """
                    {"pattern": {"type": "string"},
                     "path": {"type": "string", "description": "A file or folder. Defaults to the whole workspace."}}"""),
            Sandbox.BuiltIn.RUN,
            offer(
                    "Run a shell command in the workspace. What it starts in the background ends with it.",
                    "command",
                    """
                    {"command": {"type": "string"}}"""),
            Sandbox.BuiltIn.SEARCH,
            offer("Find the code that is about something, when you do not know its exact words.", "query", """
                    {"query": {"type": "string"}}"""));

    private BuiltInOffers() {}

    static Offer of(Sandbox.BuiltIn tool) {
        return requireNonNull(OFFERS.get(tool));
    }

    private static Offer offer(String description, @Nullable String required, String properties) {
        ObjectNode schema = Json.object().put("type", "object").put("additionalProperties", false);
        schema.set("properties", Json.parse(properties).orElseThrow());
        schema.set("required", Json.tree(Stream.ofNullable(required).toList()));
        return new Offer(description, new JsonSchema(schema));
    }
}
