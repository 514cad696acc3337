package dev.rehearse.gpu.queue;

import dev.rehearse.core.json.Json;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.evaluation.Evaluation;
import dev.rehearse.platform.telemetry.QueueMeters;
import dev.rehearse.platform.telemetry.StoreGauges;
import io.micrometer.core.instrument.Tags;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How the queue stands, as one project may see it. */
@Singleton
@Startup
public class Standings {
    private static final int MOST_LISTED = 100;

    /** Each other project has one turn for each of this one's. */
    private static final String TICKETS = """
            with counts as (select lane, project, count(*) as waiting from gpu.jobs where %1$s group by 1, 2),
            own as (select *, row_number() over (partition by lane order by place) as turn from gpu.jobs where project = ? and %1$s)
            select id, run, lane, started, attempts, queued_at, mean_ms,
                turn + (select coalesce(sum(least(waiting, turn)), 0) from counts where lane = own.lane and project <> own.project) as ahead
            from own join gpu.lanes on address = lane""".formatted(Jobs.OPEN);

    /**
     * @param place 1 for the next, or for the one that the model is working on. Other projects' later jobs can still come before it
     * @param expectedWaitMs until its verdict; absent until the lane has answered once
     */
    public record Ticket(
            UUID id,
            String lane,
            boolean running,
            long place,
            @Nullable Long expectedWaitMs,
            int attempts,
            Instant queuedAt) {}

    /** @param waiting of all projects */
    public record Lane(
            String address,
            long waiting,
            boolean busy,
            @Nullable Long meanMs) {}

    public record SetAside(
            UUID run, UUID batch, Instant at, @Nullable String cause) {}

    public record Overview(List<Lane> lanes, List<Ticket> jobs, List<SetAside> setAside) {}

    private final Database database;

    Standings(Database database, StoreGauges gauges) {
        this.database = database;
        gauges.watch(
                QueueMeters.DEPTH,
                Tags.of("queue", "gpu"),
                "select count(*), extract(epoch from now() - min(queued_at) filter (where not started)) from gpu.jobs where "
                        + Jobs.OPEN);
    }

    public Optional<Ticket> ticket(UUID project, UUID id) {
        return database.query(TICKETS + " where id = ?", Standings::ticket, project, id).stream()
                .findFirst();
    }

    public long waiting(UUID project) {
        return database.query(
                        "select count(*) from gpu.jobs where project = ? and " + Jobs.OPEN,
                        row -> row.getLong(1),
                        project)
                .getFirst();
    }

    /** About when one of the project's jobs will next leave the queue. */
    public Duration nextVerdictIn(UUID project) {
        return Duration.ofMillis(database.query(
                        "select coalesce(min(mean_ms), 5000) from gpu.lanes join gpu.turns on lane = address where project = ?",
                        row -> (long) row.getFloat(1),
                        project)
                .getFirst());
    }

    public Overview overview(UUID project) {
        return new Overview(
                database.query(
                        """
                        select address, (select count(*) from gpu.jobs where lane = address and %s), busy_until > now(), mean_ms::bigint
                        from gpu.lanes join gpu.turns on lane = address where project = ? and address <> '' order by address""".formatted(Jobs.OPEN),
                        row -> new Lane(
                                row.getString(1), row.getLong(2), row.getBoolean(3), row.getObject(4, Long.class)),
                        project),
                database.query(TICKETS + " order by place limit " + MOST_LISTED, Standings::ticket, project),
                database.query(
                        "select run, batch, finished_at, answer from gpu.jobs where project = ? and set_aside order by finished_at desc limit 20",
                        row -> new SetAside(
                                row.getObject(1, UUID.class),
                                row.getObject(2, UUID.class),
                                row.getTimestamp(3).toInstant(),
                                Json.read(row.getBytes(4), Evaluation.class).failureReason()),
                        project));
    }

    private static Ticket ticket(ResultSet row) throws SQLException {
        long place = row.getBoolean("started") ? 1 : row.getLong("ahead");
        Float mean = row.getObject("mean_ms", Float.class);
        return new Ticket(
                row.getObject("id", UUID.class),
                row.getString("lane"),
                row.getBoolean("started"),
                place,
                mean == null ? null : (Long) (long) (place * mean),
                row.getInt("attempts"),
                row.getTimestamp("queued_at").toInstant());
    }
}
