package dev.rehearse.simulation.sandbox.search;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the chunks nearest to a query. A scan of one bit for each dimension picks a shortlist, which cosines then rank.
 * Unlike a graph of neighbours, that takes almost no time to build.
 */
final class VectorIndex {
    private static final int MIN_SHORTLIST = 1000;

    /** The values that a search multiplies. Short vectors have cruder sketches, and so get a longer shortlist. */
    private static final int SHORTLIST_VALUES = MIN_SHORTLIST * 1536;

    private record Near(Chunk chunk, float cosine) {}

    private final List<Chunk> chunks;
    private final List<Direction> directions;

    /** Bits are taken around it, because some models put all their vectors in one narrow cone. */
    private final float[] centre;

    private final int words;
    private final long[] sketches;

    VectorIndex(List<Chunk> chunks, List<Direction> directions, int dimensions) throws InterruptedException {
        this.chunks = chunks;
        this.directions = directions;
        this.centre = new float[dimensions];
        this.words = Math.ceilDiv(dimensions, Long.SIZE);
        this.sketches = new long[words * directions.size()];
        float share = 1f / directions.size();
        for (Direction direction : directions) {
            Turns.giveWay();
            for (int dimension = 0; dimension < dimensions; dimension++) {
                centre[dimension] += direction.at(dimension) * share;
            }
        }
        for (int index = 0; index < directions.size(); index++) {
            Turns.giveWay();
            System.arraycopy(sketch(directions.get(index)), 0, sketches, index * words, words);
        }
    }

    static long bytesFor(int chunks, int dimensions) {
        return chunks * (50L + dimensions + dimensions / Byte.SIZE);
    }

    /** The nearest among these chunks, but for the stale ones, and those of the overlay. */
    List<Chunk> best(Direction query, int count, BitSet stale, VectorIndex overlay) {
        return Stream.concat(shortlist(query, stale).stream(), overlay.shortlist(query, new BitSet()).stream())
                .sorted(Comparator.comparingDouble(near -> -near.cosine()))
                .limit(count)
                .map(Near::chunk)
                .toList();
    }

    private List<Near> shortlist(Direction query, BitSet stale) {
        int[] distances = distancesTo(sketch(query));
        int[] chunksAtDistance = new int[centre.length + 1];
        for (int index = stale.nextClearBit(0); index < distances.length; index = stale.nextClearBit(index + 1)) {
            chunksAtDistance[distances[index]]++;
        }
        int wanted = Math.max(MIN_SHORTLIST, SHORTLIST_VALUES / centre.length);
        int farthest = -1;
        for (int taken = 0; taken < wanted && farthest < centre.length; ) {
            taken += chunksAtDistance[++farthest];
        }
        List<Near> shortlist = new ArrayList<>();
        for (int index = 0; index < distances.length; index++) {
            if (distances[index] <= farthest && !stale.get(index)) {
                shortlist.add(new Near(chunks.get(index), query.cosine(directions.get(index))));
            }
        }
        return shortlist;
    }

    private int[] distancesTo(long[] sketch) {
        int[] distances = new int[directions.size()];
        int next = 0;
        for (int index = 0; index < distances.length; index++) {
            int distance = 0;
            for (long word : sketch) {
                distance += Long.bitCount(word ^ sketches[next++]);
            }
            distances[index] = distance;
        }
        return distances;
    }

    private long[] sketch(Direction direction) {
        long[] sketch = new long[words];
        for (int dimension = 0; dimension < centre.length; dimension++) {
            // The sign bit, since a comparison would be mispredicted half the time.
            int below = Float.floatToRawIntBits(direction.at(dimension) - centre[dimension]) >>> 31;
            sketch[dimension >> 6] |= (long) below << (dimension & 63);
        }
        return sketch;
    }
}
