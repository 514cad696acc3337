package dev.rehearse.scheduler.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.json.Json;
import dev.rehearse.core.suite.Schedule;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.http.Problem;
import dev.rehearse.platform.message.Message;
import dev.rehearse.platform.message.Outbox;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps each set's schedule, and announces every change in its transaction. Times are the database's, so replicas agree. */
@Singleton
public class Schedules {
    private static final String ROWS =
            "select s.project, s.suite, s.schedule, s.paused, s.due, s.problem from scheduler.schedules s ";

    /** A command's batch and a backtest have a set's name too, but they do not hold up its schedule. */
    public static final String STARTABLE = """
            not paused and not exists (select from scheduler.batches b
                where b.project = s.project and b.suite = s.suite and not finished and not attended and request_hash <> '')""";

    private static final String DUE = """
            join scheduler.projects p on p.id = s.project where due <= now() and %s
            order by due limit 1 for update of s skip locked for key share of p skip locked""".formatted(STARTABLE);

    private final Database database;
    private final Outbox outbox;

    Schedules(Database database, Outbox outbox) {
        this.database = database;
        this.outbox = outbox;
    }

    public Map<String, StoredSchedule> bySuite(UUID project) {
        return select("where project = ?", project).stream()
                .collect(Collectors.toMap(StoredSchedule::suite, Function.identity()));
    }

    public Optional<StoredSchedule> find(UUID project, String suite) {
        return select("where project = ? and suite = ?", project, suite).stream()
                .findFirst();
    }

    /** Within a transaction. The same times keep their phase, and a pause holds until {@code enabled} itself changes. */
    public void define(UUID project, String suite, @Nullable Schedule schedule) {
        StoredSchedule old = lock(project, suite).orElse(null);
        if (schedule == null) {
            if (old != null) {
                database.update("delete from scheduler.schedules where project = ? and suite = ?", project, suite);
                outbox.add(new Message.ScheduleChanged(project, suite, now(), null, null, null));
            }
            return;
        }
        boolean paused =
                (old != null && old.schedule().enabled() == schedule.enabled()) ? old.paused() : !schedule.enabled();
        Instant due =
                old == null || !old.schedule().hasTimesOf(schedule) ? nextSlot(schedule, null) : dueOnceSaved(old);
        save(new StoredSchedule(project, suite, schedule, paused, due, null), null, null);
    }

    /** What was missed during a pause is not made up for. */
    public StoredSchedule pause(UUID project, String suite, boolean paused) {
        return database.inTransaction(() -> {
            StoredSchedule old = lock(project, suite)
                    .orElseThrow(() -> new Problem(409, "The set '" + suite + "' has no schedule."));
            if (old.paused() == paused) {
                return old;
            }
            StoredSchedule changed =
                    new StoredSchedule(project, suite, old.schedule(), paused, dueOnceSaved(old), null);
            save(changed, null, null);
            return changed;
        });
    }

    /** Within a transaction, which no other replica can share it with. A set that is still running stays due. */
    public Optional<StoredSchedule> claimDue() {
        return select(DUE).stream().findFirst();
    }

    /** Within the transaction of the claim. However many slots have passed, the next is ahead. */
    public void fired(StoredSchedule claimed, UUID batch, @Nullable String lateness) {
        save(
                new StoredSchedule(
                        claimed.project(),
                        claimed.suite(),
                        claimed.schedule(),
                        false,
                        nextSlot(claimed.schedule(), claimed.due()),
                        null),
                batch,
                lateness);
    }

    /** After the claim's transaction was rolled back, so it does nothing if somebody else has moved the schedule since. */
    public void failed(StoredSchedule claimed, String problem, Duration rest) {
        database.transact(() -> lock(claimed.project(), claimed.suite())
                .filter(claimed::equals)
                .ifPresent(same -> {
                    Instant next = same.schedule()
                            .next(now().plus(rest), requireNonNull(same.due()))
                            .orElse(null);
                    save(
                            new StoredSchedule(same.project(), same.suite(), same.schedule(), false, next, problem),
                            null,
                            problem);
                }));
    }

    public Instant now() {
        return database.query(
                        "select clock_timestamp()", row -> row.getTimestamp(1).toInstant())
                .getFirst();
    }

    private @Nullable Instant dueOnceSaved(StoredSchedule old) {
        return old.paused() ? nextSlot(old.schedule(), old.due()) : old.due();
    }

    private @Nullable Instant nextSlot(Schedule schedule, @Nullable Instant phase) {
        Instant now = now();
        return schedule.next(now, requireNonNullElse(phase, now)).orElse(null);
    }

    private void save(StoredSchedule stored, @Nullable UUID batch, @Nullable String problem) {
        database.update(
                """
                insert into scheduler.schedules (project, suite, schedule, paused, due, problem) values (?, ?, ?, ?, ?, ?)
                on conflict (project, suite) do update
                set schedule = excluded.schedule, paused = excluded.paused, due = excluded.due, problem = excluded.problem""",
                stored.project(),
                stored.suite(),
                Json.text(stored.schedule()),
                stored.paused(),
                stored.due(),
                stored.problem());
        outbox.add(new Message.ScheduleChanged(stored.project(), stored.suite(), now(), stored.next(), batch, problem));
    }

    private Optional<StoredSchedule> lock(UUID project, String suite) {
        return select("where project = ? and suite = ? for update", project, suite).stream()
                .findFirst();
    }

    private List<StoredSchedule> select(String condition, Object... arguments) {
        return database.query(
                ROWS + condition,
                row -> new StoredSchedule(
                        row.getObject(1, UUID.class),
                        row.getString(2),
                        Json.read(row.getString(3), Schedule.class),
                        row.getBoolean(4),
                        row.getTimestamp(5) == null ? null : row.getTimestamp(5).toInstant(),
                        row.getString(6)),
                arguments);
    }
}
