package dev.rehearse.cli.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.cli.output.Exit;
import dev.rehearse.cli.output.Output;
import dev.rehearse.cli.platform.Api;
import dev.rehearse.cli.platform.Target;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.json.Json;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Add, list, test or remove connections to providers, agents and test doubles.")
public final class ConnectionCommand {
    @Command(description = "Add a connection, or replace the one of that name.")
    void add(
            @Parameters(paramLabel = "NAME") String name,
            @Option(
                            names = "--kind",
                            paramLabel = "KIND",
                            defaultValue = "openai",
                            description =
                                    "openai (the default), azure, anthropic or ollama; http for a deployed agent; mcp for test doubles.")
                    String kind,
            @Option(
                            names = "--url",
                            paramLabel = "URL",
                            required = true,
                            description = "The base URL, such as https://api.openai.com/v1.")
                    String url,
            @Option(
                            names = "--key-env",
                            paramLabel = "VAR",
                            description = "The environment variable that holds the secret.")
                    @Nullable
                    String keyVariable,
            @Option(
                            names = "--concurrency",
                            paramLabel = "N",
                            description = "How many calls at once, over all workers. Default: 64.")
                    @Nullable
                    Integer concurrency,
            @Option(names = "--requests-per-minute", paramLabel = "N", description = "Calls wait beyond this rate.")
                    @Nullable
                    Integer requests,
            @Option(names = "--tokens-per-minute", paramLabel = "N", description = "Calls wait beyond this rate.")
                    @Nullable
                    Integer tokens,
            @Option(
                            names = "--api",
                            paramLabel = "API",
                            description = "For openai and azure: chat or responses. Default: what the model needs.")
                    @Nullable
                    String api,
            @Option(names = "--stream", description = "Ask for streamed replies.") boolean stream,
            @Option(
                            names = "--context",
                            paramLabel = "TOKENS",
                            description = "For ollama: the context length. Default: the server's.")
                    @Nullable
                    Integer context,
            @Option(
                            names = "--key-header",
                            paramLabel = "NAME",
                            description =
                                    "For http and mcp: the header that carries the secret. Default: a bearer token.")
                    @Nullable
                    String keyHeader,
            @Mixin Output output,
            @Mixin Target target) {
        String secret = keyVariable == null ? null : Target.variable(keyVariable);
        if (keyVariable != null && secret == null) {
            // What was typed may be the secret itself.
            throw new BadInput("--key-env takes the name of an environment variable that is set"
                    + (keyVariable.matches("[A-Z][A-Z0-9_]*") ? ", and " + keyVariable + " is not." : "."));
        }
        ObjectNode connection = Json.object()
                .put("name", name)
                .put("kind", kind)
                .put("url", url)
                .put("secret", secret)
                .put("concurrency", concurrency)
                .put("requests_per_minute", requests)
                .put("tokens_per_minute", tokens)
                .put("api", api)
                .put("stream", stream)
                .put("context", context)
                .put("secret_header", keyHeader);
        output.print(
                target.connect().post("connections", Json.bytes(connection)),
                "Saved the connection " + name + "."
                        + (kind.matches("(?i)http|mcp") ? "" : " Its models are " + name + "/MODEL."));
    }

    @Command(description = "List the connections.")
    void list(@Mixin Output output, @Mixin Target target) {
        output.list(target.connect().list("connections"), "name", "kind", "url", "has_secret", "concurrency");
    }

    @Command(description = "Test a connection with a call that costs nothing.")
    int test(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--model", paramLabel = "MODEL", description = "Ask this model for a few tokens instead.")
                    @Nullable
                    String model,
            @Mixin Output output,
            @Mixin Target target) {
        JsonNode trial = target.connect()
                .post(
                        "connections/" + Api.escaped(name) + "/test",
                        Json.bytes(Json.object().put("model", model)));
        output.print(trial, trial.path("message").asText());
        return trial.path("ok").asBoolean() ? Exit.OK : Exit.FAILED;
    }

    @Command(description = "Remove a connection.")
    void remove(@Parameters(paramLabel = "NAME") String name, @Mixin Output output, @Mixin Target target) {
        target.connect().delete("connections/" + Api.escaped(name));
        output.print(Json.object().put("removed", name), "Removed the connection " + name + ".");
    }
}
