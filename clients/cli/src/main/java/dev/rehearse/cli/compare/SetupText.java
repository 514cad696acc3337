package dev.rehearse.cli.compare;

import static java.util.stream.Collectors.joining;

import dev.rehearse.core.compare.Aligned;
import dev.rehearse.core.compare.SetupChange;
import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What differs in the model, the commit, the tools and the prompt. */
public final class SetupText {
    private static final int PROMPT_LINES = 20;
    private static final int COMMIT_DIGITS = 10;

    private SetupText() {}

    static List<String> lines(SetupChange setup) {
        return lines(setup, true);
    }

    public static List<String> apartFromPrompt(SetupChange setup) {
        return lines(setup, false);
    }

    private static List<String> lines(SetupChange setup, boolean withPrompt) {
        List<String> lines = new ArrayList<>();
        if (setup.models() != null) {
            lines.add("Model: " + String.join(", ", setup.models().a()) + " → "
                    + String.join(", ", setup.models().b()));
        }
        if (setup.commits() != null && setup.commits().differs()) {
            lines.add("Commit: " + abbreviated(setup.commits().a()) + " → "
                    + abbreviated(setup.commits().b()));
        }
        ComparisonText.listed("Tools added", setup.toolsAdded()).ifPresent(lines::add);
        ComparisonText.listed("Tools removed", setup.toolsRemoved()).ifPresent(lines::add);
        List<Aligned> changed = setup.prompt().stream()
                .filter(line -> line.in() != Aligned.In.BOTH)
                .toList();
        if (withPrompt && !changed.isEmpty()) {
            lines.add("Prompt:");
            changed.stream()
                    .limit(PROMPT_LINES)
                    .forEach(line -> lines.add("  " + CaseText.mark(line) + " "
                            + Words.shorten(line.text().replace('\t', ' '), 400)));
            if (changed.size() > PROMPT_LINES) {
                lines.add("  " + ComparisonText.more(changed.size() - PROMPT_LINES));
            }
        }
        if (setup.promptVaries()) {
            lines.add("The prompt varies between runs, and only one of each side was compared.");
        }
        List<String> known = Stream.of("model", "prompt", "tools")
                .filter(part -> !setup.unknown().contains(part))
                .toList();
        if (lines.isEmpty() && changed.isEmpty() && !known.isEmpty()) {
            lines.add("Nothing in: " + String.join(", ", known).replace("tools", "tool names"));
        }
        if (setup.commits() != null && !setup.commits().differs()) {
            lines.add("Both sides ran the commit " + abbreviated(setup.commits().a()) + ".");
        }
        if (!known.isEmpty()) {
            ComparisonText.listed("Not recorded on both sides", setup.unknown()).ifPresent(lines::add);
        }
        return lines;
    }

    private static String abbreviated(List<String> commits) {
        return commits.stream()
                .map(commit -> commit.substring(0, Math.min(COMMIT_DIGITS, commit.length())))
                .collect(joining(", "));
    }
}
