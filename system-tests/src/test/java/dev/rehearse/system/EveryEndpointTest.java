package dev.rehearse.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.testkit.MockProvider;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;

/** Made from the OpenAPI document, so a new endpoint is covered from its first commit. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EveryEndpointTest {
    private static final List<String> ROLES = List.of("viewer", "editor", "admin", "platform");
    private static final Pattern PARAMETER = Pattern.compile("\\{(\\w+)}");
    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    /** In the name of everything that the owner has. */
    private static final String MARK = "zebra";

    /** What the owner stores, as path and body, so that each kind of path parameter has a real value. */
    private static final String HOLDINGS = """
            criteria    {"name": "zebra", "criteria": [{"name": "zebra", "type": "boolean", "ask": "Zebra?"}]}
            threads?tag=zebra {"id": "zebra", "messages": [{"role": "user", "content": "zebra"}]}
            connections {"name": "zebra", "url": "$provider"}
            destinations {"name": "zebra", "url": "$provider"}
            keys        {"name": "zebra", "role": "viewer"}
            members     {"email": "zebra@example.com", "role": "viewer"}
            prices      {"model": "zebra/*", "input": 1, "output": 1}
            labels      {"run": "$run", "criterion": "polite", "value": true}
            """;

    /** For operations that name things in the body, or that read it before they look anything up. */
    private static final Map<String, String> BODIES = Map.ofEntries(
            Map.entry("POST batches", "{\"suite\": \"$version\"}"),
            Map.entry("POST batches/plan", "{\"suite\": \"$suite\"}"),
            Map.entry("POST backtests", "{\"suite\": \"$suite\", \"like\": \"$batch\"}"),
            Map.entry("POST labels", "{\"run\": \"$run\", \"criterion\": \"polite\", \"value\": false}"),
            Map.entry(
                    "POST evaluate",
                    "{\"transcript\": \"Hi.\", \"rubric\": \"$criteria\", \"judge\": {\"model\": \"mock/judge\"}}"),
            Map.entry("POST screenshots/baselines", "{\"name\": \"copy\", \"image\": \"$hash\"}"),
            Map.entry("POST live/claims", "{\"batch\": \"$batch\"}"),
            Map.entry(
                    "PUT suites/{suite}",
                    "{\"base\": \"$version\", \"text\": \"{name: zebra, rules: [{max_steps: 1}]}\"}"),
            Map.entry("PUT criteria/{name}", "{\"base\": \"$version\", \"criteria\": []}"),
            Map.entry(
                    "POST suites/{suite}/cases",
                    "{\"run\": {\"messages\": [{\"role\": \"user\", \"content\": \"Hi.\"}]}}"),
            Map.entry("POST projects/{name}", "{\"mask\": true}"));

    record Endpoint(String method, String template, String role, List<String> query) {
        boolean reads() {
            return method.equals("GET");
        }

        boolean namesSomething() {
            return template.contains("{");
        }

        String withUnknownIds() {
            return PARAMETER.matcher(template).replaceAll(UUID.randomUUID().toString());
        }

        @Override
        public String toString() {
            return method + " " + template;
        }
    }

    private final MockProvider provider = Shop.provider(Duration.ZERO);
    /** The owner's things, by the name of a parameter that takes one. */
    private final Map<String, String> known = new HashMap<>();

    private final Map<String, Rest> callers = new HashMap<>();
    private List<Endpoint> endpoints;
    private Rest owner;
    private Rest stranger;

    @BeforeAll
    void fillAProject() throws IOException {
        Rest platform = Up.shared().admin;
        owner = platform.newProject(provider, 8);
        stranger = platform.newProject(provider, 8);
        Rest third = platform.newProject(provider, 8);
        for (String role : ROLES) {
            callers.put(
                    role,
                    role.equals("platform")
                            ? platform
                            : third.as(third.post("keys", Json.text(Map.of("role", role)))
                                    .path("key")
                                    .asText()));
        }
        JsonNode report = owner.finishedReport(owner.start(
                Shop.suite("mock", 2).replace("name: shop", "name: " + MARK).replace("says: [", "says: [" + MARK)));
        Stream.of("suite", "set", "criteria", "tag", "q", "search").forEach(name -> known.put(name, MARK));
        Stream.of("batch", "a", "b")
                .forEach(name -> known.put(name, report.path("batch").asText()));
        known.put("run", report.at("/runs/0/id").asText());
        known.put("version", owner.get("suites/" + MARK).path("version").asText());
        known.put("since", known.get("version"));
        known.put("criterion", "polite");
        known.put("letter", "1");
        known.put("model", MARK + "/*");
        known.put("actor", owner.get("keys").at("/items/0/id").asText());
        known.put("provider", provider.url());
        HOLDINGS.lines().map(line -> line.split(" +", 2)).forEach(line -> owner.post(line[0], filled(line[1])));
        provider.model("eyes", Pictures::verdict);
        known.put(
                "screenshot",
                owner.post("screenshots", Pictures.request(Pictures.numbered(1)))
                        .path("id")
                        .asText());
        known.put(
                "hash",
                owner.post("screenshots/baselines", Json.text(Map.of("name", MARK, "image", Pictures.numbered(1))))
                        .path("image")
                        .asText());
        // Its run is stored a moment after it is answered.
        owner.get("runs/" + known.get("screenshot"));
        endpoints = read(owner.get("/q/openapi?format=json"));
        assertThat(endpoints).hasSizeGreaterThan(40);
    }

    @AfterAll
    void stop() {
        provider.close();
    }

    @TestFactory
    Stream<DynamicTest> noneAnswersWithoutAKey() {
        return each(endpoint -> true, endpoint -> {
            for (String key : List.of("", "wrong")) {
                int status = owner.as(key)
                        .send(endpoint.method(), endpoint.withUnknownIds(), "")
                        .status();
                assertThat(status).as(endpoint.toString()).isEqualTo(401);
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> eachNeedsExactlyItsPublishedRole() {
        return each(endpoint -> !endpoint.role().equals("token"), endpoint -> {
            assertThat(endpoint.role()).as(endpoint.toString()).isIn(ROLES);
            for (String role : ROLES.subList(0, ROLES.indexOf(endpoint.role()) + 1)) {
                int status = callers.get(role)
                        .send(endpoint.method(), endpoint.withUnknownIds(), "")
                        .status();
                assertThat(status)
                        .as(endpoint + " as " + role)
                        .isIn(role.equals(endpoint.role()) ? List.of(200, 201, 202, 204, 400, 404, 415) : List.of(403));
            }
        });
    }

    /** The document and the filter read the same annotations, so a wrong one would fool both. */
    @Test
    void thePublishedOperationsAreTheIntendedOnes() {
        assertThat(endpoints)
                .filteredOn(endpoint -> endpoint.role().equals("token"))
                .allMatch(endpoint -> endpoint.template().startsWith("live/{token}/"));
        assertThat(endpoints)
                .filteredOn(endpoint -> !endpoint.reads())
                .noneMatch(endpoint -> endpoint.role().equals("viewer"));
        assertThat(endpoints)
                .filteredOn(endpoint -> endpoint.toString()
                        .matches("\\w+ (keys|members|audit).*|(POST|DELETE) (connections|projects).*"))
                .allMatch(endpoint -> Set.of("admin", "platform").contains(endpoint.role()));
        assertThat(endpoints)
                .filteredOn(endpoint -> endpoint.template().startsWith("operations/"))
                .isNotEmpty()
                .allMatch(endpoint -> endpoint.role().equals("platform"));
        assertThat(owner.send("POST", "/internal/v1/access", "{}").status()).isEqualTo(401);
    }

    @TestFactory
    Stream<DynamicTest> noneShowsOrChangesAnotherProjectsData() {
        String project = owner.get("me").path("project").asText();
        Map<String, String> before = ownersView();
        Set<String> secrets = ID.matcher(before.toString())
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toCollection(HashSet::new));
        secrets.add(MARK);
        return Stream.concat(
                each(endpoint -> !endpoint.role().equals("token"), endpoint -> {
                    String path = ownersPath(endpoint);
                    String body = filled(BODIES.getOrDefault(endpoint.toString(), ""));
                    for (String query : queries(endpoint)) {
                        assertNothingComesOf(endpoint, path + query, body, secrets);
                    }
                    assertThat(stranger.send(endpoint.method(), path, body, "Rehearse-Project", project)
                                    .status())
                            .as(endpoint.toString())
                            .isEqualTo(404);
                    assertThat(stranger.send(endpoint.method(), path + "?project=" + project, body)
                                    .status())
                            .as(endpoint.toString())
                            .isEqualTo(404);
                }),
                Stream.of(DynamicTest.dynamicTest(
                        "the owner sees no change",
                        () -> assertThat(ownersView()).containsAllEntriesOf(before))));
    }

    private void assertNothingComesOf(Endpoint endpoint, String address, String body, Set<String> secrets) {
        Rest.Answer answer = stranger.send(endpoint.method(), address, body);
        String asked = endpoint.method() + " " + address + " gave " + answer;
        if (endpoint.namesSomething()) {
            assertThat(answer.status())
                    .as(asked + ". If it needs a body, add one to BODIES")
                    .isEqualTo(
                            endpoint.role().equals("platform")
                                    ? 403
                                    : endpoint.method().equals("PUT") ? 409 : 404);
        } else if (!body.isEmpty() && !endpoint.template().equals("live/claims")) {
            assertThat(answer.status()).as(asked).isIn(400, 404);
        }
        assertThat(answer.status()).as(asked).isLessThan(500);
        // A refusal may repeat what was asked, and so does the stranger's own audit log.
        boolean repeats = answer.status() >= 400;
        String shown = endpoint.template().equals("audit")
                ? answer.json().findValuesAsText("actor_id").toString()
                : answer.text();
        assertThat(secrets)
                .as(asked)
                .noneMatch(secret -> shown.contains(secret) && !(repeats && (address + body).contains(secret)));
    }

    /** All that the owner can read. It also shows that the ids are real. */
    private Map<String, String> ownersView() {
        Map<String, String> view = new TreeMap<>();
        for (Endpoint endpoint : endpoints) {
            if (endpoint.reads() && !Set.of("token", "platform").contains(endpoint.role())) {
                Rest.Answer answer = owner.send(
                        "GET", ownersPath(endpoint) + queries(endpoint).getFirst(), "");
                if (endpoint.namesSomething()) {
                    assertThat(answer.status())
                            .as(endpoint + " gave its owner " + answer)
                            .isEqualTo(200);
                }
                view.put(endpoint.toString(), answer.type().contains("zip") ? "" : answer.text());
            }
        }
        return view;
    }

    /** A parameter is known by its name or its collection's, or else is taken from the first item that the collection lists. */
    private String ownersPath(Endpoint endpoint) {
        String path = endpoint.template();
        for (Matcher next = PARAMETER.matcher(path); next.find(); next = PARAMETER.matcher(path)) {
            String name = next.group(1);
            String collection = path.substring(0, next.start() - 1);
            String value = known.getOrDefault(name, known.get(collection.replaceFirst("(es|s)$", "")));
            if (value == null) {
                JsonNode items = owner.send("GET", collection, "").json().path("items");
                value = items.valueStream()
                        .max(Comparator.comparing(item -> item.toString().contains(MARK)))
                        .map(item -> item.path(name).asText(null))
                        .orElse(null);
            }
            assertThat(value)
                    .as("No value for {%s} in %s. Have the owner store one in HOLDINGS", name, endpoint)
                    .isNotNull();
            path = next.replaceFirst(Matcher.quoteReplacement(URLEncoder.encode(value, UTF_8)));
        }
        return path;
    }

    /** Every parameter that can name one of the owner's things: all together, each alone, and none. */
    private List<String> queries(Endpoint endpoint) {
        List<String> pairs = endpoint.query().stream()
                .filter(known::containsKey)
                .map(name -> name + "=" + URLEncoder.encode(known.get(name), UTF_8))
                .toList();
        Stream<String> named = Stream.concat(Stream.of(String.join("&", pairs)), pairs.stream());
        return Stream.concat(named, endpoint.namesSomething() ? Stream.empty() : Stream.of(""))
                .distinct()
                .map(query -> "?" + query)
                .toList();
    }

    private String filled(String body) {
        return Pattern.compile("\\$(\\w+)").matcher(body).replaceAll(name -> known.get(name.group(1)));
    }

    private Stream<DynamicTest> each(Predicate<Endpoint> chosen, Consumer<Endpoint> check) {
        return DynamicTest.stream(endpoints.stream().filter(chosen), Endpoint::toString, check::accept);
    }

    private static List<Endpoint> read(JsonNode document) {
        List<Endpoint> found = new ArrayList<>();
        document.path("paths")
                .forEachEntry((path, operations) -> operations.forEachEntry((verb, operation) -> found.add(new Endpoint(
                        verb.toUpperCase(Locale.ROOT),
                        path.replaceFirst("^/api/v1/", ""),
                        operation.path("x-role").asText(),
                        operation
                                .path("parameters")
                                .valueStream()
                                .filter(parameter ->
                                        parameter.path("in").asText().equals("query"))
                                .map(parameter -> parameter.path("name").asText())
                                .toList()))));
        return found;
    }
}
