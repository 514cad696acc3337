import { moment, number, percent, relative } from "./format.js";
import { html } from "./html.js";

/** A sign and a word go with each colour. */
const SIGNS = { pass: "✓", fail: "✕", error: "!", skipped: "–" };

/** @param {{of: Outcome, children?: Children}} props */
export const Badge = ({ of, children }) =>
  html`<span class="badge ${of}"><span aria-hidden="true">${SIGNS[of]}</span>${children ?? of}</span>`;

/**
 * @template {{outcome: Outcome}} T
 * @param {T[]} items
 */
export const worstFirst = (items) =>
  ["fail", "error", "pass", "skipped"].flatMap((wanted) => items.filter(({ outcome }) => outcome === wanted));

/** @param {{of?: string, exact?: boolean}} props */
export const Time = ({ of, exact }) =>
  of && html`<time datetime=${of} title=${new Date(of).toString()}>${exact ? moment(of) : relative(of)}</time>`;

/**
 * How many runs passed, failed and erred, as a bar and in words.
 * @param {{of: {passed: number, failed: number, errors: number, runs?: number, unchecked?: number}}} props
 */
export function Counts({ of: { passed, failed, errors, unchecked = 0, runs = passed + failed + errors } }) {
  const parts = Object.entries({ pass: passed, fail: failed, error: errors }).filter(([, amount]) => amount > 0);
  const said = Object.entries({
    passed,
    failed,
    "in error": errors,
    unchecked,
    "to go": runs - passed - failed - errors - unchecked,
  })
    .filter(([, amount]) => amount > 0)
    .map(([word, amount]) => `${number(amount)} ${word}`);
  return html`
    <span class="counts">
      <span class="bar" aria-hidden="true">
        ${parts.map(
          ([outcome, amount]) => html`<span class=${outcome} style=${{ width: `${(100 * amount) / runs}%` }} />`,
        )}
      </span>
      ${said.join(", ") || "no runs"}
    </span>
  `;
}

/** @param {{passed: number, failed: number}} tally */
export const passRate = ({ passed, failed }) => percent(passed / (passed + failed));

/**
 * Two texts' lines, lined up. Long stretches without a change are left out.
 * @param {{of: Aligned[]}} props
 */
export function Diff({ of }) {
  /** @param {number} index */
  const nearChange = (index) => of.slice(Math.max(0, index - 3), index + 4).some((line) => line.in !== "both");
  return html`
    <div class="diff">
      ${of.map((line, index) => {
        if (line.in === "a") return html`<del>− ${line.text}</del>`;
        if (line.in === "b") return html`<ins>+ ${line.text}</ins>`;
        if (nearChange(index)) return html`<span>${"  "}${line.text}</span>`;
        return (index === 0 || nearChange(index - 1)) && html`<span class="soft">⋯</span>`;
      })}
    </div>
  `;
}
