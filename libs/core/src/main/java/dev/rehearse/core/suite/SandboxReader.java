package dev.rehearse.core.suite;

import static dev.rehearse.core.shape.Key.optional;
import static dev.rehearse.core.shape.Key.required;

import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.repository.Snapshot;
import dev.rehearse.core.rules.Verification;
import dev.rehearse.core.rules.WorkspaceClauses;
import dev.rehearse.core.shape.Keys;
import dev.rehearse.core.shape.Shape;
import dev.rehearse.core.text.Hashes;
import dev.rehearse.core.text.Words;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a suite's {@code sandbox}. */
final class SandboxReader {
    /** Tests, and what tells a test runner which of them to run. */
    private static final List<String> TESTS = List.of(
            "test/",
            "tests/",
            "__tests__/",
            "e2e/",
            "*.test.*",
            "*.spec.*",
            "*_test.*",
            "*_spec.rb",
            "test_*.py",
            "test.*",
            "tests.*",
            "conftest.py",
            "pytest.ini",
            "playwright.config.*",
            "vitest.config.*",
            "jest.config.*");

    private static final Pattern CHECKING_SCRIPT = Pattern.compile(
            "(?i)(?<![\\w./-])(?:[\\w.-]++/)*+(?:\\w+[_.-])?(?:tests?|checks?|verify)(?:[_.-][\\w-]+)?\\.(?:sh|py|[mc]?js|ts|rb)\\b");
    static final String WITH_LOGIN = "https?://[^/]*@.*";
    private static final Shape TEXTS = new Shape.Many(Shape.Plain.TEXT);
    static final Shape VARIABLES = new Shape.Dictionary(Shape.Plain.SCALAR);
    private static final Shape.Whole PORT = new Shape.Whole(1024, 65_535);
    private static final int MAX_SERVICES = 10;
    private static final int MAX_SCREENSHOTS = 5;
    private static final Duration START_TIME = Duration.ofSeconds(30);
    private static final Shape.Matching PAGE = new Shape.Matching(
            "(http://(localhost|127\\.0\\.0\\.1):[0-9]+)?/\\S*",
            "a path of the site, such as /cart.html, or a service's page, such as http://localhost:3000/");

    private static final Keys SERVICE = new Keys(
            "service",
            optional("name", Shape.Plain.TEXT, "Names it in errors. Defaults to the command."),
            required("run", Shape.Plain.TEXT, "A shell command that keeps running."),
            required(
                    "ready",
                    new Shape.Either(PORT, Shape.Plain.TEXT),
                    "The port that it listens on once it is ready, or a command that then succeeds."),
            optional("start_time", Shape.Plain.DURATION, "How long it may take to get ready.")
                    .byDefault(START_TIME));

    static final Keys KEYS = new Keys(
            "sandbox",
            required(
                    "repo",
                    Shape.Plain.TEXT,
                    "A git repository or a folder in one, relative to the suite, or its URL."),
            optional("ref", Shape.Plain.TEXT, "The commit, branch or tag.").byDefault("HEAD"),
            optional("setup", TEXTS, "Shell commands that run once, with network, for the cached template."),
            optional("setup_files", TEXTS, "The only paths that setup sees. It runs again only when they change."),
            optional("env", VARIABLES, "Variables for every command."),
            optional("services", new Shape.Many(SERVICE, MAX_SERVICES), "Commands that run beside the agent."),
            optional("api", MockApi.SHAPE, "A mock API and queues over the run's state, at REHEARSE_API_URL."),
            optional("site", Shape.Plain.TEXT, "A folder of the workspace, served at REHEARSE_SITE_URL."),
            optional(
                    "read_state",
                    new Shape.Dictionary(Shape.Plain.TEXT),
                    "Keys of the state, each with a command that prints its value as JSON."),
            optional("verify", Verification.SHAPE, "Commands that must succeed on what the agent left."),
            optional("hidden", TEXTS, "Paths that only the verification sees. Defaults to the tests."),
            optional("guarded", TEXTS, "Paths whose changes the verification ignores. Defaults to the tests."),
            optional("fresh_data", Shape.Plain.FLAG, "Whether the verification gets a newly seeded mock API.")
                    .byDefault(true),
            optional(
                    "screenshots",
                    new Shape.Many(PAGE, MAX_SCREENSHOTS),
                    "Pages that the judge sees after the verification."),
            optional(
                    "tools",
                    new Shape.Many(Shape.Choice.of(Sandbox.BuiltIn.class)),
                    "The built-in tools that a model gets beside done. Defaults to all."),
            optional("embeddings", ModelRef.SHAPE, "Lets the search tool match by meaning, and not only by keywords."));

