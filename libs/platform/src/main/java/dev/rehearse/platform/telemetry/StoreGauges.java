package dev.rehearse.platform.telemetry;

import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.outage.Outages;
import dev.rehearse.platform.outage.Unavailable;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Gauges that are read from the database, only when they are scraped. A scrape shares one reading among all of them and
 * waits for it only briefly. While the database does not answer they are NaN, since a zero would say that all is well.
 */
@Singleton
public class StoreGauges {
    private static final Logger LOG = Logger.getLogger(StoreGauges.class);
    private static final Duration WAIT = Duration.ofSeconds(2);
    private static final Duration FRESH = Duration.ofSeconds(5);
    private static final Duration HUNG = Duration.ofSeconds(10);

    private record Query(String sql, List<Object> arguments) {}

    private record Reading(Thread thread, long startedAt) {
        Duration age() {
            return Duration.ofNanos(System.nanoTime() - startedAt);
        }
    }

    private final Database database;
    private final MeterRegistry meters;
    private final Set<Query> queries = ConcurrentHashMap.newKeySet();
    private volatile Map<Query, double[]> values = Map.of();
    private @Nullable Reading latest;

    StoreGauges(Database database, MeterRegistry meters) {
        this.database = database;
        this.meters = meters;
        Gauge.builder("rehearse.database.up", () -> current().isEmpty() ? 0 : 1).register(meters);
    }

    /** @param sql gives one row, with a column for each of the names. Null counts as 0 */
    public void watch(List<String> names, Tags tags, String sql, Object... arguments) {
        Query query = new Query(sql, List.of(arguments));
        if (queries.add(query)) {
            for (String name : names) {
                Gauge.builder(name, () -> value(query, names.indexOf(name)))
                        .tags(tags)
                        .register(meters);
            }
        }
    }

    private double value(Query query, int column) {
        double[] row = current().get(query);
        return row == null ? Double.NaN : row[column];
    }

    private Map<Query, double[]> current() {
        Reading reading = freshReading();
        try {
            boolean ended = reading.thread().join(WAIT.minus(reading.age()));
            return ended || reading.age().compareTo(HUNG) < 0 ? values : Map.of();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Map.of();
        }
    }

    private synchronized Reading freshReading() {
        if (latest == null || (!latest.thread().isAlive() && latest.age().compareTo(FRESH) > 0)) {
            // A platform thread, since thousands of runs may be ahead of a virtual one.
            latest = new Reading(Thread.ofPlatform().name("gauges").daemon().start(this::read), System.nanoTime());
        }
        return latest;
    }

    private void read() {
        Map<Query, double[]> read = new HashMap<>();
        for (Query query : queries) {
            try {
                read.put(
                        query,
                        database.query(
                                        query.sql(),
                                        StoreGauges::numbers,
                                        query.arguments().toArray())
                                .getFirst());
            } catch (Unavailable e) {
                Outages.note(e);
                read.clear();
                break;
            } catch (RuntimeException e) {
                LOG.warn("A metric could not be read", e);
            }
        }
        values = read;
    }

    private static double[] numbers(ResultSet row) throws SQLException {
        double[] numbers = new double[row.getMetaData().getColumnCount()];
        for (int column = 0; column < numbers.length; column++) {
            numbers[column] = row.getDouble(column + 1);
        }
        return numbers;
    }
}
