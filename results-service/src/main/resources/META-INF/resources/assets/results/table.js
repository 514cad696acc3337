import { dollars, number, percent, plain } from "../ui/format.js";
import { html } from "../ui/html.js";
import { Catastrophic } from "../ui/journey.js";
import { Table } from "../ui/layout.js";
import { Badge, Time, passRate } from "../ui/marks.js";
import { href } from "../ui/router.js";

/**
 * @typedef {Result & {batch: string, suite: string, schema_version: string, retry_outcome?: Outcome}} Row
 * @typedef {{name: string, type: string, scored?: number, mean?: number, definitions?: number}} Scored
 * @typedef {object} Summary
 * @property {number} runs
 * @property {number} passed
 * @property {number} failed
 * @property {number} errors
 * @property {number} calls
 * @property {number} priced
 * @property {number} [cost]
 * @property {number} [retried]
 * @property {Scored[]} criteria
 * @property {Record<string, number>} failed_checks
 * @typedef {{schema: Criterion[], schemas: Record<string, Criterion[]>, rows: Row[], summary: Summary, next: string | null}} Results
 * @typedef {object} Column
 * @property {string} key by which it is hidden and sorted
 * @property {string} title
 * @property {string} [hint]
 * @property {string} [align] a class
 * @property {boolean} [unsorted]
 * @property {Children} [total] over all that match
 * @property {(row: Row) => Children} cell
 */

/**
 * All but the case's, which names the row.
 * @param {Results} results
 * @returns {Column[]}
 */
export function columnsOf(results) {
  const { summary } = results;
  const unpriced = summary.priced < summary.runs && html`<small>of ${number(summary.priced)} priced</small>`;
  return [
    { key: "time", title: "Started", cell: (row) => html`<td class="soft"><${Time} of=${row.started_at} /></td>` },
    { key: "set", title: "Set", unsorted: true, cell: (row) => html`<td class="soft set">${row.suite}</td>` },
    {
      key: "outcome",
      title: "Outcome",
      unsorted: true,
      total: summary.passed + summary.failed > 0 && `${passRate(summary)} pass`,
      cell: outcomeCell,
    },
    ...results.schema.map((criterion, index) => criterionColumn(results, criterion, summary.criteria[index])),
    {
      key: "steps",
      title: "Steps",
      align: "number",
      total: `mean ${number(summary.calls / summary.runs)}`,
      cell: (row) => html`<td class="number">${row.path.length}</td>`,
    },
    {
      key: "cost",
      title: "Cost",
      align: "number",
      total: summary.cost !== undefined && html`mean ${dollars(summary.cost / summary.priced)} ${unpriced}`,
      cell: (row) => html`<td class="number soft">${row.cost === undefined ? "–" : dollars(row.cost)}</td>`,
    },
  ];
}

/** @param {{results: Results, columns: Column[], sort: string, onSort: (sort: string) => void}} props */
export function ResultTable({ results, columns, sort, onSort }) {
  /** @param {Omit<Column, "cell">} column */
  const heading = ({ key, title, hint, align, unsorted }) => {
    const way = sort === key ? "ascending" : sort === `-${key}` ? "descending" : undefined;
    const button = html`<button type="button" class="quiet" onClick=${() => onSort(way === "ascending" ? `-${key}` : key)}>
      ${title}<span aria-hidden="true">${way && (way === "ascending" ? " ↑" : " ↓")}</span>
    </button>`;
    return html`<th scope="col" class=${align} title=${hint} aria-sort=${way}>${unsorted ? title : button}</th>`;
  };
  return html`<div class="results">
    <${Table} label="Results">
      <thead>
        <tr>${heading({ key: "case", title: "Case" })}${columns.map(heading)}</tr>
      </thead>
      <tbody>
        <tr class="summary">
          <th scope="row">All ${number(results.summary.runs)}</th>
          ${columns.map(({ align, total }) => html`<td class=${align}>${total}</td>`)}
        </tr>
        ${results.rows.map(
          (row) => html`<tr key=${row.id}>
            <th scope="row">
              <a href=${href(`/runs/${row.id}`, { batch: row.batch })}>${row.case === row.id ? row.id.slice(0, 8) : row.case}</a>
              ${row.trial > 1 && html`<span class="soft"> #${row.trial}</span>`}
            </th>
            ${columns.map(({ cell }) => cell(row))}
          </tr>`,
        )}
      </tbody>
    <//>
  </div>`;
}

/** @param {Row} row */
function outcomeCell(row) {
  const causes = [...new Set(row.findings.map((finding) => finding.check))].join(", ");
  const retry = row.flaky || row.retry_outcome === "pass" ? "flaky" : (row.attempts || row.retry_outcome) && "retried";
  return html`<td class="outcome">
    <${Badge} of=${row.outcome}>${row.outcome === "skipped" ? "unchecked" : row.outcome}<//>
    <${Catastrophic} run=${row} />
    ${retry && html` <span class="badge error" title=${retry === "flaky" ? "It passed only on a retry" : "It was played again"}>${retry}</span>`}
    ${causes && html` <small class="soft" title=${causes}>${causes}</small>`}
  </td>`;
}

/**
 * A row is shown by the definition that it was scored on.
 * @param {Results} results
 * @param {Criterion} criterion
 * @param {Scored} scored
 * @returns {Column}
 */
function criterionColumn({ schemas, rows }, { name, type, ask }, { mean, definitions }) {
  const shown = rows.map((row) => row.scores[name]).filter((score) => typeof score === "number");
  const figure = mean !== undefined && (type === "boolean" ? `${percent(mean)} true` : `mean ${number(mean)}`);
  /** @param {Row} row */
  const cell = (row) => {
    const own = schemas[row.schema_version].find((each) => each.name === name && each.type === type);
    const score = row.scores[name];
    if (!own) return html`<td><span class="unseen">not asked</span></td>`;
    if (score === undefined) return html`<td class="soft ${type}-score" title="Not scored">–</td>`;
    const fails = row.checks[name] === "fail";
    const verdict = fails && html` <small class="fail">fails</small>`;
    if (typeof score === "boolean") {
      return html`<td class="boolean-score">
        <b class=${row.checks[name] ?? "soft"} role="img" aria-label=${plain(score)}>${score ? "✓" : "✕"}</b>${verdict}
      </td>`;
    }
    if (typeof score !== "number")
      return html`<td class="string-score ${plain(score).length > 24 ? "long" : ""}">${plain(score)}${verdict}</td>`;
    const { min = Math.min(...shown), max = Math.max(...shown) } = own;
    const heat = max > min ? (score - min) / (max - min) : 0.5;
    return html`<td class="number-score"><span class="heat" style=${{ "--heat": `${heat}` }}>${number(score)}</span>${verdict}</td>`;
  };
  return {
    key: `score.${name}`,
    title: name,
    hint: ask,
    total: html`${figure} ${definitions && html`<small class="error">${definitions} definitions</small>`}`,
    cell,
  };
}
