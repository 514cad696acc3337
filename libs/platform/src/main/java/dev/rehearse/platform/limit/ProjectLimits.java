package dev.rehearse.platform.limit;

import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.cost.Dollars;
import dev.rehearse.platform.db.Database;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the platform's admin allows each project, and what it has spent. Months are those of UTC, and money is in US dollars. */
@Singleton
public class ProjectLimits {
    private static final String MONTH = "date_trunc('month', now() at time zone 'UTC')::date";

    /** @param workerShare of each worker's slots */
    public record Standing(
            @Nullable Double workerShare, @Nullable Double monthlySpend, double spentThisMonth) {
        public boolean exhaustedBy(double more) {
            return monthlySpend != null && spentThisMonth + more >= monthlySpend;
        }

        public String exhaustion() {
            return "the project has reached its monthly limit of "
                    + Dollars.format(requireNonNullElse(monthlySpend, 0.0))
                    + ". The platform's admin can raise it with: rehearse project set NAME --monthly-spend USD";
        }
    }

    private final Database database;

    ProjectLimits(Database database) {
        this.database = database;
    }

    public Standing of(UUID project) {
        return database.query(
                        "select worker_share, monthly_spend, coalesce(spent, 0) from (select ?::uuid as project) as wanted"
                                + " left join platform.project_limits using (project)"
                                + " left join platform.spend on spend.project = wanted.project and month = " + MONTH,
                        row -> new Standing(
                                row.getObject(1, Double.class), row.getObject(2, Double.class), row.getDouble(3)),
                        project)
                .getFirst();
    }

    public void set(UUID project, @Nullable Double workerShare, @Nullable Double monthlySpend) {
        database.update("""
                insert into platform.project_limits values (?, ?::float8, ?::float8)
                on conflict (project) do update set worker_share = excluded.worker_share, monthly_spend = excluded.monthly_spend""", project, workerShare, monthlySpend);
    }

    /** Of the projects that have one. */
    public Map<UUID, Double> workerShares() {
        return database
                .query(
                        "select project, worker_share from platform.project_limits where worker_share is not null",
                        row -> Map.entry(row.getObject(1, UUID.class), row.getDouble(2)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    public void removeProject(UUID project) {
        database.update("delete from platform.project_limits where project = ?", project);
        database.update("delete from platform.spend where project = ?", project);
    }

    void addSpend(UUID project, double dollars) {
        database.update(
                "insert into platform.spend as old values (?, " + MONTH + ", ?)"
                        + " on conflict (project, month) do update set spent = old.spent + excluded.spent",
                project,
                dollars);
    }
}
