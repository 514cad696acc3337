package dev.rehearse.platform.work;

import dev.rehearse.platform.Settings;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.limit.ProjectLimits;
import dev.rehearse.platform.message.Outbox;
import dev.rehearse.platform.telemetry.QueueMeters;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Starts this process's workers, and drains them when it stops. */
@Singleton
public class Workers {
    private final Database database;
    private final Outbox outbox;
    private final Settings settings;
    private final ProjectLimits limits;
    private final QueueMeters meters;
    private final List<Worker> started = new CopyOnWriteArrayList<>();

    Workers(Database database, Outbox outbox, Settings settings, QueueMeters meters, ProjectLimits limits) {
        this.limits = limits;
        this.database = database;
        this.outbox = outbox;
        this.settings = settings;
        this.meters = meters;
    }

    public Worker start(String queue, Worker.Handler handler) {
        return start(queue, new Worker.Offer(settings.slots(), false), handler);
    }

    public Worker start(String queue, Worker.Offer offer, Worker.Handler handler) {
        Worker worker = new Worker(queue, offer, handler, database, outbox, settings, meters, limits);
        worker.start();
        started.add(worker);
        return worker;
    }

    void stop(@Observes ShutdownDelayInitiatedEvent event) throws InterruptedException {
        Instant deadline = Instant.now().plus(settings.drain());
        for (Worker worker : started) {
            worker.stopClaiming();
        }
        for (Worker worker : started) {
            worker.drain(deadline);
        }
    }
}
