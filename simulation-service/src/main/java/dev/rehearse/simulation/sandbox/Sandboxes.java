package dev.rehearse.simulation.sandbox;

import static java.util.Objects.requireNonNull;

import dev.rehearse.core.run.Fault;
import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.core.suite.Sandbox;
import dev.rehearse.platform.Settings;
import dev.rehearse.platform.blob.Blobs;
import dev.rehearse.platform.catalog.Catalog;
import dev.rehearse.platform.outage.Outages;
import dev.rehearse.platform.work.Job;
import dev.rehearse.simulation.sandbox.box.Isolation;
import dev.rehearse.simulation.sandbox.search.CodeIndexes;
import dev.rehearse.simulation.sandbox.search.Meaning;
import dev.rehearse.simulation.sandbox.template.Template;
import dev.rehearse.simulation.sandbox.template.Templates;
import dev.rehearse.simulation.sandbox.tools.BuiltInTools;
import dev.rehearse.simulation.sandbox.tools.SearchTool;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.scene.Scene;
import dev.rehearse.simulation.scene.Toolbox;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.List;

/** This worker's means of running sandboxes, as its operator set them. */
@Singleton
public class Sandboxes {
    private final Settings.Sandbox settings;
    private final Blobs blobs;
    private final Isolation isolation;
    private final Templates templates;
    private final Catalog catalog;
    private final CodeIndexes indexes = new CodeIndexes();

    Sandboxes(Settings settings, Blobs blobs, Catalog catalog) {
        this.catalog = catalog;
        this.settings = settings.sandbox();
        this.blobs = blobs;
        Path folder = this.settings.folder().toAbsolutePath();
        this.isolation = new Isolation(
                this.settings.tools().orElse(List.of()).stream()
                        .map(Path::toAbsolutePath)
                        .toList(),
                List.of(folder, Path.of("").toAbsolutePath(), Path.of(System.getProperty("user.home"))));
        this.templates = new Templates(isolation, folder, this.settings.setupNetwork());
        if (this.settings.enabled()) {
            Thread.ofVirtual().start(templates::sweep);
        }
    }

    /** The caller closes it. */
    public SandboxRun run(Job job, Scene scene, SandboxRun.Hiring hiring) {
        Sandbox sandbox = requireNonNull(scene.suite.sandbox());
        return new SandboxRun(isolation, () -> prepare(job, sandbox), scene, hiring);
    }

    public Toolbox tools(Job job, Scene scene, Premises premises, Template template)
            throws Ended, InterruptedException {
        ModelRef model = requireNonNull(scene.suite.sandbox()).embeddings();
        Meaning meaning = model == null
                ? null
                : Outages.outlastAside(() -> new Meaning(
                        job.project() + " "
                                + catalog.address(job.project(), job.batch(), model.connection())
                                        .orElse("") + " " + model.model(),
                        catalog.embedder(job.project(), job.batch(), model)));
        return new BuiltInTools(scene, premises, new SearchTool(scene, premises, template, indexes, meaning));
    }

    private Template prepare(Job job, Sandbox sandbox) throws Ended, InterruptedException {
        if (!settings.enabled()) {
            throw Ended.inError(
                    Fault.PLATFORM,
                    "no worker takes sandbox runs. The operator enables one with REHEARSE_SANDBOX_ENABLED=true");
        }
        if (sandbox.resources().memoryMb() + sandbox.resources().diskMb() > settings.maxMb()) {
            throw Ended.inError(
                    Fault.SUITE,
                    "limits.memory and limits.disk add up to more than the " + settings.maxMb()
                            + " MB that REHEARSE_SANDBOX_MAX_MB allows a run");
        }
        return templates.prepare(
                job.project(),
                job.batch(),
                sandbox,
                () -> Outages.outlastAside(
                        () -> blobs.get(job.project(), sandbox.repo().blob())));
    }
}
