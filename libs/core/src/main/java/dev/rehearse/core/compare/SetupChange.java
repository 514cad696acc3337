package dev.rehearse.core.compare;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What differs between the two agents.
 *
 * @param models null where they are the same
 * @param commits those of the sandboxes, also where they are the same; null unless both sides have one
 * @param prompt the two prompts' lines; empty where they are the same
 * @param promptVaries whether a side has several prompts, of which one was compared
 * @param unknown those of model, prompt and tools that a side does not record
 */
public record SetupChange(
        @Nullable Pair<List<String>> models,
        @Nullable Pair<List<String>> commits,
        List<Aligned> prompt,
        boolean promptVaries,
        List<String> toolsAdded,
        List<String> toolsRemoved,
        List<String> unknown) {

    static SetupChange of(Pair<Setups> sides) {
        Pair<List<String>> models = sides.map(side -> List.copyOf(side.models));
        Pair<List<String>> prompts =
                sides.map(side -> requireNonNullElse(side.prompt, "").lines().toList());
        boolean modelsKnown = models.both(side -> !side.isEmpty());
        boolean promptsKnown = sides.both(side -> side.prompt != null);
        boolean toolsKnown = sides.both(side -> !side.tools.isEmpty());
        return new SetupChange(
                modelsKnown && models.differs() ? models : null,
                sides.both(side -> !side.commits.isEmpty()) ? sides.map(side -> List.copyOf(side.commits)) : null,
                promptsKnown && prompts.differs() ? Aligned.of(prompts.a(), prompts.b()) : List.of(),
                sides.a().promptVaries || sides.b().promptVaries,
                toolsKnown ? Pairing.onlyIn(sides.b().tools, sides.a().tools) : List.of(),
                toolsKnown ? Pairing.onlyIn(sides.a().tools, sides.b().tools) : List.of(),
                Stream.of(modelsKnown ? "" : "model", promptsKnown ? "" : "prompt", toolsKnown ? "" : "tools")
                        .filter(part -> !part.isEmpty())
                        .toList());
    }
}
