package dev.rehearse.platform.http;

import dev.rehearse.platform.Settings;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Lets the pages of the operator's chosen origins call the API with a key or a token. Cookies are never allowed. */
@Singleton
public class AllowedOrigins {
    private static final int BEFORE_SIZE_LIMIT = -110;

    void install(@Observes Router router, Settings settings) {
        Set<String> origins = settings.allowedOrigins().orElse(List.of()).stream()
                .map(AllowedOrigins::origin)
                .collect(Collectors.toSet());
        if (!origins.isEmpty()) {
            router.route("/api/*").order(BEFORE_SIZE_LIMIT).handler(context -> answer(context, origins));
        }
    }

    /** As a browser writes it. */
    private static String origin(String entry) {
        String origin = entry.strip()
                .toLowerCase(Locale.ROOT)
                .replaceFirst("/$", "")
                .replaceFirst("^(?:(https:.*):443|(http:.*):80)$", "$1$2");
        if (!origin.matches("https?://([\\w.-]+|\\[[\\p{XDigit}:]+])(:\\d+)?")) {
            throw new IllegalStateException(
                    "REHEARSE_ALLOWED_ORIGINS takes origins such as https://grafana.example.com, not '" + entry + "'.");
        }
        return origin;
    }

    private static void answer(RoutingContext context, Set<String> origins) {
        String origin = context.request().getHeader("Origin");
        HttpServerResponse response = context.response().putHeader("Vary", "Origin");
        if (origin == null || !origins.contains(origin)) {
            context.next();
        } else if (context.request().method().equals(HttpMethod.OPTIONS)) {
            response.putHeader("Access-Control-Allow-Origin", origin)
                    .putHeader("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
                    .putHeader(
                            "Access-Control-Allow-Headers",
                            "Authorization, Content-Type, Content-Encoding, Idempotency-Key, If-Match, Rehearse-Project, Rehearse-Suite")
                    .putHeader("Access-Control-Max-Age", "600")
                    .setStatusCode(204)
                    .end();
        } else {
            response.putHeader("Access-Control-Allow-Origin", origin)
                    .putHeader("Access-Control-Expose-Headers", "Content-Disposition, ETag, Retry-After");
            context.next();
        }
    }
}
