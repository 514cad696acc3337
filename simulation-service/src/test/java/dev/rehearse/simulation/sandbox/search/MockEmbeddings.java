package dev.rehearse.simulation.sandbox.search;

import dev.rehearse.models.AllowedHosts;
import dev.rehearse.models.Backoff;
import dev.rehearse.models.BatchingEmbedder;
import dev.rehearse.models.Connection;
import dev.rehearse.models.Providers;
import dev.rehearse.testkit.MockProvider;
import dev.rehearse.testkit.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** An embedding model over HTTP. A text's vector counts its words, and words of like meaning count as one. */
final class MockEmbeddings implements AutoCloseable {
    private static final Map<String, String> SYNONYMS = Map.of("voucher", "coupon", "rebate", "discount");

    final MockProvider mock = new MockProvider();
    private final Providers providers =
            new Providers(new AllowedHosts(List.of("127.0.0.1")), new Backoff(Duration.ofNanos(100_000)));

    MockEmbeddings() {
        answerIn(200);
    }

    void answerIn(int dimensions) {
        mock.model("embed", request -> Reply.embeddings(request, text -> vector(text, dimensions)));
    }

    static float[] vector(String text, int dimensions) {
        float[] vector = new float[dimensions];
        Pattern.compile("[a-z]+")
                .matcher(text.toLowerCase(Locale.ROOT))
                .results()
                .map(word -> SYNONYMS.getOrDefault(word.group(), word.group()))
                .forEach(word -> vector[Math.floorMod(word.hashCode(), dimensions)]++);
        return vector;
    }

    Meaning meaning(String scope) {
        Connection connection = new Connection("mock", Connection.Kind.OPENAI, mock.url(), null, 4);
        return new Meaning(
                scope,
                new BatchingEmbedder("mock/embed", providers.embeddings(UUID.randomUUID(), connection, "embed")));
    }

    /** Every text that was sent and is not a query. */
    List<String> passages() {
        return mock.requests("embed").stream()
                .flatMap(request -> request.inputs().stream())
                .filter(text -> text.contains("\n"))
                .toList();
    }

    @Override
    public void close() {
        providers.close();
        mock.close();
    }
}
