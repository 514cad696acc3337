package dev.rehearse.core.suite;

import static dev.rehearse.core.shape.Key.optional;

import dev.rehearse.core.input.Field;
import dev.rehearse.core.shape.Keys;
import dev.rehearse.core.shape.Shape;
import dev.rehearse.core.text.Words;
import java.util.List;
import java.util.stream.Stream;

/** Reads a suite's {@code agent}. */
final class AgentReader {
    private static final Keys KEYS = new Keys(
            "agent",
            optional("model", ModelRef.SHAPE, "The model that plays the agent, as CONNECTION/MODEL."),
            optional("http", HttpCall.KEYS, "A deployed agent, in place of a model."),
            optional(
                    "command",
                    new Shape.Many(Shape.Plain.SCALAR),
                    "A coding CLI and its arguments, run in the sandbox. A model beside it takes its traffic."),
            optional(
                    "team",
                    TeamReader.SHAPE,
                    "Several agents, of which the first leads. A model or prompt beside it is for them all."),
            optional("env", SandboxReader.VARIABLES, "Variables for the command."),
            optional("local", Shape.Plain.FLAG, "A function in the client that starts the batch, in place of a model."),
            optional("prompt", SuiteBundle.TEXT_OR_FILE, "The system prompt: its text, or {file: PATH}."),
            optional(
                    "documents",
                    new Shape.Many(Shape.Plain.TEXT, Attachments.MAX_DOCUMENTS),
                    "Text, Markdown or PDF files that are added to the prompt."),
            optional(
                    "exit_tool",
                    new Shape.Either(new Shape.Many(Tool.NAME), Shape.Choice.of("none")),
                    "A tool that ends the conversation, a list of them, or none."),
            optional("temperature", Shape.Plain.NUMBER, "Sent to the model only if it is given."));

    static final Shape SHAPE = new Shape.Either(KEYS, Shape.Choice.of("local"));

    private AgentReader() {}

    static Agent read(Field agent, SuiteBundle files, Library library) {
        if (agent.value().asText().equals("local")) {
            return new Agent.Local("", List.of(), null);
        }
        KEYS.check(agent);
        if (agent.get("command").present()) {
            return command(agent, files, library);
        }
        refuse(agent, "an agent without a command", "env");
        if (agent.get("team").present()) {
            refuse(agent, "a team", "http", "local");
        }
        List<String> kinds = Stream.of("model", "http", "local")
                .filter(kind -> kind.equals("local")
                        ? agent.get(kind).orElse(Field::bool, false)
                        : agent.get(kind).present())
                .toList();
        if (kinds.size() > 1) {
            throw agent.get(kinds.get(1))
                    .problem("cannot stand beside " + kinds.getFirst()
                            + ". Keep one of them. A profile drops one with null.");
        }
        Field exit = agent.get("exit_tool");
        List<String> exitTools =
                exit.value().asText().equals("none") ? List.of() : exit.ifPresent(names -> names.list(Tool::name));
        if (kinds.contains("http")) {
            refuse(agent, "an http agent, which has its own", "prompt", "documents", "temperature");
            return new Agent.Http(HttpCall.read(agent.get("http"), library), exitTools);
        }
        String prompt = agent.get("prompt").orElse(files::textOrFile, "");
        List<Suite.Attachment> documents = Attachments.read(agent.get("documents"), files);
        if (kinds.contains("local")) {
            refuse(agent, "a local agent, which has its own", "temperature");
            return new Agent.Local(prompt, documents, exitTools);
        }
        if (agent.get("team").present()) {
            return new Agent.Team(TeamReader.read(agent, files, library), prompt, documents, exitTools);
        }
        return new Agent.Model(
                ModelRef.read(agent.get("model"), library),
                prompt,
                documents,
                exitTools,
                agent.get("temperature").ifPresent(Field::number));
    }

    private static Agent command(Field agent, SuiteBundle files, Library library) {
        refuse(agent, "an agent with a command", "http", "team", "local", "temperature", "exit_tool");
        Field command = agent.get("command");
        if (command.items().isEmpty()
                || (!command.value().isArray() && command.text().strip().contains(" "))) {
            throw command.mustBe("a list of words, such as [my-cli, \"{{goal}}\"]");
        }
        Stream.concat(command.items().stream(), agent.get("env").members().values().stream())
                .forEach(word -> checkPlaceholders(word, agent));
        Agent.Command read = new Agent.Command(
                command.list(SandboxReader::word),
                agent.get("model").ifPresent(model -> ModelRef.read(model, library)),
                agent.get("prompt").orElse(files::textOrFile, ""),
                Attachments.read(agent.get("documents"), files),
                SandboxReader.variables(agent.get("env")));
        if (!read.instructions().isEmpty() && !read.placeholders().contains("prompt")) {
            throw command.problem("would never get the agent's prompt and documents. Give it {{prompt}}.");
        }
        return read;
    }

    private static void checkPlaceholders(Field word, Field agent) {
        List<String> known = List.of("goal", "prompt", "model", "model_url");
        Agent.Command.PLACEHOLDER
                .matcher(SandboxReader.word(word))
                .results()
                .map(found -> found.group(1))
                .forEach(name -> {
                    if (!known.contains(name) && !name.startsWith("vars.")) {
                        throw word.problem("holds {{" + name + "}}. " + Words.hint(name, known));
                    }
                    if ((name.equals("model") && !agent.get("model").present())) {
                        throw word.problem("holds {{model}}, and the agent has no model.");
                    }
                });
    }

    private static void refuse(Field agent, String kind, String... keys) {
        for (String key : keys) {
            if (agent.get(key).present()) {
                throw agent.get(key).problem("is not for " + kind + ".");
            }
        }
    }
}
