package dev.rehearse.simulation.sandbox.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.text.Durations;
import dev.rehearse.simulation.sandbox.Premises;
import dev.rehearse.simulation.sandbox.box.Command;
import dev.rehearse.simulation.sandbox.box.Pipes;
import dev.rehearse.simulation.sandbox.box.Running;
import dev.rehearse.simulation.scene.Ended;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Photographs whole pages with the machine's Chromium, inside the sandbox, over its DevTools pipe. */
public final class Camera {
    private static final int WIDTH = 1280;
    private static final int HEIGHT = 720;
    private static final int MAX_HEIGHT = 10_000;
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    /** A page that polls never falls quiet. */
    private static final Duration SETTLING = Duration.ofSeconds(5);
    /** Chromium's own sandbox needs the namespaces that ours denies. */
    private static final String BROWSER = """
            browser=$(command -v "${CHROME_PATH:-chromium}" || command -v chromium-browser || command -v google-chrome) ||
              { echo 'No Chromium was found. Install it on the worker, or set CHROME_PATH in sandbox.env.' >&2; exit 1; }
            exec "$browser" --headless --no-sandbox --disable-gpu --hide-scrollbars --no-first-run --disable-background-networking \
              --disable-component-update --user-data-dir="$(mktemp -d)" --remote-debugging-pipe 3<&0 4>&1 </dev/null >&2
            """;

    private final Running browser;
    private final BlockingQueue<JsonNode> heard = new LinkedBlockingQueue<>(10_000);
    private final Set<String> settledLoads = new HashSet<>();
    private @Nullable String session;
    private int calls;

    private Camera(Running browser) {
        this.browser = browser;
        Pipes.thread(() -> {
            try (Scanner messages = new Scanner(browser.process().getInputStream(), UTF_8).useDelimiter("\0")) {
                messages.forEachRemaining(message -> {
                    boolean unused = heard.offer(Json.parseOrText(message));
                });
            }
        });
    }

    /** Returns PNG files in base64. */
    public static List<String> photograph(Premises premises, List<String> pages) throws Ended, InterruptedException {
        List<String> pictures = new ArrayList<>();
        if (!pages.isEmpty()) {
            try (Running browser =
                    premises.workspace().start(Command.script(BROWSER).interactive())) {
                Camera camera = new Camera(browser);
                camera.openTab();
                for (String page : pages) {
                    pictures.add(camera.picture(page.startsWith("/") ? premises.address() + page : page));
                }
            }
        }
        return pictures;
    }

    private void openTab() throws Ended, InterruptedException {
        String tab = call("Target.createTarget", Map.of("url", "about:blank"))
                .path("targetId")
                .asText();
        session = call("Target.attachToTarget", Map.of("targetId", tab, "flatten", true))
                .path("sessionId")
                .asText();
        call("Page.enable", Map.of());
        call("Page.setLifecycleEventsEnabled", Map.of("enabled", true));
        call(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", WIDTH, "height", HEIGHT, "deviceScaleFactor", 1, "mobile", false));
    }

    private String picture(String url) throws Ended, InterruptedException {
        JsonNode load = call("Page.navigate", Map.of("url", url));
        if (load.path("errorText").asText().contains("CONNECTION_REFUSED")) {
            throw failure("nothing listens at " + url);
        }
        Instant deadline = Instant.now().plus(SETTLING);
        while (!settledLoads.contains(load.path("loaderId").asText())
                && Instant.now().isBefore(deadline)) {
            next();
        }
        int height = call("Page.getLayoutMetrics", Map.of())
                .at("/cssContentSize/height")
                .asInt();
        if (height > MAX_HEIGHT) {
            throw failure(url + " is " + height + " pixels high, and the limit is " + MAX_HEIGHT);
        }
        Map<String, Integer> whole =
                Map.of("x", 0, "y", 0, "width", WIDTH, "height", Math.max(HEIGHT, height), "scale", 1);
        return call("Page.captureScreenshot", Map.of("captureBeyondViewport", true, "clip", whole))
                .path("data")
                .asText();
    }

    private JsonNode call(String method, Map<String, ?> params) throws Ended, InterruptedException {
        ObjectNode message =
                Json.object().put("id", ++calls).put("method", method).set("params", Json.tree(params));
        try {
            OutputStream pipe = browser.process().getOutputStream();
            pipe.write(
                    (Json.text(session == null ? message : message.put("sessionId", session)) + "\0").getBytes(UTF_8));
            pipe.flush();
        } catch (IOException e) {
            throw failure("the browser " + browser.finish(PATIENCE).account());
        }
        for (Instant deadline = Instant.now().plus(PATIENCE); Instant.now().isBefore(deadline); ) {
            JsonNode answer = next();
            if (answer.path("id").asInt() == calls) {
                if (answer.has("error")) {
                    throw failure(method + ": " + answer.at("/error/message").asText());
                }
                return answer.path("result");
            }
        }
        throw failure("the browser did not answer " + method + " in " + Durations.format(PATIENCE));
    }

    /** Missing, where the browser says nothing for a moment. */
    private JsonNode next() throws Ended, InterruptedException {
        JsonNode message = requireNonNullElse(heard.poll(100, TimeUnit.MILLISECONDS), MissingNode.getInstance());
        if (message.isMissingNode() && !browser.process().isAlive()) {
            throw failure("the browser " + browser.finish(PATIENCE).account());
        }
        if (message.at("/params/name").asText().equals("networkIdle")) {
            settledLoads.add(message.at("/params/loaderId").asText());
        }
        return message;
    }

    private static Ended failure(String cause) {
        return Ended.inError(Fault.SUITE, "no screenshot could be taken: " + cause);
    }
}
