import { dollars, duration, number } from "../ui/format.js";
import { html } from "../ui/html.js";
import { JOURNEY_FIGURES } from "../ui/journey.js";
import { Card, Table } from "../ui/layout.js";

/** @typedef {{tokens?: number, cost?: number, cost_per_pass?: number, duration_ms?: number, journey?: JourneySummary}} Spent */

/** @type {[string, (side: Spent) => string | false | undefined][]} */
const FIGURES = [
  ["Tokens a run", ({ tokens }) => tokens !== undefined && number(tokens)],
  ["Cost a run", ({ cost }) => cost !== undefined && dollars(cost)],
  ["Cost per passed run", ({ cost_per_pass }) => cost_per_pass !== undefined && dollars(cost_per_pass)],
  ["Time a run", ({ duration_ms }) => duration_ms !== undefined && duration(Math.round(duration_ms))],
];

/** @param {Pair<Spent>} props */
export function Effort({ a, b }) {
  const rows = [
    ...FIGURES.map(([name, figure]) => [name, figure(a), figure(b)]),
    ...Object.entries(JOURNEY_FIGURES).map(([name, figure]) => [
      name,
      ...[a, b].map(({ journey }) => journey && figure(journey)),
    ]),
  ].filter(([, ofA, ofB]) => ofA || ofB);
  return (
    rows.length > 0 &&
    html`<${Card} title="What it took" actions=${html`<span class="soft">Without the judge and the customer</span>`}>
      <${Table} label="What it took" columns=${["Figure", "#A", "#B"]}>
        ${rows.map(
          ([name, ...sides]) => html`<tr>
            <th scope="row">${name}</th>
            ${sides.map((value) => html`<td class="number">${value || "–"}</td>`)}
          </tr>`,
        )}
      <//>
    <//>`
  );
}
