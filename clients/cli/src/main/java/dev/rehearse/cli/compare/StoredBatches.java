package dev.rehearse.cli.compare;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.cli.platform.Api;
import dev.rehearse.cli.platform.PlatformTrouble;
import dev.rehearse.core.compare.Side;
import dev.rehearse.core.compare.SideReader;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.report.Report;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.SandboxRecord;
import dev.rehearse.core.run.Setup;
import dev.rehearse.core.suite.Checks;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a platform's batches, and reads them as sides of a comparison. */
public final class StoredBatches {
    private static final Set<String> WITH_OWN_RUNS = Set.of("run", "import");

    private final Api api;

    public StoredBatches(Api api) {
        this.api = api;
    }

    public static boolean isId(String text) {
        return text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    }

    /**
     * The newest batch with this label that was finished and not cancelled.
     *
     * @throws BadInput if there is none
     */
    private Side labelled(String label, @Nullable String suite, @Nullable Checks rules) {
        List<JsonNode> batches = withLabel(label, suite);
        JsonNode newest = batches.stream()
                .filter(StoredBatches::isFinished)
                .findFirst()
                .orElseThrow(() -> new BadInput("No finished batch" + (suite == null ? "" : " of '" + suite + "'")
                        + " has the label '" + label + "'. "
                        + (batches.isEmpty()
                                ? "Make one with: rehearse run SUITE --label " + label
                                : "Those that have it are unfinished, or were cancelled.")));
        Side side = read(newest, rules);
        if (!newest.equals(batches.getFirst())) {
            side.addWarning(
                    "A newer batch labelled '" + label + "' is unfinished or was cancelled, and was passed over.");
        }
        if (batches.stream().anyMatch(batch -> !batch.path("suite").equals(newest.path("suite")))) {
            side.addWarning("Several suites have the label '" + label + "'. The newest is of '"
                    + newest.path("suite").asText() + "'; --suite picks another.");
        }
        return side;
    }

    boolean hasFinished(String label, String suite) {
        return withLabel(label, suite).stream().anyMatch(StoredBatches::isFinished);
    }

    private List<JsonNode> withLabel(String label, @Nullable String suite) {
        return label.isBlank()
                ? List.of()
                : api
                        .list("batches?label=" + Api.escaped(label)
                                + (suite == null ? "" : "&suite=" + Api.escaped(suite)))
                        .stream()
                        .filter(batch ->
                                WITH_OWN_RUNS.contains(batch.path("kind").asText()))
                        .toList();
    }

    private static boolean isFinished(JsonNode batch) {
        return batch.path("done").asBoolean() && !batch.path("cancelled").asBoolean();
    }

    public Side of(Report report) {
        Side side = Side.of(report);
        Side.runsWithSetups(report).stream()
                .map(run -> api.get("runs/" + Api.escaped(run)))
                .filter(run -> run.has("setup"))
                .forEach(run -> side.addSetup(Run.builder(run.path("id").asText())
                        .setup(Json.MAPPER.convertValue(run.path("setup"), Setup.class))
                        .sandbox(
                                run.has("sandbox")
                                        ? Json.MAPPER.convertValue(run.path("sandbox"), SandboxRecord.class)
                                        : null)
                        .build()));
        return side;
    }

    Side side(String idOrLabel, @Nullable String suite, @Nullable Checks rules) {
        return isId(idOrLabel) ? read(api.get("batches/" + idOrLabel), rules) : labelled(idOrLabel, suite, rules);
    }

    private Side read(JsonNode batch, @Nullable Checks rules) {
        String id = batch.path("id").asText();
        Report report = Json.read(api.bytes("GET", "reports/" + id, null), Report.class);
        String name = Side.name(report);
        Side side = rules == null ? of(report) : checked(name, report, rules);
        // The runs that end first are no fair sample.
        if (!report.done() || batch.path("cancelled").asBoolean()) {
            side.addProblem(name + (report.done() ? " was cancelled." : " is not finished."));
        }
        return side;
    }

    private Side checked(String name, Report report, Checks rules) {
        try (InputStream runs = api.open("GET", "reports/" + report.batch() + "/runs?attempts=first", null)) {
            Side side = SideReader.read(name, runs, rules);
            report.problems().forEach(side::addProblem);
            if (report.statistics().firstAttempts()) {
                side.addWarning(Side.FIRST_ATTEMPTS);
            }
            return side;
        } catch (IOException e) {
            throw new PlatformTrouble("The runs of " + name + " could not be read: " + e.getMessage());
        }
    }
}
