package dev.rehearse.simulation.traces;

import dev.rehearse.platform.outage.Loop;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;

/** Keeps sealing and sweeping traces while the service runs. */
@Singleton
public class TraceUpkeep {
    private final List<Loop> loops;

    TraceUpkeep(TraceSealer sealer, TraceRetention retention) {
        loops = List.of(
                new Loop("trace-sealer", Duration.ofMillis(500), sealer::sealDue),
                new Loop("trace-sweeper", Duration.ofSeconds(5), retention::sweep));
    }

    void start(@Observes StartupEvent event) {
        loops.forEach(Loop::start);
    }

    void stop(@Observes ShutdownEvent event) throws InterruptedException {
        for (Loop loop : loops) {
            loop.stop();
        }
    }
}
