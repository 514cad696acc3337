package dev.rehearse.core.suite;

import static dev.rehearse.core.shape.Key.optional;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.formats.Threads;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.MergePatch;
import dev.rehearse.core.rules.RuleReader;
import dev.rehearse.core.rules.Verification;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.shape.Keys;
import dev.rehearse.core.shape.Shape;
import dev.rehearse.core.text.Words;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the entries under {@code cases} into cases: one for each thread, row and persona. */
final class CaseReader {
    private static final Shape.Whole LATEST = new Shape.Whole(1, Suite.MAX_RUNS);
    private static final Keys STORED_THREADS = new Keys(
            "threads",
            optional("tag", Shape.Plain.TEXT, "Only threads that were imported with this tag."),
            optional("latest", LATEST, "Only this many, the last imported."),
            optional("ids", new Shape.Many(Shape.Plain.TEXT), "Exactly these threads, in place of tag and latest."));

    static final Keys KEYS = new Keys(
            "case",
            optional("name", Shape.Plain.SCALAR, "Names the case in reports, and pairs it in comparisons."),
            optional("says", new Shape.Many(Shape.Plain.SCALAR), "The customer's lines, said first and word for word."),
            optional(
                    "goal",
                    Shape.Plain.SCALAR,
                    "What the customer's model pursues after the lines, or the agent's task in a sandbox."),
            optional(
                    "threads",
                    new Shape.Either(Shape.Plain.TEXT, STORED_THREADS),
                    "A case for each real thread: a file, or {tag, latest} or {ids} for stored ones."),
            optional(
                    "file",
                    Shape.Plain.TEXT,
                    "A case for each row of a CSV, JSON, JSON Lines or YAML file, with its fields as vars."),
            optional("state", new Shape.Templated(Shape.Plain.MAPPING), "A merge patch over the suite's state."),
            optional("vars", Shape.Plain.MAPPING, "Values for {{vars.NAME}}, and for vars.NAME in expressions."),
            optional(
                    "verify",
                    new Shape.Templated(Verification.SHAPE),
                    "Commands that verify this case, beyond the sandbox's."),
            optional("rules", new Shape.Templated(RuleReader.SHAPE), "Rules for this case, beyond the suite's."),
            optional(
                    "faults",
                    new Shape.Templated(new Shape.Many(ToolFault.KEYS)),
                    "Faults for this case, beyond the suite's."));

    private final SuiteBundle files;
    private final Library library;
    private final Field suite;
    private final List<Persona> personas;
    private final List<String> suiteChecks;
    private final List<String> tools;
    private final boolean customerModel;
    private final Map<String, Case> cases = new LinkedHashMap<>();

    /** @param suiteChecks the names of the suite's own rules and criteria */
    CaseReader(SuiteBundle files, Library library, Field suite, List<String> suiteChecks, List<String> tools) {
        this.tools = tools;
        this.files = files;
        this.library = library;
        this.suite = suite;
        this.suiteChecks = suiteChecks;
        this.personas = suite.get("customer").get("personas").list(persona -> Persona.read(persona, files));
        this.customerModel = suite.get("customer").get("model").present();
    }

    /** @param checked whether the suite checks something in every case */
    List<Case> read(boolean checked) {
        if (suite.get("cases").items().isEmpty()) {
            throw suite.get("cases").at("the suite has no case. Add one under 'cases'.");
        }
        for (Field entry : suite.get("cases").items()) {
            KEYS.check(entry);
            if (!checked
                    && entry.get("rules").items().isEmpty()
                    && entry.get("verify").items().isEmpty()) {
                throw entry.problem(
                        "has nothing to check, so it could never fail. Add a rule, or a criterion that can fail (a boolean, or one with 'pass').");
            }
            if (entry.get("threads").present()) {
                addThreads(entry);
            } else if (entry.get("file").present()) {
                addRows(entry);
            } else {
                add(
                        Templates.fill(entry, entry.get("vars").mapping()),
                        "case " + (cases.size() + 1),
                        entry.get("vars").mapping(),
                        null);
            }
        }
        return List.copyOf(cases.values());
    }

