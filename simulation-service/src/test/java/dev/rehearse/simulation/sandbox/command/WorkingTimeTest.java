package dev.rehearse.simulation.sandbox.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rehearse.models.TimeBudget;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class WorkingTimeTest {
    private final TimeBudget budget = new TimeBudget(Duration.ofHours(1));
    private final AtomicLong nanos = new AtomicLong();
    private final WorkingTime time = new WorkingTime(budget, nanos::get);

    private void pass(int seconds) {
        nanos.addAndGet(Duration.ofSeconds(seconds).toNanos());
    }

    @Test
    void aWaitForTheProviderIsNotCharged() {
        pass(3);
        time.callBegan();
        pass(60);
        time.callEnded(Duration.ofSeconds(2));
        pass(4);
        time.catchUp();

        assertThat(budget.spent()).hasSeconds(9);
    }

    @Test
    void callsThatOverlapAreChargedOnce() {
        time.callBegan();
        pass(4);
        time.callBegan();
        pass(1);
        time.callEnded(Duration.ofSeconds(1));
        pass(5);
        time.callEnded(Duration.ofSeconds(10));

        assertThat(budget.spent()).hasSeconds(10);
    }
}
