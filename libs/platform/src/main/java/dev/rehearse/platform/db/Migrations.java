package dev.rehearse.platform.db;

import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;

/** Brings schemas up to date before anything consumes or serves. A schema's scripts are in {@code db/NAME}. */
@Singleton
public class Migrations {
    /** Earlier than Kafka's channels, which start at 1000. */
    public static final int PRIORITY = 100;

    /** A process migrates those whose scripts it has. */
    private static final List<String> SCHEMAS =
            List.of("platform", "scheduler", "simulation", "judge", "gpu", "results");

    private final DataSource source;

    Migrations(DataSource source) {
        this.source = source;
    }

    void start(@Observes @Priority(PRIORITY) StartupEvent event) {
        ClassLoader classes = Thread.currentThread().getContextClassLoader();
        SCHEMAS.stream()
                .filter(schema -> classes.getResource("db/" + schema) != null)
                .forEach(this::apply);
    }

    private void apply(String schema) {
        Flyway.configure()
                .dataSource(source)
                .schemas(schema)
                .locations("classpath:db/" + schema)
                .failOnMissingLocations(true)
                // By default Flyway would let an older Rehearse write to a newer one's tables.
                .ignoreMigrationPatterns(new String[0])
                .load()
                .migrate();
    }
}