    private void addThreads(Field entry) {
        for (String key : List.of("file", "says", "name")) {
            if (entry.get(key).present()) {
                throw entry.get(key).problem("cannot stand beside threads: each thread brings its own name and lines.");
            }
        }
        Field source = entry.get("threads");
        List<Run> threads = source.value().isObject()
                ? stored(STORED_THREADS.check(source))
                : Threads.read(source.text(), files.content(source));
        if (threads.isEmpty() && library.connected()) {
            throw source.problem("matches no stored thread. Store some with: rehearse import --threads FILE --tag TAG");
        }
        for (Run thread : threads) {
            JsonNode vars =
                    MergePatch.apply(entry.get("vars").mapping(), requireNonNullElse(thread.vars(), Json.object()));
            add(
                    Templates.fill(entry.with(entry.value(), " (thread " + thread.id() + ")"), vars),
                    thread.id(),
                    vars,
                    thread);
        }
    }

    private List<Run> stored(Field source) {
        Field ids = source.get("ids");
        if (!ids.present()) {
            return library.threads(
                    source.get("tag").ifPresent(Field::label),
                    source.get("latest").orElse(LATEST::read, Suite.MAX_RUNS + 1));
        }
        if (source.get("tag").present() || source.get("latest").present()) {
            throw ids.problem("cannot stand beside tag or latest.");
        }
        if (ids.items().isEmpty()) {
            throw ids.problem("lists no thread.");
        }
        Map<String, Run> found = library.threads(ids.list(Field::longLabel));
        return !library.connected()
                ? List.of()
                : ids.list(id -> Optional.ofNullable(found.get(id.longLabel()))
                        .orElseThrow(
                                () -> id.problem("names the thread '" + id.longLabel() + "', which is not stored.")));
    }

    private void addRows(Field entry) {
        Field path = entry.get("file");
        ObjectNode template = entry.mapping().deepCopy().without("file");
        Set<String> wanted = Templates.mentioned(Json.array()
                .add(template)
                .add(suite.get("rules").value())
                .add(suite.get("tools").value())
                .add(suite.get("faults").value())
                .add(suite.get("agent").value()));
        List<DataRows.Row> rows = DataRows.read(path.text(), files.content(path), wanted);
        if (rows.isEmpty()) {
            throw path.problem("names '" + path.text() + "', which has no rows.");
        }
        Set<String> columns = new LinkedHashSet<>(entry.get("vars").members().keySet());
        rows.forEach(row -> row.vars().fieldNames().forEachRemaining(columns::add));
        for (String name : Templates.mentioned(template)) {
            if (!columns.contains(name) && !columns.contains(name.replaceFirst("\\..*", ""))) {
                throw entry.problem("reads vars." + name + ", which " + path.text() + " does not have. "
                        + Words.hint(name, columns));
            }
        }
        for (int index = 0; index < rows.size(); index++) {
            ObjectNode vars = entry.get("vars")
                    .mapping()
                    .deepCopy()
                    .setAll(rows.get(index).vars());
            Field placed = entry.with(entry.value(), " (" + rows.get(index).place() + ")");
            add(Templates.fill(placed, vars), path.text() + " #" + (index + 1), vars, null);
        }
    }

    private void add(Field entry, String fallbackName, JsonNode vars, @Nullable Run thread) {
        Case read = new Case(
                entry.get("name").orElse(Field::label, fallbackName),
                entry.get("says").list(Field::text),
                entry.get("goal").ifPresent(Field::text),
                thread,
                null,
                entry.get("state").mapping(),
                vars,
                RuleReader.read(entry.get("verify"), entry.get("rules"), suiteChecks),
                entry.get("faults").list(fault -> ToolFault.read(fault, tools)),
                null);
        if (suite.get("sandbox").present()) {
            if (read.goal() == null || !read.says().isEmpty() || thread != null) {
                throw entry.problem("is played in a sandbox, so it needs a goal, and takes neither says nor threads.");
            }
        } else if (read.says().isEmpty() && thread == null && (read.goal() == null || !customerModel)) {
            throw entry.problem(
                    read.goal() == null
                            ? "gives the customer nothing to say. Add says, goal or threads."
                            : "has a goal, and nobody to pursue it. Add customer.model, or lines under says.");
        }
        List<Case> played = customerModel && read.openEnded() && !personas.isEmpty()
                ? personas.stream()
                        .map(persona -> read.as(persona, personas.size() > 1))
                        .toList()
                : List.of(read);
        for (Case each : played) {
            if (cases.putIfAbsent(each.name(), each) != null) {
                throw entry.at("two cases are named '" + each.name() + "'.");
            }
        }
        if (cases.size() > Suite.MAX_RUNS) {
            throw entry.at("the suite has more than the limit of " + Words.count(Suite.MAX_RUNS, "case") + ".");
        }
    }
}
