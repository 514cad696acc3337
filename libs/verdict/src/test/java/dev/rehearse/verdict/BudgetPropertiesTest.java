package dev.rehearse.verdict;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.knuddels.jtokkit.Encodings;
import com.knuddels.jtokkit.api.Encoding;
import com.knuddels.jtokkit.api.EncodingType;
import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Run;
import dev.rehearse.models.ChatRequest;
import dev.rehearse.models.ModelFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;

class BudgetPropertiesTest {
    private static final Encoding O200K = Encodings.newLazyEncodingRegistry().getEncoding(EncodingType.O200K_BASE);
    private static final Rubric RUBRIC =
            new Rubric(List.of(Criterion.goal("Help."), Criterion.SAID_IT_DID_IT), "Be strict.");
    private static final List<String> NOISE = List.of(
            " the",
            " refund",
            "  ",
            "\n",
            "\"",
            "\\",
            "\u0000",
            " 注文",
            "😀",
            "<|im_end|>",
            "\u2028",
            "\u00a0 ",
            "1234",
            "'s",
            "Qz",
            "/",
            " ");
    /** Its ends differ, so that a cut before the end of one mark cannot make another of the digits that follow. */
    private static final Pattern MARK = Pattern.compile("#\\d+;");

    @Property(seed = "1", tries = 300)
    void wordsCountedApartAreWhatTheTokenizerCounts(@ForAll long seed) {
        String text = text(new Random(seed), new AtomicInteger(), 200);
        assertThat(Tokens.count(text)).isEqualTo(O200K.countTokensOrdinary(text));
    }

    @Property(seed = "4", tries = 1000)
    void soAreTheNumbersOfJson(@ForAll long seed) {
        String alphabet = "0123456789{}[]:,.\"'-/ \nsAé٣²";
        StringBuilder text = new StringBuilder();
        new Random(seed).ints(100, 0, alphabet.length()).forEach(at -> text.append(alphabet.charAt(at)));
        assertThat(Tokens.count(text.toString())).isEqualTo(O200K.countTokensOrdinary(text.toString()));
    }

    @Property(seed = "3", tries = 300)
    void countingOnlyAStartDecidesAsCountingAllDoes(
            @ForAll long seed, @ForAll @IntRange(min = 50, max = 500) int percent) {
        String text = text(new Random(seed), new AtomicInteger(), 200);
        int tokens = O200K.countTokensOrdinary(text);
        int room = tokens * percent / 100;
        assertThat(Tokens.fitWhole(text, Tokens.atMost(text), room)).isEqualTo(tokens <= room);
    }

    @Property(seed = "2", tries = 40, shrinking = ShrinkingMode.OFF)
    void noPromptExceedsTheBudgetAndAllThatWasSaidAndDoneIsInOne(
            @ForAll long seed, @ForAll @IntRange(min = 1200, max = 8192) int budget) throws ModelFailure {
        Run run = run(new Random(seed));
        List<String> records = Fitting.of(new Evidence(run), RUBRIC, budget).records();

        Briefing briefing = records.size() == 1 ? RUBRIC.whole : RUBRIC.part;
        for (String record : records) {
            ChatRequest retry = briefing.request(record, List.of(), "a long complaint 注文".repeat(50), 1);
            assertThat(Stream.concat(
                                    retry.messages().stream().map(Messages::text),
                                    Stream.of(Json.text(requireNonNull(retry.schema()))))
                            .mapToInt(O200K::countTokensOrdinary)
                            .sum())
                    .isLessThanOrEqualTo(budget);
        }
        List<JsonNode> lines = records.stream()
                .flatMap(String::lines)
                .map(line -> Json.parse(line).orElseThrow())
                .toList();
        for (Map.Entry<String, String> speaker :
                Map.of("user", "customer", "assistant", "agent").entrySet()) {
            List<String> heard = lines.stream()
                    .filter(line -> line.has(speaker.getValue()))
                    .map(line -> line.get(speaker.getValue()).asText())
                    .toList();
            Set<String> said = marks(run.messages().stream()
                    .filter(message -> Messages.isFrom(speaker.getKey(), message))
                    .map(Messages::text));
            assertThat(marks(heard.stream()).equals(said))
                    .as("every word of the " + speaker.getValue())
                    .isTrue();
        }
        String all = String.join("", records).replace("\\\"", "\"");
        for (int step = 1; step <= run.steps().size(); step++) {
            Call call = run.steps().get(step - 1);
            assertThat(all.contains("{\"step\":%d,\"tool\":\"%s\",\"ok\":%b".formatted(step, call.tool(), call.ok())))
                    .as("step " + step)
                    .isTrue();
        }
    }

    private static Set<String> marks(Stream<String> texts) {
        return texts.flatMap(text -> MARK.matcher(text).results())
                .map(MatchResult::group)
                .collect(Collectors.toSet());
    }

    private static Run run(Random random) {
        AtomicInteger marks = new AtomicInteger();
        List<JsonNode> messages = new ArrayList<>();
        List<Call> calls = new ArrayList<>();
        ObjectNode before = Json.object();
        ObjectNode after = Json.object();
        int turns = 1 + random.nextInt(random.nextBoolean() ? 4 : 80);
        for (int turn = 0; turn < turns; turn++) {
            messages.add(Messages.of(
                    turn % 2 == 0 ? "user" : "assistant", text(random, marks, random.nextInt(30) == 0 ? 4000 : 30)));
            TextNode result = TextNode.valueOf(text(random, marks, random.nextInt(10) == 0 ? 2000 : 10));
            calls.add(Call.answered(
                    "tool_" + random.nextInt(40),
                    Json.object().put("n", turn),
                    result,
                    random.nextBoolean(),
                    turn,
                    turn));
            before.set("key" + turn, result);
            after.set("key" + turn, random.nextBoolean() ? result : TextNode.valueOf(text(random, marks, 50)));
        }
        return Run.builder("r")
                .messages(messages)
                .calls(calls)
                .states(random.nextBoolean() ? before : null, after)
                .page(random.nextBoolean() ? text(random, marks, 3000) : null)
                .build();
    }

    /** Numbered marks between awkward characters, so that a missing stretch is noticed. */
    private static String text(Random random, AtomicInteger marks, int longest) {
        StringBuilder text = new StringBuilder();
        for (int left = random.nextInt(longest); left >= 0; left--) {
            text.append(NOISE.get(random.nextInt(NOISE.size())));
            if (left % 3 == 0) {
                text.append('#').append(marks.incrementAndGet()).append(';');
            }
        }
        return text.toString();
    }
}
