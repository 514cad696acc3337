package dev.rehearse.cli.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.cli.compare.Conclusion;
import dev.rehearse.core.compare.Comparison;
import dev.rehearse.core.compare.Side;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.report.BatchInfo;
import dev.rehearse.core.report.Gate;
import dev.rehearse.core.report.Grading;
import dev.rehearse.core.report.Report;
import dev.rehearse.core.report.Result;
import dev.rehearse.core.rules.Clause;
import dev.rehearse.core.rules.Rule;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.Setup;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.Test;

class DocumentsTest {

    @Provide
    Arbitrary<String> hostile() {
        return Arbitraries.of(
                        "`",
                        "```",
                        "`".repeat(90),
                        "~~~",
                        "|",
                        "\\",
                        "\n",
                        "\r",
                        "\n\n",
                        " ",
                        "</details>",
                        "<script>",
                        "<img src=x>",
                        "[a](b)",
                        "![a](b)",
                        "@team",
                        "#12",
                        "www.example.com",
                        "\n/close",
                        "{page}",
                        "*",
                        "&lt;")
                .list()
                .ofMinSize(1)
                .ofMaxSize(8)
                .map(parts -> "@" + String.join("", parts) + "@evil");
    }

    @Property(seed = "1", tries = 150)
    void whatOthersWroteStaysInCode(@ForAll("hostile") String text) {
        String markdown = MarkdownSummary.of(conclusion(text, 2), sample(text, 2));
        List<org.commonmark.Extension> tables = List.of(TablesExtension.create());
        String html = HtmlRenderer.builder()
                .extensions(tables)
                .build()
                .render(Parser.builder().extensions(tables).build().parse(markdown));

        assertThat(html).contains("@evil", "<table>");
        assertThat(html.replaceAll("(?s)<code[^>]*>[^<]*</code>", ""))
                .doesNotContain("@", "<a", "<img", "<script", "www.", "#12");
        assertThat(markdown).doesNotContain("\n/", "\r");
    }

    @Property(seed = "2", tries = 20)
    void whatOthersWroteMakesNoElement(@ForAll("hostile") String text) {
        String tagged = text + "<marquee a=\"b\">";
        assertThat(HtmlReport.of(conclusion(tagged, 2), sample(tagged, 2)))
                .contains("&lt;marquee")
                .doesNotContain("<marquee", "<script", "<img");
    }

    @Test
    void aLargeBatchFitsInACommentAndInAPage() {
        String text = "長い文章 `|".repeat(400);

        assertThat(MarkdownSummary.of(conclusion(text, 300), sample(text, 300)).getBytes(UTF_8).length)
                .isLessThanOrEqualTo(Markdown.MAX_BYTES);
        assertThat(HtmlReport.of(conclusion(text, 300), sample(text, 300)))
                .contains("Failed: 300 runs", "60 are shown")
                .hasSizeLessThan(1_000_000);
    }

    @Test
    void aLongConversationKeepsTheStepThatWasWrong() {
        Run run = Run.builder("r")
                .calls(IntStream.range(0, 500)
                        .mapToObj(step -> Call.unanswered("tool" + (step + 1), Json.object(), step))
                        .toList())
                .build();
        Result result = new Grading(run, List.of(new Rule("short", List.of(new Clause.MaxSteps(250))))).result();

        List<RunCard.Turn> turns = RunCard.of(new RunSample.Shown(result, attempt -> Optional.of(run)))
                .turns();
        assertThat(turns)
                .hasSize(45)
                .filteredOn(turn -> !turn.findings().isEmpty())
                .extracting(RunCard.Turn::speaker)
                .containsExactly("Step 251");
    }

    private static Run run(String text, int index) {
        return Run.builder("r" + index)
                .trial(index + text, 1)
                .messages(List.of(Messages.of(Messages.USER, text), Messages.of(Messages.ASSISTANT, text)))
                .calls(List.of(Call.answered(text, TextNode.valueOf(text), TextNode.valueOf(text), false, 1, 2)))
                .states(Json.object(), Json.object().put(text, text))
                .setup(new Setup(text, text, List.of(text)))
                .notes(List.of(text))
                .build();
    }

    private static Result graded(String text, int index) {
        return new Grading(run(text, index), List.of(new Rule(text, List.of(new Clause.MaxSteps(0))))).result();
    }

    private static RunSample sample(String text, int runs) {
        RunSample sample = new RunSample();
        IntStream.range(0, runs)
                .forEach(index -> sample.add(graded(text, index), attempt -> Optional.of(run(text, index))));
        return sample;
    }

    private static Conclusion conclusion(String text, int runs) {
        BatchInfo batch = new BatchInfo(
                new UUID(0, 1),
                BatchInfo.Kind.RUN,
                text,
                "v",
                "p",
                text,
                text,
                Instant.EPOCH,
                runs,
                Gate.DEFAULT,
                List.of(text),
                List.of(),
                Map.of(),
                List.of(text),
                List.of(),
                0,
                List.of());
        Report report = Report.of(
                batch,
                true,
                IntStream.range(0, runs).mapToObj(index -> graded(text, index)).toList());
        Side before = new Side(text).add(report);
        Side after = new Side(text).add(report);
        before.addSetup(run("plain", 0));
        after.addSetup(run(text, 0));
        return new Conclusion(report.gate(), report, List.of(), Comparison.of(before, after), null);
    }
}
