import dev.rehearse.core.run.Usage;
import dev.rehearse.models.Embedder;
import dev.rehearse.simulation.sandbox.search.CodeIndexes;
import dev.rehearse.simulation.sandbox.search.CodeSearch;
import dev.rehearse.simulation.sandbox.search.Meaning;
import dev.rehearse.simulation.sandbox.search.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Times code search over files drawn from a folder. Vectors are noise made in this process, so no model is timed. */
public final class Search {
    private static final int QUERIES = 200;
    private static final int EDITED_FILES = 20;

    private final Path folder;
    private final List<Path> files;
    private long passages;

    private Search(Path folder, List<Path> files) {
        this.folder = folder;
        this.files = files;
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments.length < 4) {
            System.err.println("Usage: Search.java FOLDER GLOB FILES DIMENSIONS... (0 is keywords alone)");
            System.exit(2);
        }
        Path folder = Path.of(arguments[0]);
        Search bench = new Search(folder, draw(folder, arguments[1], Integer.parseInt(arguments[2])));
        List<String> queries = bench.queries();
        for (String dimensions : List.of(arguments).subList(3, arguments.length)) {
            bench.measure(Integer.parseInt(dimensions), queries);
        }
    }

    private static List<Path> draw(Path folder, String glob, int count) throws IOException {
        PathMatcher names = folder.getFileSystem().getPathMatcher("glob:" + glob);
        try (Stream<Path> all = Files.walk(folder)) {
            List<Path> files = new ArrayList<>(all.filter(Files::isRegularFile)
                    .filter(file -> names.matches(file.getFileName()))
                    .sorted()
                    .toList());
            if (files.size() < count) {
                throw new IllegalArgumentException(folder + " has only " + files.size() + " such files");
            }
            Collections.shuffle(files, new Random(1));
            return files.subList(0, count);
        }
    }

    /** Lines of the files themselves with 4 to 12 words, so that common and rare terms mix as they do there. */
    private List<String> queries() {
        Random random = new Random(1);
        return Stream.generate(() -> text(files.get(random.nextInt(files.size()))))
                .map(text -> text.lines()
                        .filter(line -> line.length() < 200 && line.matches("\\W*(\\w++\\W*+){4,12}"))
                        .filter(line -> line.matches(".*[a-z]{5}.*"))
                        .toList())
                .filter(lines -> !lines.isEmpty())
                .map(lines -> lines.get(random.nextInt(lines.size())))
                .limit(QUERIES)
                .toList();
    }

    private void measure(int dimensions, List<String> queries) throws Exception {
        Source source = () -> {
            Map<String, String> texts = new HashMap<>();
            files.forEach(file -> texts.put(folder.relativize(file).toString(), text(file)));
            return texts;
        };
        passages = 0;
        long heapBefore = heapInUse();
        Meaning meaning = dimensions == 0 ? null : new Meaning("bench", noise(dimensions));
        try (CodeSearch search = new CodeIndexes().open("bench", source, meaning)) {
            double indexing = millis(search, queries.getFirst());
            long embedded = passages;
            long heap = heapInUse() - heapBefore;
            List<Double> plain = new ArrayList<>();
            for (String query : queries) {
                plain.add(millis(search, query));
            }
            List<Double> edited = new ArrayList<>();
            Map<String, Optional<String>> changed = new HashMap<>();
            for (Path file : files.subList(0, EDITED_FILES)) {
                changed.put(folder.relativize(file).toString(), Optional.of(text(file) + "\nedited\n"));
                search.update(changed);
                edited.add(millis(search, queries.get(changed.size())));
            }
            System.out.printf(
                    "%,d files, %d dimensions, %,d embedded: index %.1f s, heap %d MB, median %.1f ms, 95th %.1f ms,"
                            + " after an edit %.1f ms%n",
                    files.size(),
                    dimensions,
                    embedded,
                    indexing / 1000,
                    heap >> 20,
                    percentile(plain, 50),
                    percentile(plain, 95),
                    percentile(edited, 50));
        }
    }

    private Embedder noise(int dimensions) {
        return (texts, receiver) -> {
            for (int index = 0; index < texts.size(); index++) {
                SplittableRandom random = new SplittableRandom(texts.get(index).hashCode());
                float[] vector = new float[dimensions];
                for (int dimension = 0; dimension < dimensions; dimension++) {
                    vector[dimension] = random.nextInt();
                }
                receiver.take(new Embedder.Batch(index, List.of(vector), Usage.NONE));
            }
            passages += texts.size();
        };
    }

    private static double millis(CodeSearch search, String query) throws Exception {
        long start = System.nanoTime();
        if (search.search(query, 10).isEmpty()) {
            throw new IllegalStateException("nothing was found for " + query);
        }
        return (System.nanoTime() - start) / 1e6;
    }

    private static double percentile(List<Double> times, int percent) {
        return times.stream().sorted().toList().get(times.size() * percent / 100);
    }

    private static long heapInUse() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private static String text(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
