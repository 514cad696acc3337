package dev.rehearse.core.suite;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.criteria.CriteriaReader;
import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.input.Document;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.MergePatch;
import dev.rehearse.core.report.Gate;
import dev.rehearse.core.rules.Rule;
import dev.rehearse.core.rules.RuleReader;
import dev.rehearse.core.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a suite, and refuses a wrong one with file, line and cause. */
public final class SuiteLoader {
    private final SuiteBundle files;
    private final Library library;
    private @Nullable Document parsed;

    public SuiteLoader(SuiteBundle files, Library library) {
        this.files = files;
        this.library = library;
    }

    public Suite load(Selection selection) {
        Document document = document();
        Map<String, Field> profiles = document.root().get("profiles").members();
        if (selection.profile() == null) {
            return read(document.root(), selection);
        }
        Field profile = profiles.get(selection.profile());
        if (profile == null) {
            throw document.root()
                    .get("profiles")
                    .at("there is no profile '" + selection.profile() + "'. "
                            + Words.hint(selection.profile(), profiles.keySet()));
        }
        profile.mapping();
        return read(profile.present() ? document.overlaidWith(profile).root() : document.root(), selection);
    }

    /** The suite without a profile, once each of its profiles has been found right too. */
    public Suite validate() {
        Suite suite = load(Selection.ALL);
        document()
                .root()
                .get("profiles")
                .members()
                .keySet()
                .forEach(profile -> load(new Selection(profile, null, null)));
        SuiteKeys.SUITE.checkThroughout(document().root());
        return suite;
    }

    /** Whether the file holds only checks, for recorded runs, and nothing to play. */
    public boolean checksOnly() {
        JsonNode root = document().value();
        return !root.has("agent") && !root.has("cases") && (root.has("rules") || root.has("criteria"));
    }

    public Checks checks() {
        Field root = document().root();
        if (!checksOnly()) {
            return Checks.of(load(Selection.ALL), JudgeReader.sample(root.get("judge")));
        }
        String name = nameOf(document());
        List<Criterion> criteria = criteria(root);
        List<Rule> rules = RuleReader.read(
                root.get("rules"), criteria.stream().map(Criterion::name).toList());
        if (rules.isEmpty()
                && criteria.isEmpty()
                && !root.get("criteria").value().isTextual()) {
            throw root.at("there is no rule or criterion in it.");
        }
        Checks checks = new Checks(
                name,
                rules,
                Map.of(),
                criteria,
                judge(root.get("judge"), !criteria.isEmpty()),
                Limits.read(root.get("limits")).judgeTime(),
                JudgeReader.sample(root.get("judge")),
                Gate.read(root.get("gate")),
                tools(root.get("tools"), Library.NONE).stream().map(Tool::name).toList(),
                false);
        SuiteKeys.SUITE.checkThroughout(root);
        return checks;
    }

    /** Null also for a file of checks, which has nothing to play. */
    public @Nullable Schedule schedule() {
        return checksOnly() ? null : document().root().get("schedule").ifPresent(Schedule::read);
    }

    /** The project's criteria sets that it or a profile names. */
    public List<String> criteriaSets() {
        Field root = document().root();
        return Stream.concat(Stream.of(root), root.get("profiles").members().values().stream())
                .map(part -> part.get("criteria"))
                .filter(criteria -> criteria.value().isTextual())
                .map(Field::label)
                .distinct()
                .toList();
    }

    /** The name of a suite, which may have other faults. */
    public static String nameOf(Document document) {
        String fileName = document.file().replaceFirst("\\.[^.]*$", "");
        return onlyKnownKeys(document.root()).get("name").orElse(Field::label, fileName);
    }

    public static Field onlyKnownKeys(Field suite) {
        return SuiteKeys.SUITE.check(suite);
    }

