package dev.rehearse.core.suite;

import static dev.rehearse.core.Fixtures.json;
import static dev.rehearse.core.Fixtures.loader;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.json.JsonSchema;
import dev.rehearse.core.repository.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SuiteSchemaTest {
    private static final JsonSchema SCHEMA = JsonSchema.checked(SuiteKeys.jsonSchema());
    private static final Path ROOT = Path.of(System.getProperty("rehearse.root"));
    private static final Pattern YAML_BLOCK = Pattern.compile("(?ms)^```yaml\n(.*?)^```");
    private static final Pattern USERS_OWN_KEYS = Pattern.compile(
            ".*/((state|state_from|vars|parameters|result|body|headers|answer|changes|env|read_state|proposal)(/.*)?|profiles|routes|resolvers|queues|publish)");

    /** Between them they use every key. */
    private static final List<JsonNode> SUITES = List.of(
            json("""
            name: all
            agent: {model: m/a, prompt: {file: p.md}, documents: [p.md], exit_tool: [bye], temperature: 0.5}
            customer: {model: m/c, turns: 3, personas: [polite, {name: own, prompt: {file: p.md}}]}
            judge: {models: [m/j, m/k], budget: 600, prompt: Be strict., sample: 0.5, claims: false}
            state_from: {part: part.json}
            state: {n: 1}
            tools:
            - {name: a, description: A., parameters: {type: object}, fails: [{when: 'false', error: No.}], patch: '{}', returns: '1'}
            - {name: b, result: {ok: true}}
            - {name: c, backed_by: {mcp: double, tool: d}}
            faults: [{tool: a, call: [1, 2], when: 'true', does: time_out, error: Slow., delay: 2s}]
            cases:
            - name: one
              says: [Hi]
              goal: Win
              state: {n: 2}
              vars: {n: 2, tool: a, flag: true, wait: 1s, rule: {max_steps: 1}}
              rules: [{name: own, call: a, at_most: 1, after: [{call: b}]}, {ends_deliberately: true}]
              faults: [{tool: a, call: 1, does: fail, delay: 1s}]
            - {file: rows.json, says: [Ho]}
            - {threads: {tag: old, latest: 5}}
            - threads: {ids: [t1]}
            rules:
            - {name: never, never: [c], when: ok}
            - {call: [a], at_most: 2, at_least: 1, per: [id], after: [b, {call: [c], when: ok}], same: [id]}
            - {call: b, exactly: 1}
            - {max_steps: 5, ends_deliberately: true, answer: {type: object}, changes: {n: 3}, ordered: true, expect: 'true'}
            criteria:
            - {name: kind, type: boolean, ask: Kind, pass: true}
            - {name: tone, type: number, ask: Tone, min: 0, max: 9, pass: {above: 1, at_least: 2, at_most: 7, below: 8}}
            - {name: end, type: string, ask: End, options: [x, z], pass: [x]}
            trials: 2
            retries: 1
            limits: {time: 1m30s, calls_per_turn: 2, calls: 9, turns: 4, judge_time: 1m, tokens: 99, cost: 0.5}
            gate: {pass_rate: 0.9, case_pass_rate: 0.5}
            schedule: {cron: '0 9 * * 1', zone: UTC, enabled: true}
            profiles: {pr: {agent: {model: m/b}, schedule: {cron: null, every: 1d}, rules: [{never: b}]}}
            """),
            json("""
            agent:
              http: {connection: bot, path: /chat, headers: {x-id: '{{session}}'}, body: {text: '{{message}}'}, reply: body.text,
                     session: body.id, done: body.done, usage: body.usage, calls: traces, traces: {quiet: 1s, wait: 9s}}
            judge: {model: m/j}
            tools: {name: a, backed_by: client}
            cases: {says: Hi, rules: {max_steps: 1}}
            profiles: {pr: {tools: {description: A.}, cases: {rules: {max_steps: 2}}, agent: {http: {path: /beta}}},
                       here: {agent: {http: null, local: true}}}
            """),
            json("""
            agent: {command: [cli, '{{goal}}'], env: {A: 1}}
            sandbox:
              {repo: shop, ref: HEAD, setup: [make], setup_files: [Makefile], env: {B: b}, site: public, read_state: {n: echo 1},
               services: [{name: db, run: db, ready: 5000, start_time: 9s}], hidden: [a], guarded: [b], fresh_data: false,
               verify: [make test, {name: e2e, run: e2e, junit: a.xml, time: 1m}], screenshots: [/], tools: [read], embeddings: m/e,
               api: {port: 9000, routes: {GET /a: {result: 1, status: 200, publish: {q: '1'}}},
                     graphql: {schema: 'type Query { a: Int }', resolvers: {a: {result: 1}}},
                     queues: {q: {visibility: 1s, consumer: {after: 1s, patch: '{}'}}}}}
            cases: [{goal: Fix, verify: [own]}]
            rules: [{never_changes: a, only_changes: b, never_depends_on: c, never_writes: d, in: e, never_runs: f, max_files: 1, max_lines: 2}]
            limits: {burn_rate: 9, repeats: 3, memory: 1GB, disk: 9MB, processes: 99, output: 1MB, command_time: 1s, setup_time: 1s}
            """),
            json(
                    "{agent: {model: m/a, team: [{name: a, talks_to: [b], proposal: {type: object}, limits: {calls: 3}}, {name: b}]}, cases: {says: Hi, rules: {max_steps: 1}}}"),
            json(
                    "{rules: [{never: a}], criteria: [{name: kind, ask: Kind}], judge: {model: m/j}, gate: {pass_rate: 1}}"));

    private static final JsonNode VALUES = json("""
            [null, true, false, 0, 1, 3, 2.0, 0.25, -1, 1000, 1001, 600, a, b, any, none, local, client, tools, Impatient, FAIL, m/z,
             1.5H, '2m 3s', 500ms, [], {}, [a, b], ['{{message}}'], {file: p.md},
             '{{vars.n}}', '{{ vars.tool }}', '{{vars.flag}}', '{{vars.wait}}', '{{vars.rule}}', 'x{{vars.n}}', '{{vars.n}}s']
            """);

    @Property(seed = "1", tries = 2000)
    @StatisticsReport(onFailureOnly = true)
    void whatTheLoaderAcceptsFitsTheSchema(@ForAll Random random) {
        JsonNode suite = pick(SUITES, random).deepCopy();
        for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
            change(suite, random);
        }

        boolean accepted = refusal(suite).isEmpty();

        Statistics.label("accepted")
                .collect(accepted)
                .coverage(share -> share.check(true).percentage(percent -> percent > 15));
        if (accepted) {
            assertThat(SCHEMA.misfit(suite)).as("%s", suite).isEmpty();
        }
    }

    @Test
    void anUnknownKeyFailsBothWhereverItStands() {
        for (JsonNode valid : SUITES) {
            assertThat(refusal(valid)).isEmpty();
            assertThat(SCHEMA.misfit(valid)).isEmpty();
            for (String place : places(valid, "")
                    .filter(place -> valid.at(place).isObject()
                            && !USERS_OWN_KEYS.matcher(place).matches())
                    .toList()) {
                for (JsonNode value : json("[1, null]")) {
                    JsonNode suite = valid.deepCopy();
                    ((ObjectNode) suite.at(place)).set("unheard_of", value);

                    assertThat(refusal(suite).orElse("")).as(place).contains("unknown key 'unheard_of'");
                    assertThat(SCHEMA.misfit(suite)).as(place).isPresent();
                }
            }
        }
    }

    @Test
    void theSuitesAboveUseEveryKey() {
        List<String> used = SUITES.stream()
                .flatMap(suite -> places(suite, ""))
                .map(place -> place.substring(place.lastIndexOf('/') + 1))
                .toList();

        assertThat(SCHEMA.definition().findValues("properties").stream()
                        .flatMap(JsonNode::propertyStream)
                        .map(Map.Entry::getKey)
                        .distinct())
                .isSubsetOf(used);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "trials: 0",
                "trials: '{{vars.n}}'",
                "limits: {time: 8}",
                "limits: {time: soon}",
                "limits: {cost: 0}",
                "gate: {pass_rate: 95}",
                "judge: {model: gpt}",
                "tools: [{name: a b}]",
                "tools: [{result: 1}]",
                "faults: [{tool: a, does: explode}]",
                "customer: {personas: [polit]}",
                "agent: remote",
                "agent: {documents: [a, b, c, d, e, f]}",
                "agent: {http: {path: /chat}}",
                "rules: [{max_steps: '{{vars.n}}'}]",
                "cases: [{says: Hi, rules: [{max_steps: many}]}]",
                "profiles: {pr: {trials: many}}",
                "profiles: {pr: {tools: [{result: 1}]}}"
            })
    void aWrongValueDoesNotFit(String entry) {
        ObjectNode suite = (ObjectNode) json("{agent: local, cases: {says: Hi}}");
        assertThat(SCHEMA.misfit(suite)).isEmpty();

        assertThat(SCHEMA.misfit(suite.setAll((ObjectNode) json(entry)))).isPresent();
    }

    @Test
    void anEditorLearnsWhatAKeyMeansAndItsDefault() {
        assertThat(SCHEMA.definition().at("/properties/trials"))
                .hasToString(
                        Json.text(
                                json(
                                        "{description: How often each case is played., default: 1, type: [integer, 'null'], minimum: 1, maximum: 1000}")));
        assertThat(SCHEMA.definition()
                        .at("/definitions/limits/properties/time/default")
                        .asText())
                .isEqualTo("8m");
    }

    @Test
    void everySuiteInTheExamplesAndTheDocsFits() throws IOException {
        Map<String, JsonNode> found = new LinkedHashMap<>();
        for (Path file : files("examples", "docs", "clients", "README.md")) {
            String name = ROOT.relativize(file).toString();
            if (name.endsWith(".md")) {
                YAML_BLOCK
                        .matcher(Files.readString(file))
                        .results()
                        .forEach(block -> found.put(name + " at " + block.start(), json(block.group(1))));
            } else if (name.matches(".*\\.ya?ml")) {
                found.put(name, json(Files.readString(file)));
            }
        }
        // Workflows and the like share no key with a suite, other than its name.
        found.values()
                .removeIf(document -> document.propertyStream()
                        .map(Map.Entry::getKey)
                        .noneMatch(key -> !key.equals("name")
                                && SCHEMA.definition().get("properties").has(key)));

        assertThat(found).hasSizeGreaterThan(8).allSatisfy((name, part) -> {
            // A page may show an agent without cases, or the other way round.
            ObjectNode whole = name.contains(".md")
                    ? ((ObjectNode) json("{agent: local, cases: []}")).setAll((ObjectNode) part)
                    : (ObjectNode) part;
            assertThat(SCHEMA.misfit(whole)).as(name).isEmpty();
        });
    }

    private static List<Path> files(String... tops) throws IOException {
        List<Path> files = new ArrayList<>();
        for (String top : tops) {
            try (Stream<Path> below = Files.walk(ROOT.resolve(top))) {
                below.filter(file -> !ROOT.relativize(file).toString().matches(".*/(target|node_modules|\\.[^/]+)/.*"))
                        .forEach(files::add);
            }
        }
        return files;
    }

    private static Optional<String> refusal(JsonNode suite) {
        SuiteLoader loader = loader(
                Json.text(suite),
                "p.md",
                "Help.",
                "part.json",
                "{}",
                "rows.json",
                "[{\"n\": 1}]",
                Snapshot.entry("shop", null),
                SandboxReaderTest.SNAPSHOT);
        try {
            if (loader.checksOnly()) {
                loader.checks();
            } else {
                loader.validate();
            }
            return Optional.empty();
        } catch (BadInput e) {
            return Optional.of(e.getMessage());
        }
    }

    private static void change(JsonNode suite, Random random) {
        String place = pick(places(suite, "").skip(1).toList(), random);
        JsonNode old = suite.at(place);
        JsonNode value = switch (random.nextInt(6)) {
            case 0 ->
                old.isArray() && !old.isEmpty() ? old.get(0) : Json.array().add(old);
            case 1 ->
                old.isTextual() ? TextNode.valueOf(old.asText().toUpperCase(Locale.ROOT)) : NullNode.getInstance();
            default -> VALUES.get(random.nextInt(VALUES.size())).deepCopy();
        };
        String step = place.substring(place.lastIndexOf('/') + 1).replace("~1", "/");
        JsonNode parent = suite.at(place.substring(0, place.lastIndexOf('/')));
        if (parent instanceof ArrayNode list) {
            list.set(Integer.parseInt(step), value);
        } else if (random.nextInt(8) == 0) {
            ((ObjectNode) parent).remove(step);
        } else {
            ((ObjectNode) parent).set(step, value);
        }
    }

    /** The JSON pointers of a value and of all within it. */
    private static Stream<String> places(JsonNode value, String place) {
        Stream<String> within = value.isArray()
                ? IntStream.range(0, value.size())
                        .boxed()
                        .flatMap(index -> places(value.get(index), place + "/" + index))
                : value.propertyStream()
                        .flatMap(member -> places(
                                member.getValue(), place + "/" + member.getKey().replace("/", "~1")));
        return Stream.concat(Stream.of(place), within);
    }

    private static <T> T pick(List<T> items, Random random) {
        return items.get(random.nextInt(items.size()));
    }
}
