package dev.rehearse.core.compare;

import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.Setup;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The models, tools, commits and prompt that a side's runs were played with. */
final class Setups {
    final SortedSet<String> models = new TreeSet<>();
    final SortedSet<String> tools = new TreeSet<>();
    final SortedSet<String> commits = new TreeSet<>();

    /** Only one is kept: that of the first case by name, so that the other side most likely keeps the same case's. */
    @Nullable
    String prompt;

    boolean promptVaries;
    private String promptCase = "";

    void add(Run run) {
        if (run.sandbox() != null && !run.sandbox().commit().isEmpty()) {
            commits.add(run.sandbox().commit());
        }
        Setup setup = run.setup();
        if (setup == null) {
            return;
        }
        if (setup.model() != null) {
            models.add(setup.model());
        }
        tools.addAll(setup.tools());
        if (setup.prompt() != null) {
            promptVaries |= prompt != null && !prompt.equals(setup.prompt());
            if (prompt == null || run.caseName().compareTo(promptCase) < 0) {
                prompt = setup.prompt();
                promptCase = run.caseName();
            }
        }
    }
}
