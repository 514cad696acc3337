package dev.rehearse.cli.operate;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.cli.output.Output;
import dev.rehearse.cli.platform.Target;
import dev.rehearse.core.json.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "After a database is restored, end the batches that were under way in it.")
public final class RecoverCommand implements Runnable {
    @Option(
            names = "--before",
            required = true,
            paramLabel = "TIME",
            description = "The time of the restore, such as 2027-01-31T09:00Z. Batches that started later go on.")
    String before = "";

    @Mixin
    Output output;

    @Mixin
    Target target;

    @Override
    public void run() {
        JsonNode answer = target.connect()
                .post("operations/recovery", Json.bytes(Json.object().put("before", before)));
        output.print(
                answer,
                "Ending every unfinished batch that started before "
                        + answer.path("before").asText()
                        + ". Runs that have no result become errors of the platform."
                        + answer.path("batches")
                                .valueStream()
                                .map(batch -> "\n  " + batch.asText())
                                .collect(joining()));
    }
}