    private Suite read(Field suite, Selection selection) {
        String name = nameOf(suite.document());
        Cast cast = selection.cast();
        Agent written = AgentReader.read(suite.get("agent"), files, cast.replacesAgent() ? Library.NONE : library);
        List<Agent> agents = cast.agents(written, suite.get("sandbox").present(), suite.get("agent"), library);
        Suite.Customer customer = customer(suite.get("customer"));
        List<Tool> tools = cast.tools(tools(suite.get("tools"), library), suite.get("tools"));
        List<String> toolNames = tools.stream().map(Tool::name).toList();
        JsonNode state = state(suite);
        boolean namedCriteria = suite.get("criteria").value().isTextual();
        List<Criterion> criteria = criteria(suite);
        List<String> criteriaNames = criteria.stream().map(Criterion::name).toList();
        List<Rule> rules = RuleReader.read(
                SandboxReader.KEYS.check(suite.get("sandbox")).get("verify"), suite.get("rules"), criteriaNames);
        boolean checked = !rules.isEmpty()
                || criteria.stream().anyMatch(Criterion::canFail)
                || (namedCriteria && !library.connected());
        List<Case> cases = new CaseReader(
                        files,
                        library,
                        suite,
                        Stream.concat(criteriaNames.stream(), rules.stream().map(Rule::name))
                                .toList(),
                        toolNames)
                .read(checked);
        List<Rule> allRules = Stream.concat(rules.stream(), cases.stream().flatMap(each -> each.rules().stream()))
                .toList();
        Sandbox sandbox = suite.get("sandbox")
                .ifPresent(present -> SandboxReader.read(
                        suite, allRules.stream().flatMap(Rule::verifications).toList(), tools, files, library));
        List<String> warnings = new ArrayList<>(
                NameCheck.warnings(suite, written, tools, SandboxFit.builtInNames(sandbox), state, cases));
        if (sandbox == null) {
            SandboxFit.checkWithout(suite, written, allRules);
        } else {
            warnings.addAll(SandboxFit.check(suite, agents.getFirst(), sandbox));
        }
        List<Case> chosen = selection.choose(cases, files.file(), library).stream()
                .flatMap(each ->
                        agents.size() == 1 ? Stream.of(each) : agents.stream().map(each::against))
                .toList();
        int trials = requireNonNullElse(
                selection.trials(), suite.get("trials").orElse(SuiteKeys.TRIALS::read, SuiteKeys.DEFAULT_TRIALS));
        if (trials < 1 || trials > Suite.MAX_TRIALS) {
            throw new BadInput("Trials must be from 1 to " + Suite.MAX_TRIALS + ", not " + trials + ".");
        }
        if ((long) trials * chosen.size() > Suite.MAX_RUNS) {
            throw suite.get("trials")
                    .at(Words.count(chosen.size(), "case") + " of " + Words.count(trials, "trial")
                            + " are more than the limit of " + Words.count(Suite.MAX_RUNS, "run") + " in a batch.");
        }
        return new Suite(
                cast.probe() ? name + " (probes)" : name,
                agents,
                cast.client(),
                sandbox,
                customer,
                judge(suite.get("judge"), !criteria.isEmpty()),
                state,
                tools,
                suite.get("faults").list(fault -> ToolFault.read(fault, toolNames)),
                chosen,
                rules,
                criteria,
                trials,
                cast.probe() ? 0 : suite.get("retries").orElse(SuiteKeys.RETRIES::read, SuiteKeys.DEFAULT_RETRIES),
                Limits.read(suite.get("limits")),
                Gate.read(suite.get("gate")),
                suite.get("schedule").ifPresent(Schedule::read),
                warnings);
    }

    private Document document() {
        if (parsed == null) {
            parsed = files.document();
        }
        return parsed;
    }

    /** The suite's own, and then the built-in check of claims where there are tools and a judge. */
    private List<Criterion> criteria(Field suite) {
        Field written = suite.get("criteria");
        Field judge = suite.get("judge");
        List<Criterion> own = written.value().isTextual() ? library.criteria(written) : CriteriaReader.read(written);
        boolean checksClaims = JudgeReader.checksClaims(judge)
                && (!suite.get("tools").items().isEmpty()
                        || suite.get("sandbox").present())
                && (!own.isEmpty() || JudgeReader.namesModel(judge))
                && own.stream().map(Criterion::name).noneMatch(Criterion.SAID_IT_DID_IT.name()::equals);
        return checksClaims
                ? Stream.concat(own.stream(), Stream.of(Criterion.SAID_IT_DID_IT))
                        .toList()
                : own;
    }

    private Suite.Customer customer(Field customer) {
        SuiteKeys.CUSTOMER.check(customer);
        return new Suite.Customer(
                customer.get("model").ifPresent(this::model),
                customer.get("turns").ifPresent(SuiteKeys.TURNS::read));
    }

    private Suite.@Nullable Judge judge(Field judge, boolean needed) {
        JudgeReader.sample(judge);
        if (needed) {
            return JudgeReader.read(judge, library, files::textOrFile);
        }
        JudgeReader.checkUnused(judge, files::textOrFile);
        return null;
    }

    private ModelRef model(Field model) {
        return ModelRef.read(model, library);
    }

    private static List<Tool> tools(Field tools, Library library) {
        Set<String> names = new HashSet<>();
        return tools.list(field -> {
            Tool tool = Tool.read(field, library);
            if (!names.add(tool.name())) {
                throw field.at("two tools are named '" + tool.name() + "'.");
            }
            return tool;
        });
    }

    private JsonNode state(Field suite) {
        ObjectNode state = Json.object();
        suite.get("state_from")
                .members()
                .forEach((key, path) -> state.set(
                        key, Document.parse(path.text(), files.content(path)).value()));
        // Nulls in the suite's own state are values. Only over a file's part do they delete.
        suite.get("state")
                .mapping()
                .forEachEntry((key, value) ->
                        state.set(key, state.has(key) ? MergePatch.apply(state.get(key), value) : value));
        return state;
    }
}
