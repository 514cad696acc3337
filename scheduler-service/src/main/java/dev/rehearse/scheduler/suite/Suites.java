package dev.rehearse.scheduler.suite;

import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.repository.Snapshot;
import dev.rehearse.core.suite.Library;
import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.core.suite.Selection;
import dev.rehearse.core.suite.Suite;
import dev.rehearse.core.suite.SuiteBundle;
import dev.rehearse.core.suite.SuiteLoader;
import dev.rehearse.platform.blob.Blobs;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.http.Problem;
import dev.rehearse.scheduler.project.Project;
import dev.rehearse.scheduler.schedule.Schedules;
import dev.rehearse.scheduler.thread.ThreadStore;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jboss.logging.Logger;

/** Stores versions of suites, and keeps each set's schedule in step with its current version. */
@Singleton
public class Suites {
    private static final Logger LOG = Logger.getLogger(Suites.class);

    public record Stored(String name, String version, int cases, int runs, List<String> warnings) {}

    private final Database database;
    private final Blobs blobs;
    private final ThreadStore threads;
    private final Schedules schedules;

    Suites(Database database, Blobs blobs, ThreadStore threads, Schedules schedules) {
        this.database = database;
        this.blobs = blobs;
        this.threads = threads;
        this.schedules = schedules;
    }

    public SuiteBundle files(SuiteVersion stored) {
        return Json.read(blobs.get(stored.project, stored.version), SuiteBundle.class);
    }

    /** For checking a suite before its batch, when neither its connections nor the default judge need exist. */
    public Library library(UUID project) {
        return new ProjectLibrary(project, threads, Optional.of(ModelRef.UNDECIDED));
    }

    /** @param push whether it becomes the current version */
    public Stored store(UUID project, SuiteBundle files, boolean push) {
        return database.inTransaction(() -> {
            if (push) {
                Project.lockDefinitions(project);
            }
            SuiteBundle masked = Project.masks(project).mask(files);
            SuiteLoader loader = new SuiteLoader(masked, library(project));
            if (loader.checksOnly()) {
                String name = loader.checks().name();
                return new Stored(name, insert(project, masked, name, push), 0, 0, List.of());
            }
            Suite suite = push ? loader.validate() : loader.load(Selection.ALL);
            return new Stored(
                    suite.name(),
                    insert(project, masked, suite.name(), push),
                    suite.cases().size(),
                    suite.runs(),
                    suite.warnings());
        });
    }

    /** Its versions stay, since results name them. */
    public void remove(UUID project, String name) {
        database.transact(() -> {
            Project.lockDefinitions(project);
            if (SuiteVersion.update(
                            "pushedAt = null where project = ?1 and name = ?2 and pushedAt is not null", project, name)
                    == 0) {
                throw Problem.notFound("set", name);
            }
            schedules.define(project, name, null);
        });
    }

    /** Takes up the suites that were pushed before schedules were kept. */
    void start(@Observes StartupEvent event) {
        record Name(UUID project, String suite) {}
        database.query(
                        "select project, name from scheduler.sets where criteria_sets is null",
                        row -> new Name(row.getObject(1, UUID.class), row.getString(2)))
                .forEach(name -> database.transact(() -> {
                    Project.lockDefinitions(name.project());
                    SuiteVersion.currentOf(name.project(), name.suite()).ifPresent(current -> {
                        try {
                            takeEffect(current.project, current.name, current.version, files(current));
                        } catch (BadInput e) {
                            LOG.warnf("The schedule of '%s' does not fire: %s", current.name, e.getMessage());
                        }
                    });
                }));
    }

    /** Returns the version. */
    private String insert(UUID project, SuiteBundle files, String name, boolean push) {
        String version = blobs.put(project, Json.bytes(files));
        // A worker reads a repository by itself, and only to make a template.
        files.files().forEach((entry, content) -> {
            if (Snapshot.isEntry(entry)) {
                blobs.put(project, content);
            }
        });
        // Not now(): a transaction that waited for the lock began before the one that it follows.
        database.update("""
                insert into scheduler.suite_versions as old (project, name, version, pushed_at)
                values (?, ?, ?, case when ? then clock_timestamp() end)
                on conflict (project, version) do update set pushed_at = coalesce(excluded.pushed_at, old.pushed_at)""", project, name, version, push);
        if (push) {
            takeEffect(project, name, version, files);
        }
        return version;
    }

    private void takeEffect(UUID project, String name, String version, SuiteBundle files) {
        SuiteLoader loader = new SuiteLoader(files, Library.NONE);
        database.update(
                "update scheduler.suite_versions set criteria_sets = ? where project = ? and version = ?",
                loader.criteriaSets().toArray(String[]::new),
                project,
                version);
        schedules.define(project, name, loader.schedule());
    }
}
