package dev.rehearse.platform;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rehearse.core.json.Json;
import dev.rehearse.models.AllowedHosts;
import dev.rehearse.models.Backoff;
import dev.rehearse.models.Providers;
import dev.rehearse.platform.limit.Throttles;
import io.quarkus.jackson.ObjectMapperCustomizer;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;

/** Makes beans of the parts that know no framework. */
@Singleton
public class Wiring implements ObjectMapperCustomizer {

    @Override
    public void customize(ObjectMapper mapper) {
        Json.configure(mapper);
    }

    @Produces
    @Startup
    @Singleton
    Providers providers(Settings settings, Throttles throttles) {
        return new Providers(
                new AllowedHosts(settings.allowedHosts().orElse(List.of())), Backoff.DEFAULT, throttles::of);
    }

    void close(@Disposes Providers providers) {
        providers.close();
    }
}
