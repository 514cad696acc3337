package dev.rehearse.scheduler.connection;

import dev.rehearse.models.Connection;
import org.jspecify.annotations.Nullable;

/**
 * A connection as the API shows it: never with its secret.
 *
 * @param stored false for one that comes from the platform's environment
 */
public record ConnectionView(
        String name,
        Connection.Kind kind,
        String url,
        boolean hasSecret,
        int concurrency,
        Connection.Api api,
        boolean stream,
        @Nullable Integer context,
        @Nullable String secretHeader,
        @Nullable Integer requestsPerMinute,
        @Nullable Integer tokensPerMinute,
        boolean stored) {

    static ConnectionView of(Connection connection, boolean stored) {
        return new ConnectionView(
                connection.name(),
                connection.kind(),
                connection.url(),
                connection.secret() != null,
                connection.concurrency(),
                connection.api(),
                connection.stream(),
                connection.context(),
                connection.secretHeader(),
                connection.requestsPerMinute(),
                connection.tokensPerMinute(),
                stored);
    }
}
