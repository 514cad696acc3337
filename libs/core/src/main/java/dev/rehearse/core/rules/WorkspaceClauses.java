package dev.rehearse.core.rules;

import static dev.rehearse.core.shape.Key.optional;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.shape.Key;
import dev.rehearse.core.shape.Shape;
import java.util.List;

/** Reads the architecture rules: those on an agent's diff and its commands. */
public final class WorkspaceClauses {
    private static final Shape TEXTS = new Shape.Many(Shape.Plain.TEXT);
    private static final Shape.Whole COUNT = Shape.Whole.atLeast(0);

    static final List<Key> KEYS = List.of(
            optional("never_changes", TEXTS, "Paths that the agent may not add, change or delete, as in a .gitignore."),
            optional("only_changes", TEXTS, "The only paths that the agent may add, change or delete."),
            optional("never_depends_on", TEXTS, "Packages that it may not declare, import or install: names or globs."),
            optional("never_writes", TEXTS, "Regular expressions that no added line may match."),
            optional("in", TEXTS, "The paths that never_writes is about."),
            optional("never_runs", TEXTS, "Regular expressions that no command of the agent may match."),
            optional("max_files", COUNT, "The change may touch no more files."),
            optional("max_lines", COUNT, "The change may add and remove no more lines."));

    private WorkspaceClauses() {}

    static List<Clause> read(Field rule) {
        return rule.members().entrySet().stream()
                .<Clause>mapMulti((member, clauses) -> {
                    Field value = member.getValue();
                    switch (member.getKey()) {
                        case "never_changes" -> clauses.accept(new Clause.NeverChanges(paths(some(value))));
                        case "only_changes" -> clauses.accept(new Clause.OnlyChanges(paths(some(value))));
                        case "never_depends_on" ->
                            clauses.accept(new Clause.NeverDependsOn(some(value).list(Field::label)));
                        case "never_writes" ->
                            clauses.accept(new Clause.NeverWrites(patterns(value), paths(rule.get("in"))));
                        case "never_runs" -> clauses.accept(new Clause.NeverRuns(patterns(value)));
                        case "max_files" -> clauses.accept(new Clause.MaxFiles(COUNT.read(value)));
                        case "max_lines" -> clauses.accept(new Clause.MaxLines(COUNT.read(value)));
                        default -> {}
                    }
                })
                .toList();
    }

    /** Refuses what would silently match nothing. */
    public static List<String> paths(Field globs) {
        return globs.list(glob -> glob.matching(
                        "(?!!|(?:.*/)?\\.\\.(?:/|$))[^{}\\\\\\n]+",
                        "a path within the repository, with *, ? and ** (write several as a list, and / between folders)")
                .strip());
    }

    private static List<String> patterns(Field patterns) {
        return some(patterns).list(pattern -> {
            try {
                return Pattern.compile(pattern.text()).pattern();
            } catch (PatternSyntaxException e) {
                throw pattern.problem("is not a regular expression: " + e.getDescription() + ".");
            }
        });
    }

    private static Field some(Field list) {
        if (list.items().isEmpty()) {
            throw list.problem("is empty.");
        }
        return list;
    }
}
