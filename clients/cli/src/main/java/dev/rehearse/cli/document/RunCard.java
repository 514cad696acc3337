package dev.rehearse.cli.document;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.cli.output.LogText;
import dev.rehearse.cli.output.RunText;
import dev.rehearse.core.cost.Dollars;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.JsonValues;
import dev.rehearse.core.json.MergePatch;
import dev.rehearse.core.report.Result;
import dev.rehearse.core.rules.Finding;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.ChangedFile;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.Teamwork;
import dev.rehearse.core.run.Timeline;
import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One attempt, laid out for the HTML report and cut to size.
 *
 * @param earlier the attempts before it
 */
public record RunCard(
        String name,
        String outcome,
        String headline,
        String facts,
        List<Finding> findings,
        List<String> notes,
        List<List<String>> scores,
        List<Turn> turns,
        List<List<String>> changes,
        List<RunCard> earlier) {
    private static final int LONGEST_TEXT = 1500;
    private static final int MOST_ROWS = 20;
    private static final int MOST_TURNS = 40;

    /** @param kind customer, agent, step or gap */
    public record Turn(String kind, String speaker, String text, String result, List<Finding> findings) {}

    static RunCard of(RunSample.Shown shown) {
        Result result = shown.result();
        List<RunCard> earlier = new ArrayList<>();
        for (Result attempt : result.earlierAttempts()) {
            // The others are much like the first, and ten transcripts to a run would swell the page.
            earlier.add(of(
                    "Attempt " + (earlier.size() + 1),
                    attempt,
                    earlier.isEmpty() ? shown.transcripts().apply(attempt) : Optional.empty(),
                    List.of()));
        }
        return of(RunText.name(result), result, shown.transcripts().apply(result), earlier);
    }

    private static RunCard of(String name, Result result, Optional<Run> run, List<RunCard> earlier) {
        List<Finding> findings = result.findings().stream()
                .limit(MOST_ROWS)
                .map(RunCard::shortened)
                .toList();
        return new RunCard(
                Words.shorten(name, 200),
                result.flaky() ? "flaky" : Words.name(result.outcome()),
                result.flaky()
                        ? "passed on attempt " + (earlier.size() + 1)
                        : Words.shorten(
                                findings.stream()
                                        .filter(finding -> finding.outcome() == result.outcome())
                                        .map(Finding::check)
                                        .distinct()
                                        .collect(joining(", ")),
                                200),
                facts(result),
                findings,
                Stream.ofNullable(result.notes())
                        .flatMap(List::stream)
                        .limit(MOST_ROWS)
                        .map(RunCard::cut)
                        .toList(),
                result.scores().entrySet().stream()
                        .map(score -> List.of(score.getKey(), Words.shorten(Json.plain(score.getValue()), 200)))
                        .toList(),
                run.map(played -> Stream.concat(turns(played, findings).stream(), diff(played).stream())
                                .toList())
                        .orElse(List.of()),
                run.map(RunCard::changes).orElse(List.of()),
                earlier);
    }

    private static String facts(Result result) {
        return Stream.of(
                        result.catastrophic() ? "catastrophic" : "",
                        result.fault() == null ? "" : "fault: " + Words.name(result.fault()),
                        "ended: " + Words.name(result.ended()),
                        Words.count(result.path().size(), "step"),
                        result.tokens() == 0 ? "" : Words.count(result.tokens(), "token"),
                        result.cost() == null ? "" : Dollars.format(result.cost()),
                        "run " + Words.shorten(result.id(), 80))
                .filter(fact -> !fact.isEmpty())
                .collect(joining(" · "));
    }

    /** A long conversation keeps its two ends, and each step with a finding between its neighbours. */
    private static List<Turn> turns(Run run, List<Finding> findings) {
        List<Turn> all =
                Timeline.of(run).stream().map(event -> turn(event, findings)).toList();
        List<Turn> kept = new ArrayList<>();
        int skipped = 0;
        for (int at = 0; at < all.size(); at++) {
            boolean nearFinding = all.subList(Math.max(0, at - 1), Math.min(all.size(), at + 2)).stream()
                    .anyMatch(turn -> !turn.findings().isEmpty());
            if (!nearFinding && at >= MOST_TURNS / 2 && at < all.size() - MOST_TURNS / 2) {
                skipped++;
                continue;
            }
            if (skipped > 0) {
                kept.add(new Turn("gap", "", Words.count(skipped, "turn") + " left out", "", List.of()));
                skipped = 0;
            }
            kept.add(all.get(at));
        }
        return kept;
    }

    private static List<Turn> diff(Run run) {
        List<ChangedFile> files = run.sandbox() == null
                ? List.of()
                : requireNonNullElse(run.sandbox().diff(), List.of());
        List<Turn> turns = new ArrayList<>();
        files.stream()
                .limit(MOST_ROWS)
                .forEach(file -> turns.add(new Turn(
                        "step",
                        "Diff",
                        cut(Words.name(file.status()) + " " + file.path()),
                        file.patch() == null ? "a binary file" : cut(file.patch()),
                        List.of())));
        if (files.size() > MOST_ROWS) {
            turns.add(new Turn(
                    "gap", "", Words.count(files.size() - MOST_ROWS, "changed file") + " left out", "", List.of()));
        }
        return turns;
    }

    private static Turn turn(Timeline.Event event, List<Finding> findings) {
        return switch (event) {
            case Timeline.Said(boolean byAgent, String text) ->
                new Turn(byAgent ? "agent" : "customer", byAgent ? "Agent" : "Customer", cut(text), "", List.of());
            case Timeline.PlainText(String text) ->
                new Turn("agent", "Transcript", Words.shorten(text, 10 * LONGEST_TEXT), "", List.of());
            case Timeline.InnerTalk(Teamwork.Exchange exchange) ->
                new Turn(
                        "agent",
                        Words.shorten(exchange.from() + " → " + exchange.to(), 200),
                        cut(exchange.text()
                                + (exchange.proposal() == null ? "" : "\n" + Json.text(exchange.proposal()))),
                        exchange.refused() == null ? "" : "refused: " + cut(exchange.refused()),
                        List.of());
            case Timeline.Step(int number, Call call, String by) ->
                new Turn(
                        "step",
                        "Step " + number + (by == null ? "" : ", " + Words.shorten(by, 100)),
                        cut(call.tool() + " " + Json.plain(call.args())),
                        (call.ok() ? "→ " : "failed: ")
                                + (call.result() == null ? "no result" : cut(Json.plain(call.result()))),
                        findings.stream()
                                .filter(finding -> Objects.equals(finding.step(), number))
                                .toList());
        };
    }

    private static List<List<String>> changes(Run run) {
        if (run.stateBefore() == null || run.state() == null) {
            return List.of();
        }
        List<MergePatch.Change> changes = MergePatch.changes(run.stateBefore(), run.state(), JsonValues::same);
        return Stream.concat(
                        changes.stream()
                                .limit(MOST_ROWS)
                                .map(change -> List.of(
                                        Words.shorten(change.path(), 200),
                                        value(change.before()),
                                        value(change.after()))),
                        changes.size() > MOST_ROWS
                                ? Stream.of(List.of(
                                        "… and " + Words.count(changes.size() - MOST_ROWS, "more change"), "", ""))
                                : Stream.empty())
                .toList();
    }

    private static String value(@Nullable JsonNode value) {
        return value == null ? "absent" : Words.shorten(Json.text(value), 200);
    }

    private static Finding shortened(Finding finding) {
        return new Finding(
                Words.shorten(finding.check(), 200),
                finding.outcome(),
                finding.step(),
                null,
                cut(LogText.plain(finding.message())));
    }

    private static String cut(String text) {
        return Words.shorten(text, LONGEST_TEXT);
    }
}
