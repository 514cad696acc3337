import { Notice } from "../ui/feedback.js";
import { count, plain, pretty } from "../ui/format.js";
import { html } from "../ui/html.js";
import { Card, Fold } from "../ui/layout.js";
import { uncoloured } from "../ui/log.js";
import { Badge } from "../ui/marks.js";
import { highlighted, quotesOf } from "./quotes.js";

/**
 * @typedef {{tool: string, args: Json, result?: Json, ok: boolean}} Call
 * @typedef {{speaker: string, text: string} | {step: number, call: Call, speaker?: string} | {exchange: Exchange}} Moment
 * @typedef {import("./quotes.js").Quote} Quote
 */

const LONG = 400;

/** @param {{run: StoredRun, timeline: Moment[]}} props */
export function Conversation({ run, timeline }) {
  const quotes = quotesOf(run);
  // A team's own messages have their diagram.
  const outward = timeline.flatMap((moment) => ("exchange" in moment ? [] : [moment]));
  const goal = run.sandbox && outward.find((moment) => "text" in moment && moment.speaker === "customer");
  const asker = (/** @type {Moment} */ moment) => (moment === goal ? "goal" : goal ? "input" : "customer");
  return html`<${Card} title=${run.sandbox ? "Goal and steps" : "Conversation"}>
    ${
      run.setup?.prompt &&
      html`<details>
      <summary class="soft">The agent's prompt</summary>
      <pre>${run.setup.prompt}</pre>
    </details>`
    }
    ${run.calls_unseen && html`<${Notice} tone="error">The agent's tool calls could not be seen.<//>`}
    ${timeline.length === 0 && html`<p class="soft">Nothing of this conversation is stored.</p>`}
    <ol class="timeline">
      ${outward.map((moment) =>
        "step" in moment
          ? html`<${Step} ...${moment} run=${run} quotes=${quotes} />`
          : html`<li class="line ${moment.speaker}">
              <span class="speaker">${moment.speaker === "customer" ? asker(moment) : moment.speaker}</span>
              <p class="said">
                ${moment.text ? highlighted(moment.text, quotes) : html`<i class="soft">An empty reply</i>`}
              </p>
            </li>`,
      )}
    </ol>
  <//>`;
}

/** @param {{step: number, call: Call, speaker?: string, run: StoredRun, quotes: Quote[]}} props */
function Step({ step, call, speaker, run, quotes }) {
  const pinned = [...run.findings, ...(run.deductions ?? [])].filter((fault) => fault.step === step);
  const result = call.result === undefined ? "no result" : uncoloured(plain(call.result));
  const [args, blocks] = apart(call.args);
  return html`<li id="step-${step}" class="line step">
    <span class="speaker">step ${step}${speaker && html` <b>${speaker}</b>`}</span>
    <div class=${pinned.length > 0 ? "call faulted" : "call"}>
      <div class="check">
        <code><b>${call.tool}</b> ${highlighted(args, quotes)}</code>
        ${!call.ok && html`<${Badge} of="error">call failed<//>`}
      </div>
      ${blocks.map(([name, text]) => html`<${Fold} open=${text.length <= LONG} summary="${name}: ${size(text)}">${() => block(text, quotes)}<//>`)}
      ${
        result.length > LONG
          ? html`<${Fold} summary="A long result: ${size(pretty(call.result))}">${() => block(pretty(call.result), quotes)}<//>`
          : html`<pre>→ ${highlighted(result, quotes)}</pre>`
      }
      ${pinned.map(
        (fault) =>
          html`<p class="pinned ${"outcome" in fault ? fault.outcome : "fail"}">
            <b>${fault.check}</b>: ${fault.message}
          </p>`,
      )}
    </div>
  </li>`;
}

/**
 * Takes out the arguments that have several lines, such as a file's content, since JSON would run those together.
 * @param {Json} args
 * @returns {[string, [string, string][]]}
 */
function apart(args) {
  const entries = args && typeof args === "object" && !Array.isArray(args) ? Object.entries(args) : [];
  const blocks = /** @type {[string, string][]} */ (
    entries.filter(([, value]) => typeof value === "string" && value.includes("\n"))
  );
  const others = entries.filter(([name]) => !blocks.some(([taken]) => taken === name));
  return [blocks.length === 0 ? plain(args) : others.length === 0 ? "" : plain(Object.fromEntries(others)), blocks];
}

/** @param {string} text */
const size = (text) => count(text.trimEnd().split("\n").length, "line");

/**
 * @param {string} text
 * @param {Quote[]} quotes
 */
const block = (text, quotes) => html`<pre class="log" tabindex="0">${highlighted(uncoloured(text), quotes)}</pre>`;
