package dev.rehearse.simulation.sandbox.search;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.MultiReader;
import org.apache.lucene.index.NoMergePolicy;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;

/** BM25 over chunks. It never changes and lies wholly on the heap, so it is shared freely and needs no closing. */
final class KeywordIndex {
    private static final String TEXT = "text";
    private static final String PATH = "path";
    private static final int MAX_TERMS = 200;
    private static final Analyzer ANALYZER = new CodeAnalyzer();
    private static final FieldType COUNTED_TERMS = new FieldType();

    static {
        COUNTED_TERMS.setIndexOptions(IndexOptions.DOCS_AND_FREQS);
        COUNTED_TERMS.freeze();
    }

    private final List<Chunk> chunks;
    private final IndexReader reader;

    private KeywordIndex(List<Chunk> chunks, IndexReader reader) {
        this.chunks = chunks;
        this.reader = reader;
    }

    static KeywordIndex of(List<Chunk> chunks) throws InterruptedException {
        Directory directory = new ByteBuffersDirectory();
        // With one writing thread and no merges, a document's number is its chunk's place in the list.
        IndexWriterConfig config = new IndexWriterConfig(ANALYZER)
                .setMergePolicy(NoMergePolicy.INSTANCE)
                .setRAMBufferSizeMB(32)
                .setCommitOnClose(false);
        try (IndexWriter writer = new IndexWriter(directory, config)) {
            for (Chunk chunk : chunks) {
                Turns.giveWay();
                writer.addDocument(List.of(
                        new Field(TEXT, chunk.text(), COUNTED_TERMS), new Field(PATH, chunk.path(), COUNTED_TERMS)));
            }
            writer.commit();
            return new KeywordIndex(chunks, DirectoryReader.open(directory));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An estimate, for the chunks and their index together. */
    static long bytesFor(List<Chunk> chunks) {
        return chunks.stream()
                .mapToLong(chunk -> 100 + 3L * chunk.text().length() / 2)
                .sum();
    }

    List<Chunk> chunks() {
        return chunks;
    }

    /** The best matches among these chunks, but for the stale ones, and those of the overlay, all on one scale. */
    List<Chunk> best(String query, int count, BitSet stale, KeywordIndex overlay) {
        try {
            IndexSearcher searcher = new IndexSearcher(new MultiReader(reader, overlay.reader));
            // The default cache is static, and would keep parts of an index that has been dropped.
            searcher.setQueryCache(null);
            return Arrays.stream(searcher.search(anyTermOf(query), count + stale.cardinality()).scoreDocs)
                    .filter(match -> !stale.get(match.doc))
                    .limit(count)
                    .map(match -> match.doc < chunks.size()
                            ? chunks.get(match.doc)
                            : overlay.chunks.get(match.doc - chunks.size()))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Query anyTermOf(String query) throws IOException {
        Set<String> terms = new LinkedHashSet<>();
        try (TokenStream tokens = ANALYZER.tokenStream(TEXT, query)) {
            CharTermAttribute term = tokens.addAttribute(CharTermAttribute.class);
            tokens.reset();
            while (tokens.incrementToken() && terms.size() < MAX_TERMS) {
                terms.add(term.toString());
            }
            tokens.end();
        }
        BooleanQuery.Builder any = new BooleanQuery.Builder();
        for (String term : terms) {
            any.add(new TermQuery(new Term(TEXT, term)), BooleanClause.Occur.SHOULD);
            any.add(new TermQuery(new Term(PATH, term)), BooleanClause.Occur.SHOULD);
        }
        return any.build();
    }
}
