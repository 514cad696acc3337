package dev.rehearse.simulation.sandbox.search;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;

class CodeSearchPropertiesTest {
    private static final List<String> WORDS =
            List.of("coupon", "cartTotal", "send_mail", "refund", "order", "{", "\n", "\n\n", "\n    ");

    private final MockEmbeddings model = new MockEmbeddings();
    private final CodeIndexes cached = new CodeIndexes();

    @AfterProperty
    void close() {
        model.close();
    }

    @Property(seed = "1", tries = 25)
    void afterAnyUpdatesSearchGivesTheCurrentFilesAsAFreshIndexWould(@ForAll long seed, @ForAll boolean byMeaning)
            throws Exception {
        Random random = new Random(seed);
        Map<String, String> template = new HashMap<>();
        IntStream.range(0, 5).forEach(number -> template.put("src/" + number + ".js", text(random)));
        Meaning meaning = byMeaning ? model.meaning("scope") : null;
        CodeSearch search = cached.open("template " + seed, () -> template, meaning);

        for (int step = 0; step < 4; step++) {
            Map<String, Optional<String>> changed = new HashMap<>();
            random.ints(random.nextInt(5), 0, 8)
                    .forEach(number -> changed.put(
                            "src/" + number + ".js",
                            random.nextInt(3) == 0 ? Optional.empty() : Optional.of(text(random))));
            Map<String, String> current = new HashMap<>(template);
            changed.forEach((path, text) -> current.compute(path, (same, old) -> text.orElse(null)));
            // Every path has this word, so every chunk must be found.
            String query = "src " + WORDS.get(random.nextInt(WORDS.size()));
            search.update(changed);

            List<Hit> hits = search.search(query, CodeSearch.MAX_HITS);

            assertThat(hits)
                    .allSatisfy(hit -> assertThat(current.get(hit.path())).contains(hit.text()));
            assertThat(hits)
                    .containsExactlyInAnyOrderElementsOf(
                            Chunks.of(current).stream().map(Chunk::hit).toList());
            CodeSearch fresh = new CodeIndexes().open("template", () -> new TreeMap<>(template), meaning);
            fresh.update(changed);
            assertThat(fresh.search(query, CodeSearch.MAX_HITS)).isEqualTo(hits);
        }
    }

    private static String text(Random random) {
        return random.ints(random.nextInt(700), 0, WORDS.size())
                .mapToObj(WORDS::get)
                .collect(joining(" "));
    }
}
