package dev.rehearse.simulation.sandbox.search;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rehearse.models.ModelFailure;
import dev.rehearse.testkit.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CodeSearchTest {
    private static final Map<String, String> SHOP = Map.of(
            "src/cart.js", "export function total(cart) {\n  return cart.sum - cart.coupon.discount;\n}\n",
            "src/net/client.py", "def parse_http_header(line):\n    return line.split(':')\n",
            "src/Mailer.java", "class Mailer {\n  void sendXMLReceipt() { sha256sum(); }\n}\n",
            "docs/shipping/returns.md", "Parcels are validated at the door. 退款政策\n");

    private final MockEmbeddings model = new MockEmbeddings();
    private final CodeIndexes indexes = new CodeIndexes();
    private final AtomicInteger reads = new AtomicInteger();
    private final Source shop = () -> {
        reads.incrementAndGet();
        return SHOP;
    };

    @AfterEach
    void close() {
        model.close();
    }

    @ParameterizedTest
    @CsvSource({
        "parseHTTPHeader, src/net/client.py",
        "parsehttpheader, src/net/client.py",
        "where are the headers, src/net/client.py",
        "receipt, src/Mailer.java",
        "xml, src/Mailer.java",
        "SHA, src/Mailer.java",
        "shipping, docs/shipping/returns.md",
        "validation, docs/shipping/returns.md",
        "退款, docs/shipping/returns.md"
    })
    void keywordsMatchPartsOfIdentifiersAndPaths(String query, String path) throws Exception {
        assertThat(paths(indexes.open("shop", shop, null), query)).containsExactly(path);
    }

    @Test
    void meaningFindsWhatSharesNoWordWithTheQuery() throws Exception {
        assertThat(paths(indexes.open("shop", shop, null), "voucher rebate")).isEmpty();
        assertThat(withMeaning().search("voucher rebate", 1))
                .containsExactly(
                        new Hit("src/cart.js", 1, 3, SHOP.get("src/cart.js").strip()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-coupon", "NOT coupon", "path:(coupon", "\"coupon", "/coupon/~2^", "coupon AND *:* \\"})
    void aQueryIsText(String query) throws Exception {
        assertThat(paths(indexes.open("shop", shop, null), query)).containsExactly("src/cart.js");
    }

    @Test
    void emptyAndHugeQueriesAndEmptyRepositoriesAreAnswered() throws Exception {
        String huge =
                IntStream.range(0, 50_000).mapToObj(number -> " x" + number).collect(joining("", "coupon", ""));

        assertThat(paths(withMeaning(), " \n")).isEmpty();
        assertThat(paths(withMeaning(), huge)).first().isEqualTo("src/cart.js");
        assertThat(paths(indexes.open("none", Map::of, model.meaning("scope")), "coupon"))
                .isEmpty();
        assertThatThrownBy(() -> withMeaning().search("coupon", 0)).hasMessageContaining("at least 1");
    }

    @Test
    void editsAreSeenByTheirOwnRunAlone() throws Exception {
        CodeSearch editing = withMeaning();

        editing.update(Map.of("src/cart.js", Optional.empty(), "src/pay.js", Optional.of("const coupon = 1;")));

        assertThat(paths(editing, "voucher")).startsWith("src/pay.js").doesNotContain("src/cart.js");
        assertThat(paths(withMeaning(), "voucher")).startsWith("src/cart.js").doesNotContain("src/pay.js");
        editing.update(Map.of());
        assertThat(editing.search("voucher", 10)).isEqualTo(withMeaning().search("voucher", 10));
    }

    @Test
    void runsThatAskTogetherShareOneBuildAndOnePaysForIt() throws Exception {
        List<CodeSearch> runs = Stream.generate(this::withMeaning).limit(8).toList();
        assertThat(reads).hasValue(0);

        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<List<String>> found : threads.invokeAll(runs.stream()
                    .<Callable<List<String>>>map(run -> () -> paths(run, "coupon"))
                    .toList())) {
                assertThat(found.get()).startsWith("src/cart.js");
            }
        }

        assertThat(reads).hasValue(1);
        assertThat(model.passages()).hasSize(SHOP.size());
        assertThat(runs.stream().map(run -> run.usage().tokens()).sorted())
                .containsExactly(10L, 10L, 10L, 10L, 10L, 10L, 10L, 50L);
    }

    @Test
    void whenTheBuildingRunIsCancelledAnotherTakesOver() throws Exception {
        CountDownLatch reading = new CountDownLatch(1);
        CodeSearch cancelled = indexes.open(
                "shop",
                () -> {
                    reading.countDown();
                    new CountDownLatch(1).await();
                    return SHOP;
                },
                null);
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<List<String>> first = threads.submit(() -> paths(cancelled, "coupon"));
            reading.await();
            Future<List<String>> second = threads.submit(() -> paths(indexes.open("shop", shop, null), "coupon"));

            first.cancel(true);

            assertThat(second.get()).containsExactly("src/cart.js");
        }
    }

    @Test
    void aNewCommitEmbedsOnlyWhatChangedWithinItsScope() throws Exception {
        Map<String, String> next = new HashMap<>(SHOP);
        next.put("src/cart.js", "// gone");
        next.put("src/Mailer.java", "\n\n" + SHOP.get("src/Mailer.java"));
        paths(withMeaning(), "coupon");

        paths(indexes.open("next", () -> next, model.meaning("scope")), "coupon");
        assertThat(model.passages()).hasSize(SHOP.size() + 1).endsWith("src/cart.js\n// gone");

        paths(indexes.open("next", () -> next, model.meaning("another scope")), "coupon");
        assertThat(model.passages()).hasSize(2 * SHOP.size() + 1);
    }

    @Test
    void aFailingModelFailsTheSearchUntilItIsBack() throws Exception {
        CodeSearch search = withMeaning();
        model.mock.model(
                "embed",
                request -> request.inputs().size() > 1
                        ? Reply.error(400, "Input is too long.")
                        : Reply.embeddings(request, text -> MockEmbeddings.vector(text, 200)));
        assertThatThrownBy(() -> paths(search, "coupon"))
                .isInstanceOf(ModelFailure.class)
                .hasMessageContaining("too long");

        model.answerIn(200);
        assertThat(paths(search, "voucher")).startsWith("src/cart.js");

        model.mock.model("embed", Reply.error(404, "No such model."));
        assertThatThrownBy(() -> paths(search, "coupon")).isInstanceOf(ModelFailure.class);
    }

    @Test
    void vectorsOfDifferentSizesAreNeverCompared() throws Exception {
        paths(withMeaning(), "voucher");
        model.answerIn(333);
        assertThat(paths(withMeaning(), "voucher")).startsWith("src/cart.js");

        model.mock.model("embed", request -> Reply.embeddings(request, text -> new float[text.length()]));
        assertThatThrownBy(() -> paths(withMeaning(), "voucher"))
                .isInstanceOf(ModelFailure.class)
                .hasMessageContaining("vectors of 7 dimensions, and then of");
    }

    @Test
    void whatDoesNotFitIsRefusedBeforeItIsPaidFor() {
        CodeSearch search = new CodeIndexes(1200).open("shop", shop, model.meaning("scope"));

        assertThatThrownBy(() -> paths(search, "coupon")).isInstanceOf(TooLargeToIndex.class);
        assertThat(model.passages()).isEmpty();
    }

    private CodeSearch withMeaning() {
        return indexes.open("shop", shop, model.meaning("scope"));
    }

    private static List<String> paths(CodeSearch search, String query) throws Exception {
        return search.search(query, 10).stream().map(Hit::path).toList();
    }
}
