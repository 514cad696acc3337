package dev.rehearse.models;

import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.input.Field;
import dev.rehearse.core.suite.Library;
import dev.rehearse.core.text.Words;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a provider is, and how to sign in to it.
 *
 * @param concurrency how many calls may be under way at once
 * @param context the tokens of context that Ollama is asked for, or null for its own setting
 * @param secretHeader carries the secret as it is, where that is not a bearer token
 */
public record Connection(
        String name,
        Kind kind,
        String url,
        @Nullable String secret,
        int concurrency,
        Api api,
        boolean stream,
        @Nullable Integer context,
        @Nullable String secretHeader,
        @Nullable Integer requestsPerMinute,
        @Nullable Integer tokensPerMinute) {
    public static final int DEFAULT_CONCURRENCY = 64;
    public static final int MAX_CONCURRENCY = 10_000;

    public enum Kind {
        OPENAI,
        AZURE,
        ANTHROPIC,
        OLLAMA,
        /** A deployed agent. */
        HTTP,
        /** A server of test doubles. */
        MCP;

        public Library.Use use() {
            return this == HTTP ? Library.Use.AGENT : this == MCP ? Library.Use.TOOLS : Library.Use.MODEL;
        }

        boolean speaksOpenAi() {
            return this == OPENAI || this == AZURE;
        }
    }

    /** Which of OpenAI's two APIs is called. */
    public enum Api {
        /** Chat Completions, until an answer shows that the model needs another. */
        AUTO,
        CHAT,
        RESPONSES
    }

    public Connection(String name, Kind kind, String url, @Nullable String secret, int concurrency) {
        this(name, kind, url, secret, concurrency, Api.AUTO, false, null, null, null, null);
    }

    public static Connection read(Field fields) {
        fields.only(
                "name",
                "kind",
                "url",
                "secret",
                "concurrency",
                "api",
                "stream",
                "context",
                "secret_header",
                "requests_per_minute",
                "tokens_per_minute");
        Kind kind = fields.get("kind").orElse(name -> name.choice(Kind.class), Kind.OPENAI);
        Connection connection = new Connection(
                fields.get("name").matching("[A-Za-z0-9][\\w.-]{0,63}", "up to 64 letters, digits, _, . and -"),
                kind,
                url(fields.get("url"), kind),
                fields.get("secret").ifPresent(Connection::secret),
                fields.get("concurrency").orElse(count -> count.integer(1, MAX_CONCURRENCY), DEFAULT_CONCURRENCY),
                fields.get("api").orElse(api -> api.choice(Api.class), Api.AUTO),
                fields.get("stream").orElse(Field::bool, false),
                fields.get("context").ifPresent(tokens -> tokens.atLeast(1)),
                fields.get("secret_header")
                        .ifPresent(header -> header.matching("[\\w-]{1,100}", "the name of a header")),
                fields.get("requests_per_minute").ifPresent(rate -> rate.atLeast(1)),
                fields.get("tokens_per_minute").ifPresent(rate -> rate.atLeast(1)));
        if (connection.tokensPerMinute != null && kind.use() != Library.Use.MODEL) {
            throw fields.get("tokens_per_minute").problem("is only for providers of models.");
        }
        if (connection.secretHeader != null && kind.use() == Library.Use.MODEL) {
            throw fields.get("secret_header").problem("is only for the kinds http and mcp.");
        }
        if (connection.api != Api.AUTO && !connection.kind.speaksOpenAi()) {
            throw fields.get("api").problem("is only for the kinds openai and azure.");
        }
        if (connection.stream && (kind == Kind.OLLAMA || kind.use() != Library.Use.MODEL)) {
            throw fields.get("stream").problem("is not for the kind " + Words.name(kind) + ".");
        }
        if (connection.context != null && connection.kind != Kind.OLLAMA) {
            throw fields.get("context").problem("is only for the kind ollama.");
        }
        return connection;
    }

    boolean choosesItsApi() {
        return kind.speaksOpenAi() && api == Api.AUTO;
    }

    /** The URL without a last /v1, which people give or leave out as their SDK taught them. */
    String root() {
        return url.endsWith("/v1") ? url.substring(0, url.length() - "/v1".length()) : url;
    }

    String openAiBase() {
        return kind == Kind.AZURE ? root().replaceFirst("/openai$", "") + "/openai/v1" : url;
    }

    Map<String, String> headers() {
        Map<String, String> headers = new HashMap<>();
        if (kind == Kind.ANTHROPIC) {
            headers.put("anthropic-version", "2023-06-01");
        }
        if (secret != null) {
            switch (kind) {
                case OPENAI, OLLAMA -> headers.put("Authorization", "Bearer " + secret);
                case HTTP, MCP ->
                    headers.put(
                            requireNonNullElse(secretHeader, "Authorization"),
                            secretHeader == null ? "Bearer " + secret : secret);
                case AZURE -> headers.put("api-key", secret);
                case ANTHROPIC -> headers.put("x-api-key", secret);
            }
        }
        return headers;
    }

    /** The text without this connection's secret, which providers like to quote back. */
    String redact(String text) {
        return secret == null || secret.length() < 4 ? text : text.replace(secret, "[secret]");
    }

    @Override
    public String toString() {
        return "connection '" + name + "' (" + url + ")";
    }

    /** Neither check shows the value, which may hold a secret. */
    private static String url(Field field, Kind kind) {
        String text = field.text().strip();
        if (kind.use() == Library.Use.MODEL) {
            text = text.replaceFirst("/+$", "").replaceFirst("/chat/completions$|(?<=/v1)/messages$|/api/chat$", "");
        }
        try {
            URI url = new URI(text);
            if (text.matches("https?://.+")
                    && url.getHost() != null
                    && url.getPort() <= 65_535
                    && url.getUserInfo() == null
                    && url.getQuery() == null
                    && url.getFragment() == null) {
                return text;
            }
        } catch (URISyntaxException e) {
            // Said below.
        }
        throw field.problem(
                "must be an http or https address such as https://api.openai.com/v1, with no login or query in it.");
    }

    private static String secret(Field field) {
        String secret = field.value().asText().strip();
        if (!secret.matches("[!-~]{1,8192}")) {
            throw field.problem("must be printable ASCII without spaces.");
        }
        return secret;
    }
}
