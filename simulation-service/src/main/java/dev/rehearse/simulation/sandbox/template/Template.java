package dev.rehearse.simulation.sandbox.template;

import java.nio.file.Path;
import java.util.List;

/**
 * A commit, checked out and set up. Its folder holds work/ (what sandboxes start from) and base/, a repository that no agent
 * sees, whose ref {@code baseline} is what a diff is taken against.
 *
 * @param tree of the commit, with its hidden files
 */
public record Template(Path folder, String tree, List<String> hidden) {
    public String key() {
        return String.valueOf(folder.getFileName());
    }
}
