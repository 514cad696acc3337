package dev.rehearse.scheduler;

import dev.rehearse.platform.telemetry.QueueMeters;
import dev.rehearse.platform.telemetry.StoreGauges;
import dev.rehearse.scheduler.schedule.Schedules;
import io.micrometer.core.instrument.Tags;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;

@Singleton
class SchedulerMeters {
    void watch(@Observes StartupEvent event, QueueMeters queues, StoreGauges gauges) {
        // A queue that has lost all its workers has nobody else to report it.
        List.of("simulation", "sandbox", "judge").forEach(queues::watchInbox);
        gauges.watch(
                List.of("rehearse.schedules.overdue"),
                Tags.empty(),
                "select count(*) from scheduler.schedules s where %s and due < now() - interval '1 minute'"
                        .formatted(Schedules.STARTABLE));
    }
}
