package dev.rehearse.platform.telemetry;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.List;
import java.util.Optional;

/** Where the traces of runs go. */
@ConfigMapping(prefix = "rehearse.otlp")
public interface OtlpSettings {
    /** A collector's OTLP/HTTP address, without /v1/traces. */
    Optional<String> endpoint();

    /** Each is name=value, with the value percent-encoded. */
    Optional<List<String>> headers();

    /** The share of runs that are traced. */
    @WithDefault("1")
    double sample();
}
