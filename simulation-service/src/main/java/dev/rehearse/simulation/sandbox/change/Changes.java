package dev.rehearse.simulation.sandbox.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rehearse.core.run.Fault;
import dev.rehearse.simulation.sandbox.box.Box;
import dev.rehearse.simulation.sandbox.box.Finished;
import dev.rehearse.simulation.sandbox.template.BaseGit;
import dev.rehearse.simulation.scene.Ended;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Reads what differs in a box from its template, whatever the agent did to its own repository. */
public final class Changes {
    private static final int MAX_PATCH_MB = 8;
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String UNREADABLE = "the workspace could not be read";

    private static final String DIFF = """
            cp -p "$GIT_DIR/index" "$GIT_INDEX_FILE"
            git add --all --ignore-errors --no-warn-embedded-repo || [ $? = 1 ]
            git diff-index --cached --patch --binary --no-renames --ignore-submodules refs/baseline
            """;
    private static final String IGNORED = """
            cp -p "$GIT_DIR/index" "$GIT_INDEX_FILE"
            find /written/workspace -mindepth 1 -name .git -prune -o -type d -printf './%P/\\0' -o -printf './%P\\0' 2>/dev/null |
              git check-ignore -z --stdin || true
            """;
    private static final String CONTENTS = """
            git update-index --add --remove -z --stdin
            git archive --format=zip -0 "$(git write-tree)"
            """;

    private final Box box;

    public Changes(Box box) {
        this.box = box;
    }

    /** @param notes is told of files that git could not take */
    public Patch patch(Collection<String> notes) throws Ended, InterruptedException {
        Finished diff = box.run(BaseGit.reading(DIFF).givingData(MAX_PATCH_MB << 20), PATIENCE);
        if (diff.stopped() != null && diff.output().bytes().length == MAX_PATCH_MB << 20) {
            throw Ended.atLimit(MAX_PATCH_MB + " MB of changes");
        }
        if (!diff.succeeded()) {
            throw Ended.inError(Fault.PLATFORM, UNREADABLE + ": git " + diff.account());
        }
        if (!diff.errors().text().isBlank()) {
            notes.add("the diff may lack files. Git said: " + diff.errors().ending());
        }
        return Patch.of(diff.output().bytes());
    }

    /** The topmost ignored folders and files in which something changed. A folder ends with a slash. */
    public List<String> ignored() throws Ended, InterruptedException {
        byte[] listed = BaseGit.run(
                        box,
                        BaseGit.reading(IGNORED).seeing("--ro-bind", Box.WRITTEN, "/written"),
                        Fault.PLATFORM,
                        UNREADABLE)
                .output()
                .bytes();
        List<String> topmost = new ArrayList<>();
        for (String name : new TreeSet<>(BaseGit.names(listed))) {
            String path = name.substring("./".length());
            if (topmost.isEmpty() || !topmost.getLast().endsWith("/") || !path.startsWith(topmost.getLast())) {
                topmost.add(path);
            }
        }
        return topmost;
    }

    /** The template's text files, by path. */
    public Map<String, String> baseline() throws Ended, InterruptedException {
        return texts(BaseGit.reading("git archive --format=zip -0 refs/baseline"));
    }

    /** Those of these files that now exist and are text. */
    public Map<String, String> contents(Collection<String> paths) throws Ended, InterruptedException {
        return paths.isEmpty() ? Map.of() : texts(BaseGit.reading(CONTENTS).reading(BaseGit.listed(paths)));
    }

    private Map<String, String> texts(dev.rehearse.simulation.sandbox.box.Command archive)
            throws Ended, InterruptedException {
        byte[] packed =
                BaseGit.run(box, archive, Fault.PLATFORM, UNREADABLE).output().bytes();
        Map<String, String> texts = new TreeMap<>();
        // Git marks the names that are UTF-8.
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(packed), StandardCharsets.ISO_8859_1)) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                String text = new String(zip.readAllBytes(), UTF_8);
                if (!entry.isDirectory() && text.indexOf('\0') < 0) {
                    texts.put(entry.getName(), text);
                }
            }
        } catch (IOException e) {
            throw Ended.inError(Fault.PLATFORM, UNREADABLE + ": " + e.getMessage());
        }
        return texts;
    }
}