    private SandboxReader() {}

    /** @param verifications those of every case, also of the cases that this batch leaves out */
    static Sandbox read(
            Field suite, List<Verification> verifications, List<Tool> mocked, SuiteBundle files, Library library) {
        Field sandbox = KEYS.check(suite.get("sandbox"));
        List<String> tests = verifications.isEmpty() ? List.of() : testsOf(verifications);
        Field tools = sandbox.get("tools");
        return new Sandbox(
                repo(sandbox, files),
                sandbox.get("setup").list(Field::text),
                WorkspaceClauses.paths(sandbox.get("setup_files")),
                variables(sandbox.get("env")),
                sandbox.get("hidden").orElse(WorkspaceClauses::paths, tests),
                sandbox.get("guarded").orElse(WorkspaceClauses::paths, tests),
                atMost(MAX_SERVICES, sandbox.get("services")).list(SandboxReader::service),
                sandbox.get("api").value().equals(BooleanNode.FALSE)
                        ? null
                        : sandbox.get("api").ifPresent(api -> MockApi.read(api, files, mocked)),
                sandbox.get("site").ifPresent(Field::label),
                texts(sandbox.get("read_state"), Field::text),
                sandbox.get("fresh_data").orElse(Field::bool, true),
                atMost(MAX_SCREENSHOTS, sandbox.get("screenshots")).list(page -> page(page, sandbox)),
                tools.present()
                        ? tools.list(tool -> tool.choice(Sandbox.BuiltIn.class))
                        : List.of(Sandbox.BuiltIn.values()),
                sandbox.get("embeddings").ifPresent(model -> ModelRef.read(model, library)),
                Resources.read(suite.get("limits")));
    }

    static Map<String, String> variables(Field env) {
        env.members().forEach((name, value) -> {
            if (!name.matches("[A-Za-z_][A-Za-z0-9_]*")) {
                throw value.at("'" + name + "' cannot name a variable. Use letters, digits and _.");
            }
        });
        return texts(env, SandboxReader::word);
    }

    /** A word of a command line, or a variable's value. */
    static String word(Field field) {
        if (!field.present()
                || field.value().isContainerNode()
                || field.value().asText().indexOf('\0') >= 0) {
            throw field.mustBe("text (put it in quotes)");
        }
        return field.value().asText();
    }

    private static Map<String, String> texts(Field mapping, Function<Field, String> read) {
        Map<String, String> texts = new LinkedHashMap<>();
        mapping.members().forEach((name, value) -> texts.put(name, read.apply(value)));
        return texts;
    }

    private static List<String> testsOf(List<Verification> verifications) {
        Stream<String> scripts = verifications.stream()
                .flatMap(each -> CHECKING_SCRIPT.matcher(each.run()).results())
                .map(script -> script.group().replaceFirst(".*/", ""));
        return Stream.concat(TESTS.stream(), scripts).distinct().toList();
    }

    private static Sandbox.Repo repo(Field sandbox, SuiteBundle files) {
        Field repo = sandbox.get("repo");
        if (repo.text().matches(WITH_LOGIN)) {
            throw repo.problem("holds a login. Leave it out: git asks your credential helper.");
        }
        byte[] packed = files.files()
                .get(Snapshot.entry(repo.label(), sandbox.get("ref").ifPresent(Field::label)));
        return Optional.ofNullable(packed)
                .flatMap(content -> Snapshot.of(content).map(read -> new Sandbox.Repo(read, Hashes.sha256(content))))
                .orElseThrow(
                        () -> repo.problem(
                                "names a commit that was not uploaded with the suite. A server clones nothing: use rehearse push."));
    }

    private static Sandbox.Service service(Field service) {
        Field ready = SERVICE.check(service).get("ready");
        String run = service.get("run").text();
        if (!ready.present()) {
            throw ready.mustBe("the port that it listens on, or a command that succeeds once it is ready");
        }
        return new Sandbox.Service(
                service.get("name").orElse(Field::label, Words.shorten(run, 60)),
                run,
                ready.value().isNumber() ? PORT.read(ready) : null,
                ready.value().isNumber() ? null : ready.text(),
                service.get("start_time").orElse(Limits::time, START_TIME));
    }

    private static String page(Field page, Field sandbox) {
        if (PAGE.read(page).startsWith("/") && !sandbox.get("site").present()) {
            throw page.problem("is a path, and the sandbox has no site. Add site, or give a service's whole address.");
        }
        return page.text();
    }

    private static Field atMost(int most, Field list) {
        if (list.items().size() > most) {
            throw list.problem("lists " + list.items().size() + ", and the limit is " + most + ".");
        }
        return list;
    }
}
