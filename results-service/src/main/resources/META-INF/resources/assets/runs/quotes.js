import { html } from "../ui/html.js";

/** @typedef {{check: string, quote: string}} Quote */

/**
 * @param {StoredRun} run
 * @returns {Quote[]}
 */
export const quotesOf = (run) =>
  [
    ...(run.deductions ?? []),
    ...Object.entries(run.judging?.scores ?? {}).map(([check, { quote }]) => ({ check, quote })),
  ].flatMap(({ check, quote }) => (quote?.trim() ? [{ check, quote }] : []));

/**
 * Marks what the judge quoted, whatever its spacing and letter case.
 * @param {string} text
 * @param {Quote[]} quotes
 */
export function highlighted(text, quotes) {
  if (quotes.length === 0) return text;
  const longestFirst = quotes.toSorted((one, other) => other.quote.length - one.quote.length);
  const patterns = longestFirst.map(({ quote }) =>
    quote
      .trim()
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
      .replace(/\s+/g, "\\s+"),
  );
  const parts = [];
  let from = 0;
  for (const found of text.matchAll(new RegExp(`(${patterns.join(")|(")})`, "gi"))) {
    const { check } = longestFirst[found.slice(1).findIndex(Boolean)];
    parts.push(text.slice(from, found.index), html`<mark title="Quoted for ${check}">${found[0]}</mark>`);
    from = found.index + found[0].length;
  }
  return [...parts, text.slice(from)];
}
