package dev.rehearse.results.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.report.BatchInfo;
import dev.rehearse.core.report.Result;
import dev.rehearse.core.report.Tally;
import dev.rehearse.core.rules.Outcome;
import dev.rehearse.core.text.Hashes;
import dev.rehearse.platform.db.Database;
import dev.rehearse.platform.message.Message;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** Inserts many rows in one statement, and says which of them were new. */
@Singleton
class ResultWriter {
    private final Database database;
    private final Receipts receipts;

    ResultWriter(Database database, Receipts receipts) {
        this.database = database;
        this.receipts = receipts;
    }

    /** @param runs of one batch, so with one suite and one schema */
    Tally addResults(UUID project, UUID batch, List<Message.RunJudged> runs) {
        if (runs.isEmpty()) {
            return Tally.NONE;
        }
        String criteria = Json.text(runs.getFirst().schema());
        String schema = Hashes.sha256(criteria.getBytes(UTF_8)).substring(0, 16);
        database.update(
                "insert into results.schemas values (?, ?, ?) on conflict do nothing", project, schema, criteria);
        List<Result> results = runs.stream().map(Message.RunJudged::result).toList();
        List<Traits> traits = runs.stream()
                .map(judged -> Traits.of(judged.result(), judged.schema(), judged.judging()))
                .toList();
        Instant storing = Instant.now();
        List<Map.Entry<String, Outcome>> added = database.query(
                """
                insert into results.results (project, batch, suite, first, schema, run_index, id, started_at, outcome, calls, tokens, transcript, measures, result, judging, attempt, retryable, %1$s)
                select ?, ?, ?, ?, ?, run_index, id, started_at, outcome, calls, tokens, transcript, measures, result, judging, attempt, retryable, %2$s
                from unnest(?, ?::uuid[], ?::timestamptz[], ?, ?, ?, ?, ?::jsonb[], ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                    as judged (run_index, id, started_at, outcome, calls, tokens, transcript, measures, result, judging, attempt, retryable, %1$s)
                on conflict do nothing returning id, outcome""".formatted(Traits.COLUMNS, Traits.VALUES),
                row -> Map.entry(row.getString(1), Outcome.valueOf(row.getString(2))),
                Stream.concat(
                                Stream.<Object>of(
                                        project,
                                        batch,
                                        runs.getFirst().suite(),
                                        runs.getFirst().kind() != BatchInfo.Kind.BACKTEST,
                                        schema,
                                        Database.column(
                                                runs, judged -> judged.run().from(), Integer[]::new),
                                        Database.column(results, Result::id, String[]::new),
                                        Database.column(
                                                results,
                                                result -> requireNonNull(result.startedAt())
                                                        .toString(),
                                                String[]::new),
                                        Database.column(
                                                results,
                                                result -> result.outcome().name(),
                                                String[]::new),
                                        Database.column(
                                                results, result -> result.path().size(), Integer[]::new),
                                        Database.column(results, Result::tokensOfAllAttempts, Long[]::new),
                                        Database.column(runs, Message.RunJudged::transcript, String[]::new),
                                        Database.column(results, ResultWriter::measures, String[]::new),
                                        Database.column(results, Json::bytes, byte[][]::new),
                                        Database.column(
                                                runs,
                                                judged ->
                                                        judged.judging() == null ? null : Json.bytes(judged.judging()),
                                                byte[][]::new),
                                        Database.column(
                                                results,
                                                result ->
                                                        result.earlierAttempts().size() + 1,
                                                Integer[]::new),
                                        Database.column(results, Result::retryable, Boolean[]::new)),
                                Traits.arrays(traits))
                        .toArray());
        receipts.note(batch, runs, added.stream().map(Map.Entry::getKey).toList(), storing);
        return added.stream().map(Map.Entry::getValue).map(Tally::of).reduce(Tally.NONE, Tally::plus);
    }

    private static String measures(Result result) {
        Map<String, JsonNode> measures = new HashMap<>(result.scores());
        measures.values().removeIf(JsonNode::isTextual);
        return Json.text(measures);
    }
}
