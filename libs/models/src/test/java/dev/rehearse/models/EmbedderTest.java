package dev.rehearse.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rehearse.core.run.Usage;
import dev.rehearse.testkit.Reply;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EmbedderTest extends AgainstMockProvider {
    private final Map<Integer, Embedder.Batch> batches = new ConcurrentSkipListMap<>();

    @Test
    void manyTextsGoInBatchesWithinTheConnectionsLimit() throws Exception {
        mock.model(
                "m",
                request -> Reply.embeddings(request, text -> new float[] {Float.parseFloat(text)})
                        .after(Duration.ofMillis(20)));
        List<String> texts = IntStream.range(0, 300).mapToObj(Integer::toString).toList();

        embed(connection("mock", 2), texts);

        assertThat(vectors().stream().map(vector -> Integer.toString((int) vector[0])))
                .isEqualTo(texts);
        assertThat(sent()).hasSize(10).allMatch(request -> request.inputs().size() <= BatchingEmbedder.BATCH_TEXTS);
        assertThat(mock.peakConcurrency()).isLessThanOrEqualTo(2);
        assertThat(batches.values().stream()
                        .mapToLong(each -> each.usage().tokens())
                        .sum())
                .isEqualTo(3000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            OPENAI | /v1/embeddings | authorization | {'data': [{'index': 1, 'embedding': [3, 4]}, {'index': 0, 'embedding': [1, 0.5]}], 'usage': {'prompt_tokens': 7}}
            AZURE | /openai/v1/embeddings | api-key | {'data': [{'embedding': [1, 0.5]}, {'index': 1, 'embedding': [3, 4]}], 'usage': {'prompt_tokens': 7}}
            OLLAMA | /api/embed | authorization | {'embeddings': [[1, 0.5], [3, 4]], 'prompt_eval_count': 7}
            """)
    void eachKindIsAskedInItsOwnWay(Connection.Kind kind, String path, String header, String answer) throws Exception {
        mock.model("m", raw(200, answer));

        embed(new Connection("mock", kind, mock.url(), SECRET, 4), List.of("a", "b"));

        assertThat(vectors()).containsExactly(new float[] {1, 0.5f}, new float[] {3, 4});
        assertThat(batches.get(0).usage()).isEqualTo(new Usage(7, 0, 0, 0, null));
        assertThat(sent().getFirst().path()).isEqualTo(path);
        assertThat(sent().getFirst().headers().get(header)).endsWith(SECRET);
        assertThat(sent().getFirst().body()).isEqualTo(json("{'model': 'm', 'input': ['a', 'b']}"));
    }

    @ParameterizedTest
    @CsvSource({"ANTHROPIC, anthropic", "HTTP, http"})
    void aKindWithoutEmbeddingsIsNeverCalled(Connection.Kind kind, String name) {
        assertThatThrownBy(() -> embed(new Connection("mock", kind, mock.url(), SECRET, 4), List.of("a")))
                .isInstanceOf(ModelFailure.class)
                .hasMessageContaining("of the kind " + name + ", which has no embeddings");
        assertThat(sent()).isEmpty();
    }

    @Test
    void whatMayPassIsTriedAgain() throws Exception {
        mock.model(
                "m",
                Reply.error(429, "Slow down."),
                Reply.error(503, "Busy."),
                raw(200, "{'data': [{'embedding': [1]}]}"));

        embed(connection("mock", 4), List.of("a"));

        assertThat(sent()).hasSize(3);
        assertThat(vectors()).hasSize(1);
    }

    @Test
    void aRefusedKeyStopsTheRestAndIsNotQuoted() {
        mock.model("m", Reply.error(401, "Incorrect key " + SECRET));

        assertThatThrownBy(() -> embed(connection("mock", 1), Collections.nCopies(1000, "a")))
                .isInstanceOf(ModelFailure.class)
                .hasMessageContaining("the key was refused")
                .hasMessageNotContaining(SECRET);
        assertThat(sent()).hasSize(1);
    }

    @Test
    void aHostThatIsNotAllowedIsNeverCalled() {
        try (Providers strict = new Providers(new AllowedHosts(List.of()), Backoff.DEFAULT)) {
            Embedder embedder = new BatchingEmbedder("m", strict.embeddings(batch, connection("mock", 1), "m"));

            assertThatThrownBy(() -> embedder.embed(List.of("a"), each -> {}))
                    .hasMessageContaining("REHEARSE_ALLOWED_HOSTS");
        }
        assertThat(sent()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "{'data': [{'embedding': []}]}",
                "{'data': [{'embedding': [1, null]}]}",
                "{'data': [{'embedding': [1e99]}]}"
            })
    void anAnswerWithoutNumbersIsAFailure(String answer) {
        mock.model("m", raw(200, answer));

        assertThatThrownBy(() -> embed(connection("mock", 4), List.of("a")))
                .isInstanceOf(ModelFailure.class)
                .hasMessageContaining("not a list of embeddings");
    }

    @Test
    void tooFewVectorsAreAFailure() {
        mock.model("m", raw(200, "{'data': [{'embedding': [1]}]}"));

        assertThatThrownBy(() -> embed(connection("mock", 4), List.of("a", "b")))
                .hasMessage("mock/m gave 1 embedding for 2 texts");
    }

    private void embed(Connection connection, List<String> texts) throws Exception {
        new BatchingEmbedder("mock/m", providers.embeddings(batch, connection, "m"))
                .embed(texts, each -> batches.put(each.first(), each));
    }

    private List<float[]> vectors() {
        return batches.values().stream()
                .flatMap(each -> each.vectors().stream())
                .toList();
    }
}
