package dev.rehearse.simulation.sandbox.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChunksTest {
    private static final String FUNCTIONS = IntStream.range(0, 60)
            .mapToObj(number -> "def f" + number + "():\n" + "    step()\n\n    more()\n".repeat(3 + number % 7) + "\n")
            .collect(joining());

    @Test
    void cutsFallBetweenDeclarationsAndOutlastAnEditAbove() throws Exception {
        List<Chunk> before = Chunks.of(Map.of("a.py", FUNCTIONS));
        List<Chunk> after = Chunks.of(Map.of("a.py", "import os\n" + FUNCTIONS));

        assertThat(before).hasSizeGreaterThan(5).allMatch(chunk -> chunk.text().startsWith("def f"));
        assertThat(after.stream().skip(1).map(Chunk::passage))
                .isEqualTo(before.stream().skip(1).map(Chunk::passage).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"web/package-lock.json", "pnpm-lock.yaml", "Cargo.lock", "go.sum", "a.min.js", "a.js.map"})
    void generatedFilesAreSkippedByName(String path) throws Exception {
        assertThat(Chunks.of(Map.of(path, "text", "src/lock.js", "text", "clock.json", "{}")))
                .extracting(Chunk::path)
                .containsExactly("clock.json", "src/lock.js");
    }

    @Test
    void minifiedBinaryAndHugeFilesAreSkipped() throws Exception {
        assertThat(Chunks.of(Map.of(
                        "bundle.js",
                        "a=b;".repeat(1000),
                        "data",
                        "a\0b",
                        "huge.sql",
                        "row\n".repeat(Chunks.MAX_FILE_CHARS))))
                .isEmpty();
    }

    @Property(seed = "1", tries = 200)
    void chunksHoldAllOfAFileAtTheLinesThatTheyName(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        List<String> pieces = List.of("\n", "\n", "\r\n", "\n\n", "    ", "\t", "word", "😀", "x".repeat(90));
        String text = Stream.generate(
                        () -> random.nextInt(300) == 0 ? "😀".repeat(900) : pieces.get(random.nextInt(pieces.size())))
                .limit(random.nextInt(600))
                .collect(joining());

        List<Chunk> chunks = Chunks.of(Map.of("file", text));

        List<String> lines = List.of(text.split("\n", -1));
        assertThat(chunks).allSatisfy(chunk -> {
            assertThat(chunk.text()).hasSizeLessThanOrEqualTo(Chunks.MAX_CHARS);
            assertThat(UTF_8.newEncoder().canEncode(chunk.text())).isTrue();
            assertThat(String.join("\n", lines.subList(chunk.fromLine() - 1, chunk.toLine())))
                    .contains(chunk.text());
            assertThat(chunk.text().split("\n", -1)).hasSize(chunk.toLine() - chunk.fromLine() + 1);
        });
        assertThat(chunks.stream().map(Chunk::text).collect(joining()).replaceAll("\\s", ""))
                .isEqualTo(text.replaceAll("\\s", ""));
    }
}
