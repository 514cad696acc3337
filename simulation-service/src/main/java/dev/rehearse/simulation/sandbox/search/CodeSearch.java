package dev.rehearse.simulation.sandbox.search;

import static java.util.Objects.requireNonNull;

import dev.rehearse.core.run.Usage;
import dev.rehearse.core.text.Words;
import dev.rehearse.models.Embedder;
import dev.rehearse.models.ModelFailure;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run's search: the template's shared index, with the run's own edits laid over it. Safe to share between threads. */
public final class CodeSearch implements AutoCloseable {
    public static final int MAX_HITS = 100;
    private static final int MAX_QUERY_CHARS = 2000;

    /** The usual constant of reciprocal rank fusion. */
    private static final double RANK_OFFSET = 60;

    /** @param stale the template's chunks of the changed files */
    private record Edits(Map<String, Optional<String>> changed, Layer overlay, Once<BitSet> stale) implements Source {
        @Override
        public Map<String, String> read() {
            Map<String, String> present = new HashMap<>();
            changed.forEach((path, text) -> text.ifPresent(now -> present.put(path, now)));
            return present;
        }

        BitSet staleAmong(List<Chunk> template) throws ModelFailure, InterruptedException {
            return stale.get(() -> {
                BitSet places = new BitSet();
                for (int index = 0; index < template.size(); index++) {
                    places.set(index, changed.containsKey(template.get(index).path()));
                }
                return places;
            });
        }
    }

    private final Layer template;
    private final Source files;
    private final @Nullable Meaning meaning;
    private final Supplier<Layer> newLayer;
    private final Runnable keepTemplate;
    private final AtomicReference<Usage> usage = new AtomicReference<>(Usage.NONE);
    private volatile Edits edits;

    CodeSearch(
            Layer template, Source files, @Nullable Meaning meaning, Supplier<Layer> newLayer, Runnable keepTemplate) {
        this.template = template;
        this.files = files;
        this.meaning = meaning == null ? null : new Meaning(meaning.cacheScope(), counted(meaning.embedder()));
        this.newLayer = newLayer;
        this.keepTemplate = keepTemplate;
        this.edits = new Edits(Map.of(), newLayer.get(), new Once<>());
    }

    /**
     * Returns at once: the next search indexes the edits.
     *
     * @param changed every file that now differs from the template, with no text where it was deleted
     */
    public void update(Map<String, Optional<String>> changed) {
        if (!changed.equals(edits.changed())) {
            edits = new Edits(Map.copyOf(changed), newLayer.get(), new Once<>());
        }
    }

    /**
     * The best matches first, and never more than {@link #MAX_HITS}.
     *
     * @param query plain text, in which no character is an operator
     * @throws ModelFailure if the query or the files could not be embedded
     * @throws TooLargeToIndex if the files do not fit in memory
     */
    public List<Hit> search(String query, int limit) throws ModelFailure, InterruptedException {
        if (limit < 1) {
            throw new IllegalArgumentException("the limit must be at least 1, not " + limit);
        }
        if (query.isBlank()) {
            return List.of();
        }
        try {
            return fused(rankings(Words.shorten(query.strip(), MAX_QUERY_CHARS), edits), Math.min(limit, MAX_HITS));
        } finally {
            keepTemplate.run();
        }
    }

    /** What this run's embedding calls used. That includes the template's index, if this run was the one to build it. */
    public Usage usage() {
        return requireNonNull(usage.get());
    }

    @Override
    public void close() {
        update(Map.of());
    }

    private List<List<Chunk>> rankings(String query, Edits now) throws ModelFailure, InterruptedException {
        KeywordIndex keywords = template.keywords(files);
        BitSet stale = now.staleAmong(keywords.chunks());
        List<Chunk> byWords =
                keywords.best(query, MAX_HITS, stale, now.overlay().keywords(now));
        if (meaning == null) {
            return List.of(byWords);
        }
        Direction asked = Directions.ofQuery(query, meaning.embedder());
        List<Chunk> byMeaning = template.vectors(files, meaning, asked.dimensions())
                .best(asked, MAX_HITS, stale, now.overlay().vectors(now, meaning, asked.dimensions()));
        return List.of(byWords, byMeaning);
    }

    private static List<Hit> fused(List<List<Chunk>> rankings, int limit) {
        Map<Chunk, Double> scores = new LinkedHashMap<>();
        for (List<Chunk> ranking : rankings) {
            for (int rank = 1; rank <= ranking.size(); rank++) {
                scores.merge(ranking.get(rank - 1), 1 / (RANK_OFFSET + rank), Double::sum);
            }
        }
        return scores.entrySet().stream()
                .sorted(Map.Entry.<Chunk, Double>comparingByValue().reversed())
                .limit(limit)
                .map(scored -> scored.getKey().hit())
                .toList();
    }

    private Embedder counted(Embedder embedder) {
        return (texts, receiver) -> embedder.embed(texts, batch -> {
            usage.accumulateAndGet(batch.usage(), Usage::plus);
            receiver.take(batch);
        });
    }
}
