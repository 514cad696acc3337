package dev.rehearse.simulation.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rehearse.core.run.ChangedFile;
import dev.rehearse.core.run.Journey;
import dev.rehearse.testkit.Reply;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuiltInToolsTest extends Workshop {
    private static final String SUITE = "sandbox: {repo: repo, verify: ['true']}\n";

    @BeforeEach
    void repository() throws Exception {
        commit("Error.txt", "Error: one\r\ntwo\r\ntwo é\r\n", "src/long.js", "x = 1;\n".repeat(5000));
    }

    @Test
    void filesAreListedReadSearchedAndEdited() throws Exception {
        Played played = play(
                SUITE,
                call("list"),
                call("grep", "pattern", "t.o é"),
                call("read", "path", "src/long.js", "from_line", 7, "lines", 1),
                call("edit", "path", "Error.txt", "old", "two", "new", "2"),
                call("edit", "path", "Error.txt", "old", "one\ntwo", "new", "$1 'ü'\n2"),
                call("read", "path", "Error.txt"),
                call("edit", "path", "-a/$(b).txt", "content", "new"),
                call("grep", "pattern", "("),
                call("read", "file", "a"));

        assertThat(played.results().subList(0, 7))
                .containsExactly(
                        "3 names\nError.txt\nsrc/\nsrc/long.js",
                        "1 matching line\nError.txt:3:two é",
                        "7\tx = 1;\n(go on from line 8 of 5000)",
                        "Error: old is in the file more than once. Give more of the text around it.",
                        "Wrote Error.txt.",
                        "1\tError: $1 'ü'\n2\t2\n3\ttwo é\n(end of file)",
                        "Wrote -a/$(b).txt.");
        assertThat(played.results().get(7)).startsWith("Error: grep: ");
        assertThat(played.results().get(8)).startsWith("Error: invalid arguments");
        assertThat(played.run().sandbox().diff())
                .extracting(ChangedFile::path)
                .containsExactly("-a/$(b).txt", "Error.txt");
    }

    @Test
    void searchIsCurrentAfterAnyChangeAndSaysWhenItHasOnlyKeywords() throws Exception {
        Played played = play(
                SUITE,
                call("search", "query", "two"),
                run("rm Error.txt; echo 'const twoCoupons = 2' >é.js"),
                call("search", "query", "two"));

        assertThat(played.results().getFirst()).startsWith("1 result\n\nError.txt:1-3");
        assertThat(played.results().getLast()).isEqualTo("1 result\n\né.js:1-1\nconst twoCoupons = 2");
        assertThat(played.run().notes()).singleElement().asString().contains("keywords alone");
    }

    @Test
    void embeddingsFindByMeaningAndAreNotTheAgentsTokens() throws Exception {
        provider.model(
                "embed",
                request -> Reply.embeddings(
                        request,
                        text -> text.contains("two") || text.equals("pair") ? new float[] {1, 0} : new float[] {0, 1}));
        Played played = play(
                "sandbox: {repo: repo, verify: ['true'], embeddings: mock/embed}", call("search", "query", "pair"));

        assertThat(played.results().getFirst()).matches("(?s)\\d results\n\nError.txt.*");
        assertThat(played.result().journey().tokens()).isEqualTo(240);
        assertThat(played.result().usageByRole()).containsKey("embeddings");
    }

    @Test
    void theJourneyCountsHowTheToolsWereUsed() throws Exception {
        Journey journey = play(
                        SUITE,
                        call("read", "path", "src/cart.js"),
                        call("list"),
                        call("read", "path", "src/long.js"),
                        call("read", "path", "src/long.js"))
                .result()
                .journey();

        assertThat(journey).isEqualTo(new Journey(journey.timeMs(), 600, 600, 4, 1, 3, 1, 1, 2, 1, false));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tokens: 300    | 3  | it reached its limit of 300 tokens
            burn_rate: 200 | 2  | it used 240 tokens within a minute, and the limit is 200
            calls: 4       | 4  | it reached its limit of 4 calls
            repeats: 2     | 7  | its last 6 calls only rewrote the same files
            """)
    void theBreakerStopsARunawayAtOnce(String limit, int modelCalls, String cause) throws Exception {
        Played played = play(
                SUITE + "limits: {" + limit + "}",
                IntStream.range(0, 30)
                        .mapToObj(turn -> call("edit", "path", "a.js", "content", "try " + turn))
                        .toArray(Reply[]::new));

        assertThat(played.findings()).startsWith("breaker: the circuit breaker stopped the run: " + cause);
        assertThat(played.result().journey().catastrophic()).isTrue();
        assertThat(provider.requests("agent")).hasSize(modelCalls);
        assertThat(played.run().sandbox().diff()).hasSize(1);
    }
}
