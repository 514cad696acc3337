package dev.rehearse.platform.work;

import dev.rehearse.platform.db.Database;
import jakarta.inject.Singleton;
import java.util.List;

/** The work that waits on the whole platform, and who is there to do it. */
@Singleton
public class Backlogs {
    /** @param backlog jobs that are not finished */
    public record Queue(String queue, int workers, long backlog) {}

    private final Database database;

    Backlogs(Database database) {
        this.database = database;
    }

    /** Those that have a live worker or a job. */
    public List<Queue> queues() {
        return database.query("""
                select queue, coalesce(workers, 0), coalesce(backlog, 0)
                from (select queue, count(*) as workers from platform.workers
                      where queue is not null and expires_at > now() group by queue) live
                full join (select queue, count(*) as backlog from platform.jobs group by queue) waiting using (queue)
                order by queue""", row -> new Queue(row.getString(1), row.getInt(2), row.getLong(3)));
    }

    /** Messages that Kafka has not taken yet. */
    public long unsent() {
        return database.query("select count(*) from platform.outbox", row -> row.getLong(1))
                .getFirst();
    }
}
