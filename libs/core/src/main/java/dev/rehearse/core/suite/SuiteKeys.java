package dev.rehearse.core.suite;

import static dev.rehearse.core.shape.Key.optional;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.criteria.CriteriaReader;
import dev.rehearse.core.report.Gate;
import dev.rehearse.core.rules.RuleReader;
import dev.rehearse.core.shape.EditorSchema;
import dev.rehearse.core.shape.Keys;
import dev.rehearse.core.shape.Shape;

/** The top of a suite's definition, for the loader and for editors. Each part's keys stand beside its reader. */
public final class SuiteKeys {
    static final Shape.Whole TRIALS = new Shape.Whole(1, Suite.MAX_TRIALS);
    static final Shape.Whole RETRIES = new Shape.Whole(0, Suite.MAX_RETRIES);
    static final Shape.Whole TURNS = Shape.Whole.atLeast(1);
    static final int DEFAULT_TRIALS = 1;
    static final int DEFAULT_RETRIES = 0;

    static final Keys CUSTOMER = new Keys(
            "customer",
            optional(
                    "model",
                    ModelRef.SHAPE,
                    "Plays cases that have a goal or a thread. Without it, lines are said word for word."),
            optional("personas", new Shape.Many(Persona.SHAPE), "How the customer behaves. Several make a case each."),
            optional("turns", TURNS, "The customer is done after this many messages. A script is never cut short."));

    static final Keys SUITE = new Keys(
            "suite",
            optional("name", Shape.Plain.TEXT, "Results are filed under it. Defaults to the file's name."),
            optional(
                    "agent",
                    AgentReader.SHAPE,
                    "What is under test: a model, a deployed service, a local function, or a command."),
            optional(
                    "sandbox",
                    SandboxReader.KEYS,
                    "A throwaway workspace for each run, and how the work in it is verified."),
            optional("customer", CUSTOMER, "Who talks to the agent."),
            optional("judge", JudgeReader.KEYS, "The model that scores the criteria."),
            optional(
                    "state_from",
                    new Shape.Dictionary(Shape.Plain.TEXT),
                    "Keys of the state, each with the file that holds its value."),
            optional("state", Shape.Plain.MAPPING, "What the tools read and change. Every run has its own copy."),
            optional("tools", new Shape.Many(Tool.KEYS), "The mocked tools."),
            optional("faults", new Shape.Many(ToolFault.KEYS), "Mishaps that the mocked tools have in every case."),
            optional("cases", new Shape.Many(CaseReader.KEYS), "The conversations to play."),
            optional("rules", RuleReader.SHAPE, "Checked exactly, without a model, in every case."),
            optional(
                    "criteria",
                    new Shape.Either(CriteriaReader.SHAPE, Shape.Plain.TEXT),
                    "Questions for the judge, in order, or the name of one of the project's criteria sets."),
            optional("trials", TRIALS, "How often each case is played.").byDefault(DEFAULT_TRIALS),
            optional(
                            "retries",
                            RETRIES,
                            "How often a run is played again that failed only on a criterion or an answer schema.")
                    .byDefault(DEFAULT_RETRIES),
            optional("limits", Limits.KEYS, "What one run may use."),
            optional("gate", Gate.KEYS, "The pass rates that a batch must reach."),
            optional("schedule", Schedule.KEYS, "When the pushed suite runs."),
            optional(
                    "profiles",
                    new Shape.Dictionary(new Shape.Patch()),
                    "Named merge patches over the suite, chosen with --profile. A null drops a key."));

    private SuiteKeys() {}

    /** A JSON Schema that fits suites, and files with only rules or criteria. */
    public static ObjectNode jsonSchema() {
        ObjectNode schema = EditorSchema.of("Rehearse suite", SUITE);
        ObjectNode together = schema.putObject("dependencies");
        together.putArray("agent").add("cases");
        together.putArray("cases").add("agent");
        return schema;
    }
}
