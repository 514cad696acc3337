package dev.rehearse.gpu.lane;

import dev.rehearse.gpu.queue.Job;
import dev.rehearse.gpu.queue.Jobs;
import dev.rehearse.gpu.queue.Rulings;
import dev.rehearse.platform.Settings;
import dev.rehearse.platform.blob.Screenshots;
import dev.rehearse.platform.catalog.Catalog;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.outage.Loop;
import dev.rehearse.platform.telemetry.QueueMeters;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Takes up the lanes that have work and no holder, keeps them, and gives them up when they are idle. */
@Singleton
public class Lanes {
    private final Database database;
    private final Settings settings;
    private final Sitting.Tools tools;
    private final Map<String, LaneWorker> held = new ConcurrentHashMap<>();
    private final Loop keeper = new Loop("gpu-lanes", Duration.ofMillis(500), this::tend);
    private final Loop sweeper;

    Lanes(
            Database database,
            Settings settings,
            Jobs jobs,
            Rulings rulings,
            Catalog catalog,
            Screenshots screenshots,
            QueueMeters meters) {
        this.database = database;
        this.settings = settings;
        this.tools =
                new Sitting.Tools(jobs, rulings, catalog, screenshots, settings.vision(), meters.attemptsAt("gpu"));
        this.sweeper = new Loop("gpu-sweeper", Duration.ofMinutes(1), jobs::sweep);
    }

    void start(@Observes StartupEvent event) {
        keeper.start();
        sweeper.start();
    }

    void stop(@Observes @Priority(10) ShutdownEvent event) throws InterruptedException {
        sweeper.stop();
        keeper.stop();
        for (LaneWorker worker : held.values()) {
            worker.tenure().renew(settings.drain().plus(settings.lease()));
        }
        Instant deadline = Instant.now().plus(settings.drain());
        for (LaneWorker worker : held.values()) {
            worker.stop(Duration.between(Instant.now(), deadline));
        }
    }

    void wake(@Observes Job added) {
        Optional.ofNullable(held.get(added.lane())).ifPresentOrElse(LaneWorker::wake, keeper::wake);
    }

    private boolean tend() {
        try {
            for (LaneWorker worker : List.copyOf(held.values())) {
                if (worker.idle() || !worker.tenure().renew(settings.lease())) {
                    held.remove(worker.tenure().lane());
                    worker.stop(Duration.ZERO);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        for (String lane : database.query(
                "select address from gpu.lanes where lease_until <= now() and exists (select from gpu.jobs where lane = address and finished_at is null)",
                row -> row.getString(1))) {
            if (!held.containsKey(lane)) {
                Tenure.take(database, lane, settings.lease())
                        .ifPresent(tenure -> held.put(lane, new LaneWorker(tenure, tools)));
            }
        }
        return false;
    }
}
