package dev.rehearse.core.suite;

import static dev.rehearse.core.Fixtures.field;
import static dev.rehearse.core.Fixtures.json;
import static dev.rehearse.core.Fixtures.run;
import static dev.rehearse.core.Fixtures.suite;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.criteria.CriteriaReader;
import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.report.Gate;
import dev.rehearse.core.rules.Clause;
import dev.rehearse.core.run.Run;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SuiteLoaderTest {
    private static final String AGENT = "agent: {model: m/a}\n";
    private static final String VALID = AGENT + "cases: [{says: [Hi]}]\nrules: [{max_steps: 5}]\n";

    /** Each entry stands on line 5, after the keys of a valid suite that it does not replace. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            trails: 3                                                     | unknown key 'trails'. Did you mean 'trials'?
            trials: 0                                                     | from 1 to 1000
            agent: {modle: m/a}                                           | Did you mean 'model'?
            agent: {model: gpt-4}                                         | CONNECTION/MODEL
            agent: {model: m/a, prompt: {file: none.md}}                  | no such file
            agent: {model: m/a, documents: [a, b, c, d, e, f]}            | the limit is 5
            agent: {model: m/a, exit_tool: refnud}                        | Did you mean 'refund'?
            customer: {personas: [polit]}                                 | Did you mean 'polite'?
            cases: []                                                     | no case
            cases: [{name: a}]                                            | nothing to say
            cases: [{goal: Win}]                                          | nobody to pursue it
            cases: [{name: a, says: Hi}, {name: a, says: Ho}]             | two cases are named 'a'
            cases: [{says: [{Note: this}]}]                               | put it in quotes
            cases: [{says: '{{vars.tickt}}', vars: {ticket: x}}]          | Did you mean 'ticket'?
            cases: [{says: '{{ticket}}', vars: {ticket: x}}]              | Did you mean {{vars.ticket}}?
            cases: [{says: Hi, rules: [{expect: 'answer == {{vars.a}}'}]}] | without {{ }}
            cases: [{says: Hi, rules: [{never: Refund}]}]                 | Did you mean 'refund'?
            cases: [{threads: t.jsonl, says: Hi}]                         | cannot stand beside threads
            cases: [{threads: t.jsonl}]                                   | no such file
            rules: [{never: refnd}]                                       | Did you mean 'refund'?
            rules: [{call: refund, at_most: 1, per: [orderid]}]           | Did you mean 'order_id'?
            rules: [{expect: size(state.order) == 0}]                     | Did you mean 'orders'?
            tools: [{name: a, result: 1}, {name: a, result: 1}]           | two tools are named 'a'
            tools: [{name: a b}]                                          | a tool's name
            tools: [{name: a, returns: args, result: null}]               | Keep one of them
            tools: [{name: a, returns: arg.x}]                            | Did you mean 'args'?
            tools: [{name: a, parameters: {required: x}}]                 | not a valid JSON Schema
            limits: {time: 8}                                             | a duration such as
            limits: {cost: 0}                                             | above 0
            gate: {pass_rate: 95}                                         | from 0 to 1
            schedule: {cron: often}                                       | not a cron expression
            schedule: {cron: '0 0 30 2 *'}                                | never comes
            schedule: {every: 500ms}                                      | at least 1s
            schedule: {every: 1d, zone: Berlin}                           | time zone
            schedule: {every: 1d, cron: '0 0 * * *'}                      | either every or cron
            profiles: {pr: {limits: {cals: 3}}}                           | Did you mean 'calls'?
            profiles: {pr: 3}                                             | must be a mapping
            """)
    void aFaultIsRefusedWithFileLineAndCause(String entry, String cause) {
        ObjectNode others = field("""
                {agent: {model: m/a}, cases: [{says: [Hi]}], rules: [{max_steps: 5}], state: {orders: {}},
                 tools: [{name: refund, parameters: {properties: {order_id: {}}}, result: 1}]}
                """).mapping().without(entry.substring(0, entry.indexOf(':')));
        String members = Json.text(others).substring(1, Json.text(others).length() - 1);
        String asJson = Json.text(json(entry)).substring(1);
        SuiteBundle jsonSuite = SuiteBundle.of("suite.json", ("{" + members + ",\n\n\n\n" + asJson).getBytes(UTF_8));
        assertThatThrownBy(() -> suite("{" + members + ",\n\n\n\n " + entry + "}"), "%s", entry)
                .isInstanceOf(BadInput.class)
                .hasMessageStartingWith("suite.yaml:5: ")
                .hasMessageContaining(cause);
        assertThatThrownBy(() -> new SuiteLoader(jsonSuite, Library.NONE).validate())
                .hasMessageStartingWith("suite.json:5: ")
                .hasMessageContaining(cause);
    }

    @Test
    void aFaultInAMergedMappingIsReportedWhereItWasWritten() {
        assertThatThrownBy(() -> suite(AGENT + """
                state:
                  base: &base
                    sayz: [Hi]
                cases:
                  - <<: *base
                    name: a
                """))
                .hasMessage("suite.yaml:4: unknown key 'sayz' in cases[0]. Did you mean 'says'?");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "criteria: [{name: mood, type: string, ask: Which}]",
                "criteria: [{name: hi, ask: Did it, pass: any}]"
            })
    void aCaseThatCouldNeverFailIsRefused(String criteria) {
        assertThatThrownBy(() -> suite(
                        AGENT + "cases:\n- {says: Hi, rules: [{max_steps: 1}]}\n- {says: Ho}\njudge: {model: m/j}\n"
                                + criteria))
                .hasMessageStartingWith("suite.yaml:4: cases[1] has nothing to check");
    }

    @Test
    void criteriaNeedAJudge() {
        assertThatThrownBy(() -> suite(VALID + "criteria: [{name: hi, ask: Did it}]"))
                .hasMessageContaining("no model to judge them");
    }

    @Test
    void whatIsLeftOutGetsItsDefault() {
        assertThat(suite(VALID))
                .extracting(Suite::name, Suite::trials, Suite::gate, Suite::limits, Suite::judge, Suite::schedule)
                .containsExactly(
                        "suite",
                        1,
                        new Gate(1, 0),
                        new Limits(Duration.ofMinutes(8), 5, 100, 30, Duration.ofMinutes(3), null, null, null, null),
                        null,
                        null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            null    | []     | [end_conversation]
            none    | []     | []
            bye     | [bye]  | [bye]
            [a, b]  | [a, b] | [a, b]
            """)
    void onlyOpenEndedCasesHaveAnExitToolByDefault(String written, String inScript, String withGoal) {
        Suite suite = suite("agent: {model: m/a, exit_tool: " + written
                + "}\ncustomer: {model: m/c}\nrules: [{max_steps: 5}]\ncases: [{says: Hi}, {goal: Win}]");
        Suite sent = Json.read(Json.bytes(suite), Suite.class);
        assertThat(sent.cases())
                .extracting(each -> sent.exitToolsOf(each).toString())
                .containsExactly(inScript, withGoal);
    }

    @Test
    void nullsAndEveryKindOfRuleSurviveJson() {
        Suite suite = suite(AGENT + """
                state: {note: null}
                tools: [{name: nothing, result: null}, {name: recorded_only}]
                schedule: {cron: '0 9 * * 1', zone: Europe/Berlin, enabled: false}
                limits: {time: 500ms, tokens: 9, cost: 0.5}
                cases: [{says: Hi, state: {note: null}, vars: {v: null}}]
                rules: [{changes: {note: null}, ordered: true}, {answer: {type: object}}, {call: nothing, exactly: 1}]
                """);
        Suite sent = Json.read(Json.bytes(suite), Suite.class);
        assertThat(sent).isEqualTo(suite);
        assertThat(sent.state().get("note").isNull()).isTrue();
        assertThat(sent.tools()).extracting(Tool::needsRecording).containsExactly(false, true);
    }

    @Test
    void templatesFillKeysTextsAndRulesButNeverTheirOwnValues() {
        Case filled = suite(AGENT + """
                cases:
                  - vars: {id: A, day: 3, odd: '$1 {{vars.id}}', who: {name: Kim}}
                    says: ['{{ vars.who.name }}: {{vars.odd}}', '{{vars.day}}', '{{other}}']
                    state: {'{{vars.id}}': '{{vars.who}}'}
                    rules: [{changes: {when: '{{vars.day}}'}}]
                """).cases().getFirst();
        assertThat(filled.says()).containsExactly("Kim: $1 {{vars.id}}", "3", "{{other}}");
        assertThat(filled.state()).isEqualTo(json("{A: {name: Kim}}"));
        assertThat(filled.rules().getFirst().clauses()).containsExactly(new Clause.Changes(json("{when: 3}"), false));
    }

    @Test
    void aFieldNamedStateIsNotTakenForTheState() {
        assertThat(suite(VALID + "state: {codes: []}\ntools: [{name: a, returns: args.state.code}]")
                        .warnings())
                .isEmpty();
    }

    @Test
    void storedThreadsCriteriaAndTheDefaultJudgeComeFromTheProject() {
        Library project = new Library() {
            @Override
            public boolean connected() {
                return true;
            }

            @Override
            public List<Criterion> criteria(Field name) {
                return CriteriaReader.read(field("{ask: Did it, name: " + name.text() + "}"));
            }

            @Override
            public List<Run> threads(String tag, int latest) {
                return List.of(run("{id: " + tag + latest + ", messages: [{role: user, content: Hi}]}"));
            }

            @Override
            public Optional<ModelRef> defaultJudge() {
                return Optional.of(ModelRef.parse("m/j"));
            }
        };
        Suite suite = new SuiteLoader(
                        SuiteBundle.of(
                                "s.yaml",
                                (AGENT + "criteria: support\ncases: [{threads: {tag: refunds, latest: 50}}]")
                                        .getBytes(UTF_8)),
                        project)
                .validate();
        assertThat(suite.cases()).extracting(Case::name).containsExactly("refunds50");
        assertThat(suite.checkNames()).containsExactly("support");
        assertThat(suite.judge()).isEqualTo(new Suite.Judge(ModelRef.parse("m/j"), 8192, null));
    }
}
