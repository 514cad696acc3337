package dev.rehearse.gpu.lane;

import dev.rehearse.platform.db.Database;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One process's hold on one lane, in PostgreSQL. Each statement counts only while it is still the holder. */
record Tenure(Database database, String lane, UUID holder, Duration stillBusy) {
    private static final String RUNNING_MEAN = "mean_ms = coalesce(0.8 * mean_ms + 0.2 * ?::real, mean_ms, ?::real)";

    /**
     * Takes a lane that nobody holds. The jobs of its last holder are free again, and the one that was under way loses an attempt,
     * since it may be what killed that holder.
     */
    static Optional<Tenure> take(Database database, String lane, Duration lease) {
        UUID holder = UUID.randomUUID();
        return database.inTransaction(() -> database
                .query(
                        """
                        update gpu.lanes set holder = ?, lease_until = now() + ?::interval where address = ? and lease_until <= now()
                        returning greatest(0, ceil(extract(epoch from busy_until - now()) * 1000))""",
                        row -> new Tenure(database, lane, holder, Duration.ofMillis(row.getLong(1))),
                        holder,
                        lease.toString(),
                        lane)
                .stream()
                .findFirst()
                .map(Tenure::freeJobs));
    }

    boolean renew(Duration lease) {
        return database.update(
                        "update gpu.lanes set lease_until = now() + ?::interval where address = ? and holder = ?",
                        lease.toString(),
                        lane,
                        holder)
                > 0;
    }

    /** Stores until when the model may be busy. Returns whether the call may go ahead: the lane is still ours, and the job still wanted. */
    boolean announce(UUID job, Duration atMost, @Nullable Duration lastTook) {
        Long took = lastTook == null ? null : lastTook.toMillis();
        return database.update("""
                with begun as (update gpu.jobs set started = true where id = ? and taken_by = ? and finished_at is null and wanted_until > now() returning id)
                update gpu.lanes set busy_until = clock_timestamp() + ?::interval, %s
                where address = ? and holder = ? and exists (select from begun)""".formatted(RUNNING_MEAN), job, holder, atMost.toString(), took, took, lane, holder)
                > 0;
    }

    /** Says for how much longer the model may be busy, now that no call is under way. */
    void settle(Duration left, @Nullable Duration lastTook) {
        Long took = lastTook == null ? null : lastTook.toMillis();
        database.update(
                "update gpu.lanes set busy_until = now() + ?::interval, " + RUNNING_MEAN
                        + " where address = ? and holder = ?",
                left.toString(),
                took,
                took,
                lane,
                holder);
    }

    void giveUp() {
        database.update(
                "update gpu.lanes set holder = null, lease_until = now() where address = ? and holder = ?",
                lane,
                holder);
    }

    private Tenure freeJobs() {
        database.update(
                "update gpu.jobs set taken_by = null, attempts = attempts + started::int, started = false where lane = ? and finished_at is null and taken_by is not null",
                lane);
        return this;
    }
}
