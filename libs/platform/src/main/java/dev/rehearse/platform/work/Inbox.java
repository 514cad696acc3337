package dev.rehearse.platform.work;

import dev.rehearse.platform.db.Database;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** One service's jobs in PostgreSQL, as one worker sees them. */
final class Inbox {
    /** The jobs of one batch. */
    record Lane(UUID project, UUID batch, int width) {}

    private final Database database;
    private final String queue;
    private final UUID holder = UUID.randomUUID();

    Inbox(Database database, String queue) {
        this.database = database;
        this.queue = queue;
    }

    /** Adds the jobs that were never added before. */
    void add(List<Job> jobs) {
        database.update(
                """
                with offered (batch, run_index, project, width, message) as (select * from unnest(?, ?, ?, ?, ?)),
                fresh as (
                    insert into platform.marks (queue, batch, run_index) select ?, batch, run_index from offered
                    on conflict do nothing returning queue, batch, run_index)
                insert into platform.jobs (queue, batch, run_index, project, width, message)
                select queue, batch, run_index, project, width, message from fresh join offered using (batch, run_index)
                on conflict do nothing""",
                Database.column(jobs, Job::batch, UUID[]::new),
                Database.column(jobs, Job::index, Integer[]::new),
                Database.column(jobs, Job::project, UUID[]::new),
                Database.column(jobs, Job::width, Integer[]::new),
                Database.column(jobs, Job::message, byte[][]::new),
                queue);
    }

    /** The batches with a job that nobody holds. It hops along the index, reading one row of each. */
    List<Lane> waitingLanes() {
        return database.query(
                """
                with recursive lanes as (
                    (select queue, project, batch, width from platform.jobs where queue = ? and holder is null order by batch limit 1)
                    union all
                    select following.* from lanes, lateral (
                        select queue, project, batch, width from platform.jobs
                        where queue = lanes.queue and holder is null and batch > lanes.batch order by batch limit 1) following)
                select project, batch, width from lanes""", row -> new Lane(row.getObject(1, UUID.class), row.getObject(2, UUID.class), row.getInt(3)), queue);
    }

    /** It waits for the disk: were it lost in a crash of the database, runs that are under way would be claimed again. */
    List<Job> claim(Lane lane, int most) {
        return database.query(
                """
                    update platform.jobs set holder = ?
                    where queue = ? and batch = ? and run_index = any(array(
                        select run_index from platform.jobs where queue = ? and batch = ? and holder is null
                        order by run_index limit ? for update skip locked))
                    returning run_index, attempts, message""",
                row -> new Job(
                        lane.project(), lane.batch(), row.getInt(1), lane.width(), row.getInt(2), row.getBytes(3)),
                holder,
                queue,
                lane.batch(),
                queue,
                lane.batch(),
                most);
    }

    /** Removes those of the jobs that this worker still holds, and returns their indexes. */
    Set<Integer> finish(UUID batch, Integer[] indexes) {
        return new HashSet<>(database.query(
                "delete from platform.jobs where queue = ? and batch = ? and run_index = any(?) and holder = ? returning run_index",
                row -> row.getInt(1),
                queue,
                batch,
                indexes,
                holder));
    }

    void failAttempt(Job job) {
        database.update(
                "update platform.jobs set holder = null, attempts = attempts + 1 where queue = ? and batch = ? and run_index = ? and holder = ?",
                queue,
                job.batch(),
                job.index(),
                holder);
    }

    /** Hands back all that this worker holds but these, at no cost of an attempt. */
    void releaseAllBut(List<Job> kept) {
        database.update(
                """
                update platform.jobs set holder = null
                where queue = ? and holder = ? and (batch, run_index) not in (select * from unnest(?, ?))""",
                queue,
                holder,
                Database.column(kept, Job::batch, UUID[]::new),
                Database.column(kept, Job::index, Integer[]::new));
    }

    /** Other than of last resort. */
    boolean hasWorker() {
        return !database.query(
                        "select from platform.workers where queue = ? and expires_at > now()", row -> true, queue)
                .isEmpty();
    }

    void renewLease(Duration lease, boolean serving) {
        database.update("""
                insert into platform.workers values (?, now() + ? * interval '1 millisecond', case when ? then ? end)
                on conflict (id) do update set expires_at = excluded.expires_at""", holder, lease.toMillis(), serving, queue);
    }

    /** Frees the jobs of workers whose lease ran out. Each loses an attempt, since it may be what killed them. */
    void reclaimExpired() {
        database.update("""
                with dead as (delete from platform.workers where expires_at < now() returning id)
                update platform.jobs set holder = null, attempts = attempts + 1
                where exists (select from dead) and holder in (select id from dead)""");
    }

    void cancel(UUID batch) {
        database.update("insert into platform.cancellations (batch) values (?) on conflict do nothing", batch);
    }

    List<UUID> cancelledAmong(Collection<UUID> batches) {
        return database.query(
                "select batch from platform.cancellations where batch = any(?)",
                row -> row.getObject(1, UUID.class),
                (Object) batches.toArray(UUID[]::new));
    }

    long backlog() {
        return database.query("select count(*) from platform.jobs where queue = ?", row -> row.getLong(1), queue)
                .getFirst();
    }

    /** Marks outlive Kafka's retention, which must be shorter than this. */
    void forgetOldMarks() {
        database.update(
                "delete from platform.marks where queue = ? and accepted_at < now() - interval '30 days'", queue);
        database.update("delete from platform.cancellations where cancelled_at < now() - interval '30 days'");
    }
}
