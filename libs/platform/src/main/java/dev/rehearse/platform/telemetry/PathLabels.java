package dev.rehearse.platform.telemetry;

import io.micrometer.core.instrument.config.MeterFilter;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.regex.Pattern;

/** Metrics need no key, and Quarkus labels a request that no endpoint took with its whole path, which may hold a name or a run's token. */
@Singleton
public class PathLabels {
    private static final Pattern AFTER_PREFIX = Pattern.compile("(?s)^((?:/api/v1|/internal/v1)?/[a-z-]*).*");

    @Produces
    @Singleton
    MeterFilter onlyPrefixes() {
        return MeterFilter.replaceTagValues(
                "uri", path -> AFTER_PREFIX.matcher(path).replaceFirst("$1"));
    }
}
