package dev.rehearse.cli.platform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.cli.output.Terminal;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A platform's REST API. It uses HttpURLConnection, which starts far sooner than the JDK's newer client. */
public record Api(String url, String key, @Nullable String project) {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    public JsonNode get(String path) {
        return Json.read(bytes("GET", path, null), JsonNode.class);
    }

    public JsonNode post(String path, byte[] body, String... headers) {
        return Json.read(bytes("POST", path, body, headers), JsonNode.class);
    }

    public void delete(String path) {
        bytes("DELETE", path, null);
    }

    /** Every page of a list. */
    public List<JsonNode> list(String path) {
        List<JsonNode> items = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = get(path + (path.contains("?") ? "&" : "?") + "cursor=" + escaped(cursor));
            page.path("items").forEach(items::add);
            cursor = page.path("next").textValue();
        }
        return items;
    }

    public byte[] bytes(String method, String path, byte @Nullable [] body, String... headers) {
        try (InputStream answer = open(method, path, body, headers)) {
            return answer.readAllBytes();
        } catch (IOException e) {
            throw new PlatformTrouble("Rehearse at " + url + " cannot be reached: " + e.getMessage());
        }
    }

    /** @param headers each name, then its value */
    public InputStream open(String method, String path, byte @Nullable [] body, String... headers) throws IOException {
        Instant deadline = Instant.now().plus(PATIENCE);
        HttpURLConnection http = send(method, path, body, headers);
        // A request that got a 429 was not acted on, so any may be sent again.
        while (http.getResponseCode() == 429) {
            Duration pause = Duration.ofSeconds(Math.max(1, http.getHeaderFieldInt("Retry-After", 1)));
            if (Instant.now().plus(pause).isAfter(deadline)) {
                break;
            }
            Terminal.note(refusal(http).getMessage() + " Waiting " + pause.toSeconds() + " s.");
            pause(pause);
            http = send(method, path, body, headers);
        }
        if (http.getResponseCode() / 100 != 2) {
            throw refusal(http);
        }
        return http.getInputStream();
    }

    private static void pause(Duration time) throws InterruptedIOException {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the wait was interrupted");
        }
    }

    private HttpURLConnection send(String method, String path, byte @Nullable [] body, String... headers)
            throws IOException {
        HttpURLConnection http =
                (HttpURLConnection) URI.create(url + "/api/v1/" + path).toURL().openConnection();
        http.setRequestMethod(method);
        http.setInstanceFollowRedirects(false);
        http.setConnectTimeout(5_000);
        http.setReadTimeout(600_000);
        http.setRequestProperty("Accept", "*/*");
        http.setRequestProperty("Authorization", "Bearer " + key);
        if (project != null) {
            http.setRequestProperty("Rehearse-Project", project);
        }
        for (int index = 0; index < headers.length; index += 2) {
            http.setRequestProperty(headers[index], headers[index + 1]);
        }
        if (body != null) {
            http.setRequestProperty("Content-Type", "application/octet-stream");
            http.setDoOutput(true);
            http.getOutputStream().write(body);
        }
        return http;
    }

    public static String escaped(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private RuntimeException refusal(HttpURLConnection http) throws IOException {
        int status = http.getResponseCode();
        String body = new String(
                requireNonNullElse(http.getErrorStream(), InputStream.nullInputStream())
                        .readNBytes(1 << 16),
                UTF_8);
        String detail = Json.parseOrText(body).path("detail").asText(url + " answered HTTP " + status + ".");
        return status >= 500 || status == 429
                ? new PlatformTrouble(detail)
                : new BadInput(detail + (status == 401 ? " (" + url + ")" : ""));
    }
}
