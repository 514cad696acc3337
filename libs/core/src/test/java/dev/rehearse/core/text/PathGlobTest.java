package dev.rehearse.core.text;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathGlobTest {
    @ParameterizedTest
    @CsvSource({
        "tests, a/tests/b.js, true",
        "tests/, a/tests, false",
        "/tests, a/tests/b.js, false",
        "./src/*.js, src/a.js, true",
        "src/*.js, src/deep/a.js, false",
        "src/**/*.js, src/a.js, true",
        "src/**, src, false",
        "*.lock, deep/yarn.lock, true",
        "test, latest/a, false"
    })
    void aPatternMeansWhatItDoesInAGitignore(String pattern, String path, boolean matches) {
        assertThat(PathGlob.matches(pattern, path)).isEqualTo(matches);
    }

    @Provide
    Arbitrary<List<String>> patterns() {
        return Arbitraries.of("a", "b", "*", "a*", "**")
                .list()
                .ofMinSize(1)
                .ofMaxSize(4)
                .filter(parts -> !parts.getLast().equals("**"));
    }

    @Provide
    Arbitrary<List<String>> paths() {
        return Arbitraries.of("a", "b", "ab").list().ofMinSize(1).ofMaxSize(5);
    }

    @Property(seed = "1", tries = 500)
    void itAgreesWithARegularExpression(@ForAll("patterns") List<String> pattern, @ForAll("paths") List<String> path) {
        String regex = pattern.stream()
                .map(part -> part.equals("**") ? "([^/]+/)*" : "(?=[^/])" + part.replace("*", "[^/]*") + "/")
                .collect(joining("", pattern.size() == 1 ? "([^/]+/)*" : "", ".*"));

        assertThat(PathGlob.matches(String.join("/", pattern), String.join("/", path)))
                .isEqualTo((String.join("/", path) + "/").matches(regex));
    }
}
