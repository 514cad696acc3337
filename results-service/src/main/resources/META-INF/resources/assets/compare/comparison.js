import { Notice } from "../ui/feedback.js";
import { count, number, percent, words } from "../ui/format.js";
import { html } from "../ui/html.js";
import { Card, Figures, Table } from "../ui/layout.js";
import { Badge, Counts, Diff } from "../ui/marks.js";
import { href } from "../ui/router.js";
import { Effort } from "./effort.js";

/**
 * @typedef {{scored: number, mean?: number, counts?: Record<string, number>}} Scores
 * @typedef {Pair<Tally> & {case: string, change: string, failing: string[], examples?: Pair<string>, path: Aligned[]}} CaseChange
 * @typedef {object} Compared
 * @property {keyof typeof TONES} verdict
 * @property {number} p_value
 * @property {Pair<number>} [pass_rate]
 * @property {Pair<number>} [calls]
 * @property {Pair<import("./effort.js").Spent>} effort
 * @property {number | null} detectable_drop
 * @property {boolean} worse_if_undecided_failed
 * @property {(Pair<Tally> & {name: string})[]} checks
 * @property {(Pair<Scores> & {name: string, type: string})[]} scores
 * @property {{name: string, reason: string}[]} left_out
 * @property {{models?: Pair<string[]>, commits?: Pair<string[]>, prompt: Aligned[], tools_added: string[], tools_removed: string[]}} setup
 * @property {string[]} only_in_a
 * @property {string[]} only_in_b
 * @property {string[]} problems
 * @property {string[]} warnings
 * @property {CaseChange[]} cases
 */

const TONES = { better: "pass", worse: "fail", no_clear_change: "skipped", inconclusive: "error" };
const CHANGES = { broken: "fail", dropped: "fail", undecided: "error", fixed: "pass", rose: "pass" };
const MOST_CASES = 200;

/** @param {{of: Compared, batches: Pair<string>}} props */
export function Comparison({ of, batches }) {
  const figures = [
    {
      name: "B is",
      value: html`<${Badge} of=${TONES[of.verdict]}>${words(of.verdict)}<//>`,
      note: `p = ${of.p_value.toPrecision(2)}, over ${count(of.cases.length, "shared case")}`,
    },
    { name: "Pass rate", value: `${percent(of.pass_rate?.a)} → ${percent(of.pass_rate?.b)}` },
    { name: "Steps a run", value: of.calls ? `${number(of.calls.a)} → ${number(of.calls.b)}` : "–" },
    {
      name: "Smallest drop that would show",
      value: of.detectable_drop == null ? "none" : `${Math.ceil(100 * of.detectable_drop)} points`,
      note: "More cases or trials lower it.",
    },
  ];
  return html`
    <${Figures} of=${figures} />
    ${of.problems.map((text) => html`<${Notice} tone="fail">${text}<//>`)}
    ${caveats(of).map((text) => html`<${Notice} tone="error">${text}<//>`)}
    <${Cases} cases=${of.cases} batches=${batches} />
    <${Card} title="Checks and scores">
      <${Table} label="Checks and scores" columns=${["Name", "A", "B"]}>
        ${of.checks.map(
          ({ name, a, b }) =>
            html`<tr>
              <th scope="row">${name}</th>
              <td><${Counts} of=${a} /></td>
              <td><${Counts} of=${b} /></td>
            </tr>`,
        )}
        ${of.scores
          .filter(
            ({ name, type, a }) =>
              (a.counts || type === "number") &&
              !(type === "boolean" && of.checks.some((check) => check.name === name)),
          )
          .map(
            ({ name, a, b }) =>
              html`<tr>
                <th scope="row">${name}</th>
                <td>${scores(a)}</td>
                <td>${scores(b)}</td>
              </tr>`,
          )}
      <//>
    <//>
    <${Effort} ...${of.effort} />
    <${Setup} of=${of.setup} />
  `;
}

/** @param {Compared} of */
const caveats = (of) =>
  [
    ...of.warnings,
    of.worse_if_undecided_failed && "B would be worse if its runs without a verdict had failed.",
    of.left_out.length > 0 &&
      `Not compared: ${of.left_out.map(({ name, reason }) => `${name} (${words(reason).replace(/ [ab]$/, (side) => side.toUpperCase())})`).join(", ")}.`,
    of.only_in_a.length + of.only_in_b.length > 0 &&
      `Left out: ${count(of.only_in_a.length, "case")} only in A, and ${of.only_in_b.length} only in B.`,
  ].filter(Boolean);

/** @param {Scores} of */
const scores = ({ mean, counts = {} }) =>
  mean === undefined
    ? Object.entries(counts)
        .map(([value, times]) => `${times} ${value}`)
        .join(", ")
    : `mean ${number(mean)}`;

/** @param {{cases: CaseChange[], batches: Pair<string>}} props */
function Cases({ cases, batches }) {
  const changed = Object.entries(CHANGES).flatMap(([change, tone]) =>
    cases.filter((each) => each.change === change).map((each) => ({ ...each, tone })),
  );
  /**
   * @param {CaseChange} each
   * @param {"a" | "b"} side
   */
  const tally = (each, side) => {
    const text = `${each[side].passed} of ${each[side].passed + each[side].failed} passed`;
    return each.examples
      ? html`<a href=${href(`/runs/${each.examples[side]}`, { batch: batches[side] })}>${text}</a>`
      : text;
  };
  return html`<${Card}
    title="Cases that moved"
    actions=${
      changed.length > MOST_CASES &&
      html`<span class="soft">The first ${MOST_CASES} of ${number(changed.length)}</span>`
    }
  >
    ${
      changed.length === 0
        ? html`<p class="soft">Every shared case passes as often as it did.</p>`
        : html`<${Table} label="Cases that moved" columns=${["Case", "Change", "A", "B", "Now failing", "Path"]}>
          ${changed.slice(0, MOST_CASES).map(
            (each) =>
              html`<tr>
                <th scope="row">${each.case}</th>
                <td><${Badge} of=${each.tone}>${each.change}<//></td>
                <td>${tally(each, "a")}</td>
                <td>${tally(each, "b")}</td>
                <td>${each.failing.join(", ")}</td>
                <td>
                  <code
                    >${each.path.map(
                      (step, index) =>
                        html`${index > 0 && " → "}${
                          step.in === "both"
                            ? step.text
                            : step.in === "a"
                              ? html`<del>−${step.text}</del>`
                              : html`<ins>+${step.text}</ins>`
                        }`,
                    )}</code>
                </td>
              </tr>`,
          )}
        <//>`
    }
  <//>`;
}

/** @param {{of: Compared["setup"]}} props */
function Setup({ of: { models, commits, prompt, tools_added, tools_removed } }) {
  const [before, after] = [commits?.a, commits?.b].map((side) => side?.map((id) => id.slice(0, 10)).join(", "));
  const lines = [
    commits && (before === after ? `Both sides ran the commit ${before}.` : `Commit: ${before} → ${after}`),
    models && `Model: ${models.a.join(", ")} → ${models.b.join(", ")}`,
    tools_added.length > 0 && `Tools added: ${tools_added.join(", ")}`,
    tools_removed.length > 0 && `Tools removed: ${tools_removed.join(", ")}`,
  ].filter(Boolean);
  return (
    lines.length + prompt.length > 0 &&
    html`<${Card} title="What changed in the agent">
      ${lines.map((line) => html`<p>${line}</p>`)} ${prompt.length > 0 && html`<${Diff} of=${prompt} />`}<//>`
  );
}
