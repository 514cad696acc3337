package dev.rehearse.simulation.sandbox.template;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rehearse.core.repository.Snapshot;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.suite.Sandbox;
import dev.rehearse.core.text.PathGlob;
import dev.rehearse.simulation.sandbox.box.Isolation;
import dev.rehearse.simulation.scene.Ended;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.jboss.logging.Logger;

/** This worker's templates. Each is made once, and no project sees another's. */
public final class Templates {
    private static final Logger LOG = Logger.getLogger(Templates.class);
    private static final String HIDDEN = "hidden";

    /** Gives the packed snapshot. It is only asked when a template has to be made. */
    @FunctionalInterface
    public interface Source {
        byte[] read() throws InterruptedException;
    }

    private final Isolation isolation;
    private final Shelf shelf;
    private final boolean setupOnline;
    /** So that a batch tries a failing set-up once, and not once for each run. */
    private final Cache<UUID, Ended> failures =
            Caffeine.newBuilder().maximumSize(1000).build();

    public Templates(Isolation isolation, Path folder, boolean setupOnline) {
        this.isolation = isolation;
        this.shelf = new Shelf(folder);
        this.setupOnline = setupOnline;
    }

    public Template prepare(UUID project, UUID batch, Sandbox sandbox, Source source)
            throws Ended, InterruptedException {
        Snapshot snapshot = sandbox.repo().snapshot();
        if (snapshot.failure() != null) {
            throw Ended.inError(Fault.SUITE, "the repository could not be cloned. " + snapshot.failure());
        }
        List<?> setup = List.of(
                project, sandbox.setup(), sandbox.env(), isolation.tools().toString());
        try {
            Path folder = shelf.get(
                    List.of(setup, snapshot.commit(), snapshot.tree(), sandbox.hidden(), sandbox.setupFiles()),
                    draft -> {
                        Ended earlier = failures.getIfPresent(batch);
                        if (earlier != null) {
                            throw earlier;
                        }
                        try {
                            build(draft, sandbox, setup, source.read());
                        } catch (Ended failure) {
                            failures.put(batch, failure);
                            throw failure;
                        }
                    });
            return new Template(folder, snapshot.tree(), BaseGit.names(Files.readAllBytes(folder.resolve(HIDDEN))));
        } catch (IOException e) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            throw Ended.inError(Fault.PLATFORM, "the sandbox's template could not be stored: " + e);
        }
    }

    public void sweep() {
        try {
            shelf.sweep();
        } catch (IOException e) {
            LOG.warn("Old templates of sandboxes could not be removed", e);
        }
    }

    private void build(Path folder, Sandbox sandbox, List<?> setup, byte[] packed)
            throws IOException, Ended, InterruptedException {
        TemplateBuild build = new TemplateBuild(isolation, sandbox, folder);
        build.tryIsolation();
        List<TemplateBuild.Entry> all = build.unpack(packed);
        List<TemplateBuild.Entry> visible = among(all, sandbox.hidden(), false);
        Files.write(
                folder.resolve(HIDDEN),
                BaseGit.listed(among(all, sandbox.hidden(), true).stream()
                        .map(TemplateBuild.Entry::path)
                        .toList()));
        if (sandbox.setupFiles().isEmpty()) {
            build.checkOut(visible);
            build.setUp(setupOnline);
        } else {
            List<TemplateBuild.Entry> needed = among(visible, sandbox.setupFiles(), true);
            Path dependencies = shelf.get(List.of(setup, needed), draft -> {
                TemplateBuild alone = new TemplateBuild(isolation, sandbox, draft);
                alone.unpack(packed);
                alone.checkOut(needed);
                alone.setUp(setupOnline);
            });
            Shelf.link(dependencies.resolve("work"), folder.resolve("work"));
            build.checkOut(visible);
        }
        build.fixBaseline();
    }

    private static List<TemplateBuild.Entry> among(
            List<TemplateBuild.Entry> files, List<String> globs, boolean matching) {
        return files.stream()
                .filter(file -> PathGlob.matchesAny(globs, file.path()) == matching)
                .toList();
    }
}
