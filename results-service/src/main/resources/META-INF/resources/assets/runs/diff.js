import { count, number } from "../ui/format.js";
import { html, useMemo, useState } from "../ui/html.js";
import { Card, Fold } from "../ui/layout.js";
import { highlighted, quotesOf } from "./quotes.js";

/**
 * @typedef {{text: string, before?: number, after?: number}} DiffLine one with neither number heads a hunk, or is git's remark
 * @typedef {import("./quotes.js").Quote} Quote
 */

/** Only so many lines are drawn unasked, so that a large change opens at once. */
const LINES_AT_FIRST = 400;
const LINES_AT_A_TIME = 1000;
const LONGEST_LINE = 2000;

/** @param {{run: StoredRun, files?: ChangedFile[]}} props */
export function WorkspaceDiff({ run, files }) {
  if (!files?.length) {
    return html`<${Card} title="Diff"><p class="soft">${files ? "No file was changed." : "The diff could not be taken."}</p><//>`;
  }
  const quotes = quotesOf(run);
  const open = firstThatFit(files);
  const total = (/** @type {"added" | "removed"} */ side) => files.reduce((sum, file) => sum + file[side], 0);
  const size = html`<span class="soft">${count(files.length, "file")}</span><${Size} added=${total("added")} removed=${total("removed")} />`;
  return html`<${Card} title="Diff" actions=${size}>
    <div class="files">
      ${files.map(
        (file) => html`<${Fold} open=${open.has(file)} summary=${html`<${FileName} file=${file} />`}>
          ${() => (file.patch ? html`<${Patch} patch=${file.patch} quotes=${quotes} />` : html`<p class="soft bare">${file.patch === undefined ? "A binary file." : "No line changed."}</p>`)}
        <//>`,
      )}
    </div>
  <//>`;
}

/** @param {ChangedFile[]} files */
function firstThatFit(files) {
  const fitting = new Set();
  let room = LINES_AT_FIRST;
  for (const file of files) {
    // A hunk's heading and context take lines too.
    const lines = file.added + file.removed + 7;
    if (file.patch && file.status !== "deleted" && lines <= room) {
      fitting.add(file);
      room -= lines;
    }
  }
  return fitting;
}

/** @param {{file: ChangedFile}} props */
const FileName = ({ file }) =>
  html`<code>${file.path}</code> ${file.status !== "modified" && html`<span class="badge">${file.status}</span>`}${" "}
    ${file.patch === undefined ? html`<span class="size soft">binary</span>` : html`<${Size} ...${file} />`}`;

/** @param {{added: number, removed: number}} props */
const Size = ({ added, removed }) =>
  html`<span class="size"><span class="pass">+${number(added)}</span> <span class="fail">−${number(removed)}</span></span>`;

/** @param {{patch: string, quotes: Quote[]}} props */
function Patch({ patch, quotes }) {
  const lines = useMemo(() => numbered(patch), [patch]);
  const [shown, setShown] = useState(LINES_AT_A_TIME);
  return html`<div class="patch">
    ${lines.slice(0, shown).map((line) => row(line, quotes))}
    ${
      shown < lines.length &&
      html`<button class="quiet" onClick=${() => setShown(shown + LINES_AT_A_TIME)}>Show more of the other ${count(lines.length - shown, "line")}</button>`
    }
  </div>`;
}

/**
 * @param {DiffLine} line
 * @param {Quote[]} quotes
 */
function row({ text, before, after }, quotes) {
  const Kind = text[0] === "+" ? "ins" : text[0] === "-" ? "del" : "span";
  const rest = text.length - LONGEST_LINE;
  return html`<${Kind} class=${before === undefined && after === undefined ? "hunk" : undefined}>
    <i aria-hidden="true">${before}</i><i aria-hidden="true">${after}</i>
    <span>${highlighted(text.slice(0, LONGEST_LINE), quotes)}${rest > 0 && ` … and ${count(rest, "more character")}`}</span>
  <//>`;
}

/**
 * @param {string} patch hunks in unified form
 * @returns {DiffLine[]}
 */
function numbered(patch) {
  let [before, after] = [1, 1];
  return patch
    .replace(/\n$/, "")
    .split("\n")
    .map((text) => {
      const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
      if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
      if (text[0] === "+") return { text, after: after++ };
      if (text[0] === "-") return { text, before: before++ };
      return text[0] === " " ? { text, before: before++, after: after++ } : { text };
    });
}
