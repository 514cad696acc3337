import { Input, Refusal } from "../ui/form.js";
import { count } from "../ui/format.js";
import { html, useContext, useState } from "../ui/html.js";
import { Card } from "../ui/layout.js";
import { ThreadPicker } from "./threads.js";
import { list, withItem, withValue } from "./values.js";

const SHOWN = ["name", "says", "goal"];
const AT_FIRST = 50;

/** @param {SetPart} part */
export function CasesPart({ draft, change }) {
  const cases = list(draft.suite.cases);
  /** @type {(index: number, ...replacement: unknown[]) => void} */
  const replace = (index, ...replacement) => change("suite.cases", withItem(cases, index, ...replacement));
  const sandboxed = Boolean(draft.suite.sandbox);
  // Every keystroke draws the form again, which thousands of cases would make slow.
  const [folded, setFolded] = useState(Math.max(0, cases.length - AT_FIRST));
  const refused = Number(useContext(Refusal)?.field?.match(/^cases\[(\d+)]/)?.[1]);
  if (refused < folded) setFolded(refused);
  /** @param {number} index */
  const shows = (index) => index >= folded && index !== picks;
  const found = cases.findIndex((entry) => entry.threads?.ids);
  const picks = found < 0 ? cases.length : found;
  /** @param {string[]} ids */
  const pick = (ids) => (ids.length ? replace(picks, withValue(cases[picks], "threads.ids", ids)) : replace(picks));
  return html`
    ${
      !sandboxed &&
      html`<${Card} title="Threads">
      <p class="soft">Real conversations with customers. Each one that you pick is replayed against the agent, as a case.</p>
      <${ThreadPicker} picked=${list(cases[picks]?.threads.ids).map(String)} onChange=${pick} field=${cases.length ? `cases[${picks}].threads` : "cases"} />
    <//>`
    }
    <${Card} title="Cases" actions=${html`<button type="button" onClick=${() => replace(cases.length, sandboxed ? {} : { says: [""] })}>Add a case</button>`}>
      <p class="soft">${sandboxed ? "Goals for the agent, each in a sandbox of its own." : "Conversations that you write yourself."}</p>
      ${folded > 0 && html`<div class="row"><button type="button" onClick=${() => setFolded(0)}>Show the ${count(folded, "earlier case")}</button></div>`}
      ${cases.map(
        (entry, index) =>
          shows(index) &&
          html`<fieldset class="entry stack tight" aria-label="Case ${index + 1}">
        ${
          entry.threads || entry.file
            ? html`<p>${sourceOf(entry)}</p>`
            : html`<${TypedCase} entry=${entry} sandboxed=${sandboxed} field="cases[${index}]" onChange=${(/** @type {unknown} */ edited) => replace(index, edited)} />`
        }
        <button type="button" class="quiet remove" aria-label="Remove case ${index + 1}" onClick=${() => replace(index)}>Remove</button>
      </fieldset>`,
      )}
    <//>
  `;
}

/** @param {any} entry */
function sourceOf({ file, threads }) {
  if (file) return `A case for each row of ${file}.`;
  if (typeof threads === "string") return `A case for each thread in ${threads}.`;
  if (threads.ids) return `A case for each of ${count(list(threads.ids).length, "further thread")}.`;
  return `A case for each ${threads.latest ? `of the latest ${threads.latest} threads` : "stored thread"}${threads.tag ? ` with the tag ${threads.tag}` : ""}.`;
}

/** @param {{entry: any, sandboxed: boolean, field: string, onChange: (entry: unknown) => void}} props */
function TypedCase({ entry, sandboxed, field, onChange }) {
  const says = list(entry.says);
  const unseen = Object.keys(entry).filter((key) => !SHOWN.includes(key));
  /** @param {string} key */
  const setter = (key) => (/** @type {unknown} */ value) => onChange(withValue(entry, key, value));
  const setLines = setter("says");
  return html`
    <div class="columns">
      <${Input} label="Name of the case" field="${field}.name" value=${entry.name} onChange=${setter("name")} />
      <${Input} label=${sandboxed ? "Goal" : "Customer's goal"} field="${field}.goal" value=${entry.goal} onChange=${setter("goal")} rows=${sandboxed ? 3 : 1}
        hint=${sandboxed ? "What the agent is told to do." : "Optional. The customer's model pursues it after the lines."} />
    </div>
    ${says.map(
      (line, index) => html`<div class="line">
      <${Input} label="Customer's line ${index + 1}" field="${field}.says[${index}]" rows="1" value=${line}
        onChange=${(/** @type {string} */ typed) => setLines(withItem(says, index, typed))} />
      <button type="button" class="quiet" aria-label="Remove line ${index + 1}" onClick=${() => setLines(withItem(says, index))}>✕</button>
    </div>`,
    )}
    <div class="row">
      ${!sandboxed && html`<button type="button" onClick=${() => setLines([...says, ""])}>Add a line</button>`}
      ${unseen.length > 0 && html`<span class="soft">It keeps its own ${unseen.join(", ")}.</span>`}
    </div>
  `;
}
