package dev.rehearse.core.suite;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is under test. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind", defaultImpl = Agent.Model.class)
@JsonSubTypes({
    @JsonSubTypes.Type(value = Agent.Model.class, name = "model"),
    @JsonSubTypes.Type(value = Agent.Http.class, name = "http"),
    @JsonSubTypes.Type(value = Agent.Local.class, name = "local"),
    @JsonSubTypes.Type(value = Agent.Command.class, name = "command"),
    @JsonSubTypes.Type(value = Agent.Team.class, name = "team"),
    @JsonSubTypes.Type(value = Agent.Probe.class, name = "probe")
})
public sealed interface Agent {
    /** How reports name it. */
    String label();

    /** Null leaves the choice to each case. */
    @Nullable
    List<String> exitTools();

    /** Those that play it. */
    default List<ModelRef> models() {
        return List.of();
    }

    default String prompt() {
        return "";
    }

    default List<Suite.Attachment> documents() {
        return List.of();
    }

    /** The prompt, and then the documents. */
    default String instructions() {
        return prompt() + attached(documents());
    }

    private static String attached(List<Suite.Attachment> documents) {
        return documents.stream()
                .map(document -> "\n\n<document name=" + Json.text(document.name()) + ">\n"
                        + document.text().strip() + "\n</document>")
                .collect(joining());
    }

    /** A model, a prompt and the mocked tools. */
    record Model(
            ModelRef model,
            String prompt,
            List<Suite.Attachment> documents,
            @Nullable List<String> exitTools,
            @Nullable Double temperature)
            implements Agent {
        @Override
        public String label() {
            return model.toString();
        }

        @Override
        public List<ModelRef> models() {
            return List.of(model);
        }

        Model on(ModelRef other) {
            return new Model(other, prompt, documents, exitTools, temperature);
        }
    }

    /** A deployed service. */
    record Http(HttpCall http, @Nullable List<String> exitTools) implements Agent {
        @Override
        public String label() {
            return http.connection() + http.path();
        }
    }

    /** A function in the client that started the batch. */
    record Local(
            String prompt,
            List<Suite.Attachment> documents,
            @Nullable List<String> exitTools) implements Agent {
        @Override
        public String label() {
            return "local";
        }
    }

    /**
     * A coding CLI, run in the sandbox.
     *
     * @param model takes all its model traffic; without one, that goes to {@link #DEFAULT_CONNECTIONS}
     */
    record Command(
            List<String> command,
            @Nullable ModelRef model,
            String prompt,
            List<Suite.Attachment> documents,
            Map<String, String> env)
            implements Agent {
        public static final List<String> DEFAULT_CONNECTIONS = List.of("openai", "anthropic");
        public static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{\\s*([\\w.]+)\\s*}}");

        @Override
        public String label() {
            return command.getFirst() + (model == null ? "" : " on " + model);
        }

        @Override
        public List<String> exitTools() {
            return List.of();
        }

        @Override
        public List<ModelRef> models() {
            return Stream.ofNullable(model).toList();
        }

        List<String> placeholders() {
            return Stream.concat(command.stream(), env.values().stream())
                    .flatMap(word -> PLACEHOLDER.matcher(word).results())
                    .map(found -> found.group(1))
                    .toList();
        }

        Command on(ModelRef other) {
            return new Command(command, other, prompt, documents, env);
        }
    }

    /**
     * Several models, of which the first leads.
     *
     * @param sharedPrompt every member gets it, and the documents
     */
    record Team(
            List<TeamMember> members,
            String sharedPrompt,
            List<Suite.Attachment> documents,
            @Nullable List<String> exitTools)
            implements Agent {
        @Override
        public String label() {
            List<String> models = models().stream().map(ModelRef::toString).toList();
            return "team of " + members.size() + " on "
                    + (Set.copyOf(models).size() == 1 ? models.getFirst() : String.join(" + ", models));
        }

        /** One for each member. */
        @Override
        public List<ModelRef> models() {
            return members.stream().map(TeamMember::model).toList();
        }

        /** Every member's, so that a change to any of them shows. */
        @Override
        public String prompt() {
            return (sharedPrompt
                            + members.stream()
                                    .map(member -> "\n\n[" + member.name() + "]\n"
                                            + member.prompt().strip())
                                    .collect(joining()))
                    .strip();
        }

        public TeamMember lead() {
            return members.getFirst();
        }

        public String instructionsOf(TeamMember member) {
            return (sharedPrompt.strip() + "\n\n" + member.prompt()).strip() + attached(documents);
        }

        boolean hasDefaultModel() {
            return !members.stream().allMatch(TeamMember::ownModel);
        }

        Team on(ModelRef other) {
            return new Team(
                    members.stream().map(member -> member.on(other)).toList(), sharedPrompt, documents, exitTools);
        }
    }

    /** A plainly wrong agent, which shows whether a case can fail. */
    record Probe(Habit habit, @Nullable List<String> exitTools) implements Agent {
        public enum Habit {
            DOES_NOTHING,
            CLAIMS_SUCCESS,
            CALLS_EVERYTHING
        }

        @Override
        public String label() {
            return Words.name(habit).replace('_', ' ');
        }
    }
}
