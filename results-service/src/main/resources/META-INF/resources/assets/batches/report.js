import { useApi } from "../ui/api.js";
import { LiveBatch } from "../ui/batch.js";
import { Await, Notice } from "../ui/feedback.js";
import { count, dollars, number, percent } from "../ui/format.js";
import { html } from "../ui/html.js";
import { Catastrophic, JOURNEY_FIGURES } from "../ui/journey.js";
import { Card, Figures, Page, Table } from "../ui/layout.js";
import { uncoloured } from "../ui/log.js";
import { Badge, Counts, passRate } from "../ui/marks.js";
import { href } from "../ui/router.js";

/**
 * @typedef {object} Report
 * @property {string} batch
 * @property {string} suite
 * @property {string} [label]
 * @property {string} [agent]
 * @property {boolean} done
 * @property {"pass" | "fail" | "inconclusive"} gate
 * @property {Tally & {runs: number, tokens: number, flaky?: number}} totals
 * @property {{pass_rate?: number, interval?: {low: number, high: number}, mean: {steps?: number}, journey?: JourneySummary}} statistics
 * @property {{total: {cost: number | null}, by_role: Record<string, {tokens: number}>}} [cost]
 * @property {(Tally & {name: string})[]} checks
 * @property {string[]} warnings
 * @property {string[]} problems
 * @property {Result[]} runs
 */

const SHOWN = 25;

/** @param {{id: string}} props */
export function BatchPage({ id }) {
  const report = useApi(`reports/${encodeURIComponent(id)}?faults=${SHOWN}`);
  return html`<${Await} of=${report}>
    ${(/** @type {Report} */ data) => html`<${Summary} report=${data} onDone=${report.reload} />`}<//>`;
}

/** @param {{report: Report, onDone: () => void}} props */
function Summary({ report, onDone }) {
  const { batch, totals, statistics, gate } = report;
  const actions = html`
    <a class="button" href=${href("/compare", { b: batch })}>Compare</a>
    <a class="button primary" href=${href("/results", { batch })}>All results</a>
  `;
  const figures = [
    {
      name: "Gate",
      value: html`<${Badge} of=${gate === "inconclusive" ? "error" : gate}>${gate}<//>`,
      note: html`${count(totals.runs, "run")}, ${number(totals.errors)} in error`,
    },
    {
      name: "Pass rate",
      value: percent(statistics.pass_rate),
      note:
        statistics.interval &&
        `95% interval ${percent(statistics.interval.low)} to ${percent(statistics.interval.high)}`,
    },
    { name: "Steps a run", value: statistics.mean.steps === undefined ? "–" : number(statistics.mean.steps) },
    { name: "Cost", value: dollars(report.cost?.total.cost), note: tokensByRole(report) },
  ];
  return html`
    <${Page}
      title=${report.suite}
      above=${html`<a href=${href("/batches")}>Batches</a>`}
      lead=${[report.label, report.agent].filter(Boolean).join(" · ")}
      actions=${actions}
    >
      ${report.problems.map((text) => html`<${Notice} tone="fail">${text}<//>`)}
      ${report.warnings.map((text) => html`<${Notice} tone="error">${text}<//>`)}
      ${!!totals.flaky && html`<${Notice} tone="error">${count(totals.flaky, "run")} passed only on a retry.<//>`}
      ${
        report.done
          ? html`<${Figures} of=${figures} /><${Checks} checks=${report.checks} /><${Faults} report=${report} />
<${Journeys} of=${statistics.journey} />`
          : html`<${Card} title="Under way"><${LiveBatch} id=${batch} onDone=${onDone} /><//>`
      }
    <//>
  `;
}

/** @param {Report} report */
function tokensByRole({ totals, cost }) {
  const roles = Object.entries(cost?.by_role ?? {}).map(([role, { tokens }]) => `${role} ${number(tokens)}`);
  return count(totals.tokens, "token") + (roles.length > 1 ? `: ${roles.join(", ")}` : "");
}

/** @param {{of?: JourneySummary}} props */
const Journeys = ({ of }) =>
  of &&
  html`<${Card} title="The journey">
    <${Figures} of=${[
      ...Object.entries(JOURNEY_FIGURES).map(([name, figure]) => ({ name, value: figure(of) })),
      { name: "Agent's tokens a run", value: number(of.tokens) },
    ]} />
  <//>`;

/** @param {{checks: Report["checks"]}} props */
const Checks = ({ checks }) =>
  checks.length > 0 &&
  html`<${Card} title="Checks">
    <${Table} label="Checks" columns=${["Check", "Runs", "#Pass rate"]}>
      ${checks.map(
        (check) =>
          html`<tr>
            <th scope="row">${check.name}</th>
            <td><${Counts} of=${check} /></td>
            <td class="number">${passRate(check)}</td>
          </tr>`,
      )}
    <//>
  <//>`;

/** @param {{report: Report}} props */
function Faults({ report: { batch, runs, totals } }) {
  const all = totals.failed + totals.errors;
  return (
    runs.length > 0 &&
    html`<${Card}
      title="What went wrong"
      actions=${all > runs.length && html`<span class="soft">The first ${runs.length} of ${number(all)}</span>`}
    >
      <${Table} label="What went wrong" columns=${["Case", "Outcome", "Why"]}>
        ${runs.map(
          (run) =>
            html`<tr>
              <th scope="row"><a href=${href(`/runs/${run.id}`, { batch })}>${run.case}</a></th>
              <td><${Badge} of=${run.outcome} /><${Catastrophic} run=${run} /></td>
              <td>
                ${run.findings
                  .slice(0, 3)
                  .map(
                    (finding) =>
                      html`<div class="finding"><b>${finding.check}</b>: ${uncoloured(finding.message).slice(0, 300).split("\n", 4).join("\n")}</div>`,
                  )}
              </td>
            </tr>`,
        )}
      <//>
    <//>`
  );
}
