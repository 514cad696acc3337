package dev.rehearse.simulation.sandbox.tools;

import static java.util.stream.Collectors.joining;

import dev.rehearse.core.run.Fault;
import dev.rehearse.core.text.Words;
import dev.rehearse.models.ModelFailure;
import dev.rehearse.simulation.sandbox.Premises;
import dev.rehearse.simulation.sandbox.change.Changes;
import dev.rehearse.simulation.sandbox.search.CodeIndexes;
import dev.rehearse.simulation.sandbox.search.CodeSearch;
import dev.rehearse.simulation.sandbox.search.Hit;
import dev.rehearse.simulation.sandbox.search.Meaning;
import dev.rehearse.simulation.sandbox.search.TooLargeToIndex;
import dev.rehearse.simulation.sandbox.template.Template;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.scene.Scene;
import dev.rehearse.simulation.world.ToolAnswer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The built-in search. Its time is not charged, or the run that happens to build the index would be the slow one. */
public final class SearchTool {
    private static final int HITS = 8;

    /** Carries the end of the run through the index. */
    private static final class Unreadable extends RuntimeException {
        final Ended ended;

        Unreadable(Ended ended) {
            this.ended = ended;
        }
    }

    private final Scene scene;
    private final Changes changes;
    private final CodeSearch index;
    private final boolean byMeaning;
    private boolean stale;

    public SearchTool(
            Scene scene, Premises premises, Template template, CodeIndexes indexes, @Nullable Meaning meaning) {
        this.scene = scene;
        this.changes = new Changes(premises.workspace().box());
        this.byMeaning = meaning != null;
        this.index = indexes.open(template.key(), this::baseline, meaning);
    }

    /** The next search first looks for what has changed. */
    void expectChanges() {
        stale = true;
    }

    ToolAnswer search(String query) throws Ended, InterruptedException {
        if (!byMeaning) {
            scene.notes.add(
                    "the search tool matched keywords alone, since the sandbox names no model under embeddings");
        }
        try {
            refresh();
            List<Hit> hits = index.search(query, HITS);
            return FileTools.said(Words.count(hits.size(), "result")
                    + hits.stream()
                            .map(hit -> "\n\n" + hit.path() + ":" + hit.fromLine() + "-" + hit.toLine() + "\n"
                                    + hit.text().stripTrailing())
                            .collect(joining()));
        } catch (ModelFailure e) {
            throw Ended.inError(Fault.SUITE, "the search tool's embeddings failed: " + e.reason());
        } catch (TooLargeToIndex e) {
            throw Ended.inError(Fault.PLATFORM, String.valueOf(e.getMessage()));
        } catch (Unreadable e) {
            throw e.ended;
        } finally {
            if (byMeaning) {
                scene.overhead.put("embeddings", index.usage());
            }
        }
    }

    private void refresh() throws Ended, InterruptedException {
        if (stale) {
            List<String> paths = changes.patch(new ArrayList<>()).paths();
            Map<String, String> texts = changes.contents(paths);
            index.update(paths.stream()
                    .collect(Collectors.toMap(path -> path, path -> Optional.ofNullable(texts.get(path)))));
            stale = false;
        }
    }

    private Map<String, String> baseline() throws InterruptedException {
        try {
            return changes.baseline();
        } catch (Ended e) {
            throw new Unreadable(e);
        }
    }
}
