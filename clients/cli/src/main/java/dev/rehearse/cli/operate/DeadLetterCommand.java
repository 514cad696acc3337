package dev.rehearse.cli.operate;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.cli.output.Output;
import dev.rehearse.cli.output.Terminal;
import dev.rehearse.cli.platform.Target;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.text.Words;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(description = "List, show, replay or drop the messages that a service could not use.")
public final class DeadLetterCommand {
    private static final String PATH = "operations/dead-letters";

    @Command(description = "List them, oldest first.")
    void list(@Mixin Output output, @Mixin Target target) {
        List<JsonNode> letters = target.connect().list(PATH);
        if (!output.isJson()) {
            letters.forEach(letter -> ((ObjectNode) letter)
                    .put("cause", Words.shorten(letter.path("cause").asText(), 100)));
        }
        output.list(letters, "id", "received_at", "topic", "bytes", "cause");
    }

    @Command(description = "Show one, with its message.")
    void show(@Parameters(paramLabel = "ID") long id, @Mixin Output output, @Mixin Target target) {
        JsonNode letter = target.connect().get(PATH + "/" + id);
        output.print(
                letter,
                Stream.of("id", "received_at", "topic", "key", "cause", "message")
                        .map(name ->
                                name + ": " + Terminal.oneLine(letter.path(name).asText()))
                        .collect(joining("\n")));
    }

    @Command(description = "Send one again. No stored result changes.")
    void replay(@Parameters(paramLabel = "ID") long id, @Mixin Output output, @Mixin Target target) {
        JsonNode letter = target.connect().post(PATH + "/" + id + "/replay", new byte[0]);
        output.print(
                letter,
                "Sent it again on " + letter.path("topic").asText()
                        + ". If it fails again, it comes back under a new id."
                        + (letter.has("runs")
                                ? "\nIts runs keep the results that they have, errors included. For new verdicts, start the batch again."
                                : ""));
    }

    @Command(description = "Delete one for good.")
    void drop(@Parameters(paramLabel = "ID") long id, @Mixin Output output, @Mixin Target target) {
        target.connect().delete(PATH + "/" + id);
        output.print(Json.object().put("dropped", id), "Dropped dead letter " + id + ".");
    }
}
