import { Notice } from "../ui/feedback.js";
import { count, duration, number, pretty } from "../ui/format.js";
import { html, useState } from "../ui/html.js";
import { Card, Figures, Fold } from "../ui/layout.js";
import { Log } from "../ui/log.js";

const PHASES = { agent: "By the agent", verification: "In the verification" };
const REQUESTS_AT_A_TIME = 200;

/** @param {{run: StoredRun, journey: Journey}} props */
export function JourneyFigures({ run, journey }) {
  const figures = [
    { name: run.outcome === "pass" ? "Time to resolution" : "Time at work", value: duration(journey.time_ms) },
    { name: "Agent's tokens", value: number(journey.tokens), note: `at most ${number(journey.burn_rate)} a minute` },
    { name: "Calls", value: number(journey.calls), note: `${number(journey.failed_calls)} failed` },
    {
      name: "Searches",
      value: number(journey.searches),
      note: `against ${count(journey.blind_guesses, "blind guess", "blind guesses")}`,
    },
    {
      name: "Reads",
      value: number(journey.reads),
      note: `${number(journey.repeated_reads)} repeated, ${number(journey.oversized_reads)} oversized`,
    },
  ];
  return html`
    ${
      journey.catastrophic &&
      html`<${Notice} tone="fail"><b>Catastrophic</b>: ${run.end_detail ?? "the circuit breaker stopped the run"}<//>`
    }
    <${Figures} of=${figures} />
  `;
}

/** @param {SandboxRecord} props */
export const SandboxFacts = ({ commit, ready_ms, hidden_files, ignored }) =>
  html`<${Card} title="Sandbox">
    <dl class="facts">
      <dt>Commit</dt>
      <dd>${commit ? html`<code>${commit}</code>` : "It could not be cloned."}</dd>
      <dt>Hidden</dt>
      <dd>${count(hidden_files, "file")} that the agent could not see</dd>
      ${ready_ms > 0 && html`<dt>Ready in</dt><dd>${duration(ready_ms)}</dd>`}
    </dl>
    ${
      ignored.length > 0 &&
      html`<${Fold} open=${ignored.length <= 5} summary="${count(ignored.length, "change")} that git ignores, so not in the diff">
        ${() => html`<${Log}>${ignored.join("\n")}<//>`}<//>`
    }
  <//>`;

/** @param {{requests: ApiCall[]}} props */
export const Requests = ({ requests }) =>
  requests.length > 0 &&
  html`<${Card} title="API requests">
    ${Object.entries(PHASES).map(([phase, title]) => {
      const own = requests.filter((request) => request.during === phase);
      return own.length === 0
        ? html`<p class="soft">${title}: none</p>`
        : html`<${Fold} open=${own.length <= 10} summary="${title}: ${count(own.length, "request")}">${() => html`<${RequestList} of=${own} />`}<//>`;
    })}
  <//>`;

/** @param {{of: ApiCall[]}} props */
function RequestList({ of }) {
  const [shown, setShown] = useState(REQUESTS_AT_A_TIME);
  return html`<div class="files">
    ${of.slice(0, shown).map(
      ({ method, path, operation, status, query, body, response = "It was too large to keep." }) =>
        html`<${Fold} summary=${html`<code><b>${method}</b> ${path}</code> ${operation} <span class="size ${status >= 400 ? "fail" : ""}">${status}</span>`}>
          ${() => html`<${Log}>${pretty({ query, body, response })}<//>`}<//>`,
    )}
    ${shown < of.length && html`<button class="quiet" onClick=${() => setShown(shown + REQUESTS_AT_A_TIME)}>Show more of the other ${count(of.length - shown, "request")}</button>`}
  </div>`;
}
