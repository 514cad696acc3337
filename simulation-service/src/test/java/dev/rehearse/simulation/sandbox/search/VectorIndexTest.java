package dev.rehearse.simulation.sandbox.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class VectorIndexTest {
    private static final int DIMENSIONS = 1536;
    private static final int CHUNKS = 5000;

    private final Random random = new Random(1);
    private final List<Chunk> chunks = IntStream.range(0, CHUNKS)
            .mapToObj(line -> new Chunk("file", line, line, ""))
            .toList();
    private final List<Direction> directions =
            Stream.generate(this::inANarrowCone).limit(CHUNKS).toList();

    /** Noise is the hardest case, since nothing is really near. A shortlist drawn by chance would agree on 40 of 200. */
    @Test
    void theShortlistHoldsMostOfWhatAFullScanWouldFind() throws Exception {
        VectorIndex index = new VectorIndex(chunks, directions, DIMENSIONS);
        long agreed = 0;
        for (int asked = 0; asked < 20; asked++) {
            Direction query = inANarrowCone();
            List<Chunk> found = index.best(query, 10, new BitSet(), empty());
            agreed += chunks.stream()
                    .collect(Collectors.toMap(chunk -> chunk, chunk -> -query.cosine(directions.get(chunk.fromLine()))))
                    .entrySet()
                    .stream()
                    .sorted(Map.Entry.comparingByValue())
                    .limit(10)
                    .filter(nearest -> found.contains(nearest.getKey()))
                    .count();
        }
        assertThat(agreed).isGreaterThanOrEqualTo(150);
    }

    @Test
    void staleChunksTakeNoPlaceOnTheShortlist() throws Exception {
        BitSet stale = new BitSet();
        stale.set(3, CHUNKS);

        assertThat(new VectorIndex(chunks, directions, DIMENSIONS).best(inANarrowCone(), 10, stale, empty()))
                .containsExactlyInAnyOrderElementsOf(chunks.subList(0, 3));
    }

    private static VectorIndex empty() throws InterruptedException {
        return new VectorIndex(List.of(), List.of(), DIMENSIONS);
    }

    private Direction inANarrowCone() {
        float[] vector = new float[DIMENSIONS];
        for (int dimension = 0; dimension < DIMENSIONS; dimension++) {
            vector[dimension] = (float) random.nextGaussian(3, 1);
        }
        return Direction.of(vector);
    }
}
