package dev.rehearse.simulation.sandbox.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rehearse.core.json.Json;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestApiTest {

    private final Backend shop = new Backend("""
            products:
              - {id: 1, name: Mug, price: 9.0, made: {in: PT}}
              - {id: 2, name: Tea pot, price: 30}
              - {id: 7, name: Cup, price: 9}
              - {id: 3, name: Gift}
            orders: {A-009: {status: paid}, a/b c+: {status: open}}
            settings: {open: true, theme: {dark: false}}
            count: 0
            """, "true");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            price=9                     | 1 7     | 2
            name=Tea+pot&name=Cup       | 2 7     | 2
            made.in=PT                  | 1       | 1
            price=null                  | 3       | 1
            sort=-price,name            | 2 7 1 3 | 4
            sort=price&offset=1&limit=2 | 7 2     | 4
            """)
    void filtersSortsAndPages(String query, String ids, String total) {
        Backend.Answer answer = shop.ask("GET /api/products?" + query);

        assertThat(String.join(" ", answer.body().findValuesAsText("id"))).isEqualTo(ids);
        assertThat(answer.headers()).containsEntry("X-Total-Count", total);
    }

    @Test
    void aMappingShowsItsKeysAsIdsAndDoesNotStoreThem() {
        shop.ask("GET /api/orders?status=paid").is(200, "[{id: A-009, status: paid}]");
        shop.ask("GET /api/orders/a%2Fb%20c+").is(200, "{id: a/b c+, status: open}");
        shop.ask("PUT /api/orders/A-009", "{id: A-009, status: paid}").is(200, "{id: A-009, status: paid}");

        assertThat(shop.world.state()).isEqualTo(shop.world.firstState());
    }

    @Test
    void newIdsCountOnInTheCollectionsStyleAndAreNotReused() {
        assertThat(shop.ask("POST /api/orders", "{status: open}")
                        .is(201, "{id: A-010, status: open}")
                        .headers())
                .containsEntry("Location", "/api/orders/A-010");
        assertThat(shop.ask("DELETE /api/products/7").status()).isEqualTo(204);
        shop.ask("POST /api/products", "{name: Jug}").is(201, "{id: 8, name: Jug}");
    }

    @Test
    void aLoneValueIsReadReplacedAndPatched() {
        shop.ask("PATCH /api/settings", "{open: null, theme: {dark: true}}").is(200, "{theme: {dark: true}}");
        shop.ask("GET /api/settings").is(200, "{theme: {dark: true}}");
        shop.ask("PUT /api/count", "4").is(200, "4");
        shop.ask("GET /api").is(200, "[products, orders, settings, count]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            GET /api/prodcuts           | ``           | 404 | Did you mean 'products'?
            GET /api/products/9         | ``           | 404 | products has no '9'
            GET /api/products/1/name    | ``           | 404 | nothing below it
            GET /api/products?limit=-1  | ``           | 400 | limit must be a whole number
            GET /api/products/%zz       | ``           | 400 | not percent-encoded
            GET /api/products?name=%ff  | ``           | 400 | not percent-encoded
            GET /api/products?name=%    | ``           | 400 | not percent-encoded
            DELETE /api/products        | ``           | 405 | takes GET, POST, not DELETE
            POST /api/settings          | {}           | 405 | takes GET, PUT, PATCH
            POST /api/products          | ``           | 400 | is empty
            POST /api/products          | {"a":        | 400 | not valid JSON
            POST /api/products          | {} {}        | 400 | more after
            POST /api/products          | []           | 400 | must be a JSON object
            POST /api/products          | {"a": 1e999} | 400 | too large
            POST /api/products          | {"id": "1"}  | 409 | already has '1'
            POST /api/products          | {"id": {}}   | 400 | An id must be
            PATCH /api/products/1       | {"id": 2}    | 400 | an id cannot change
            PUT /api/products/9         | {}           | 404 | products has no '9'
            """)
    void refusesWithTheCauseAndChangesNothing(String line, String body, int status, String cause) {
        shop.raw(line, body).refuses(status, cause);

        assertThat(shop.world.state()).isSameAs(shop.world.firstState());
        assertThat(shop.mock.broken()).isEmpty();
    }

    @Test
    void boundsBodiesAndGrowth() {
        shop.raw("POST /api/products", "{\"a\":".repeat(33) + "1" + "}".repeat(33))
                .refuses(400, "nests deeper");
        shop.raw("POST /api/products", " ".repeat((1 << 20) + 1)).refuses(413, "larger than 1 MB");
        String large = "{\"a\": \"" + "x".repeat(1_000_000) + "\"}";

        assertThat(IntStream.range(0, 9)
                        .map(each -> shop.raw("POST /api/products", large).status()))
                .containsExactly(201, 201, 201, 201, 201, 201, 201, 201, 507);
        assertThat(shop.ask("DELETE /api/products/8").status()).isEqualTo(204);
    }

    record Step(String method, int id, int value) {}

    @Provide
    Arbitrary<List<Step>> steps() {
        return Combinators.combine(
                        Arbitraries.of("GET", "POST", "PUT", "PATCH", "DELETE"),
                        Arbitraries.integers().between(1, 6),
                        Arbitraries.integers().between(0, 9))
                .as(Step::new)
                .list()
                .ofMaxSize(40);
    }

    @Property(seed = "1", tries = 100)
    void behavesAsAPlainMap(@ForAll("steps") List<Step> steps, @ForAll boolean asList) {
        Backend backend = new Backend(asList ? "rows: [{id: 1, a: 0}]" : "rows: {'1': {id: 1, a: 0}}", "true");
        Map<Integer, Map<String, Integer>> model =
                new LinkedHashMap<>(Map.of(1, new HashMap<>(Map.of("id", 1, "a", 0))));
        int lastId = 1;
        for (Step step : steps) {
            String field = step.method().equals("PATCH") ? "b" : "a";
            int id = step.method().equals("POST") ? ++lastId : step.id();
            int status = step.method().equals("POST")
                    ? 201
                    : !model.containsKey(id) ? 404 : step.method().equals("DELETE") ? 204 : 200;
            switch (status == 404 ? "GET" : step.method()) {
                case "POST", "PUT" -> model.put(id, new HashMap<>(Map.of("id", id, field, step.value())));
                case "PATCH" -> model.get(id).put(field, step.value());
                case "DELETE" -> model.remove(id);
                default -> {}
            }

            Backend.Answer answer = backend.raw(
                    step.method() + " /api/rows" + (status == 201 ? "" : "/" + id),
                    Json.text(Map.of(field, step.value())));

            assertThat(answer.status()).isEqualTo(status);
            if (status < 204) {
                assertThat(answer.body()).isEqualTo(Json.tree(model.get(id)));
            }
            assertThat(backend.ask("GET /api/rows").body()).isEqualTo(Json.tree(model.values()));
        }
    }

    @Provide
    Arbitrary<String> addresses() {
        return Arbitraries.of(
                        "/",
                        "products",
                        "orders",
                        "count",
                        "1",
                        "%",
                        "%2F",
                        "%e9",
                        "?",
                        "&",
                        "=",
                        "sort=",
                        "limit=",
                        "-",
                        ".",
                        ",",
                        "+",
                        "é")
                .list()
                .ofMaxSize(8)
                .map(parts -> "/api/" + String.join("", parts));
    }

    @Property(seed = "2", tries = 500)
    void noRequestBreaksIt(
            @ForAll("addresses") String address,
            @ForAll @IntRange(max = 4) int method,
            @ForAll @IntRange(max = 3) int body) {
        Backend.Answer answer = shop.raw(
                List.of("GET", "POST", "PUT", "PATCH", "DELETE").get(method) + " " + address,
                List.of("", "{}", "null", "{\"id\":null}").get(body));

        assertThat(answer.status()).isLessThan(500);
    }
}
