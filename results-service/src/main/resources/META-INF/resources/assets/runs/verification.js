import { count, duration } from "../ui/format.js";
import { html } from "../ui/html.js";
import { Card, Fold } from "../ui/layout.js";
import { Log } from "../ui/log.js";
import { Badge, worstFirst } from "../ui/marks.js";

const FAULTS_AT_FIRST = 10;

/** @param {{checks: Verified[]}} props */
export const Verification = ({ checks }) =>
  html`<${Card} title="Verification">
    ${checks.length === 0 ? html`<p class="soft">None was run.</p>` : html`<ul class="checks">${worstFirst(checks).map((check) => html`<${Check} ...${check} />`)}</ul>`}
  <//>`;

/** @param {Verified} props */
function Check({ name, command, outcome, message, tests, output, duration_ms }) {
  const sorted = worstFirst(tests);
  const faults = sorted.filter((test) => ["fail", "error"].includes(test.outcome)).slice(0, FAULTS_AT_FIRST);
  const others = sorted.slice(faults.length);
  const [why, ...log] = message?.split("\n") ?? [];
  // A check that never started has only its message's log.
  const printed = output.trim() ? output : log.join("\n");
  return html`<li>
    <div class="check"><b>${name}</b><${Badge} of=${outcome} /></div>
    <p class="soft why"><code>${command}</code> · ${duration(duration_ms)}</p>
    ${why && html`<p class="why">${why.replace(/:$/, "")}</p>`}
    <${Tests} of=${faults} />
    ${
      others.length > 0 &&
      html`<${Fold} summary=${count(others.length, faults.length > 0 ? "other test" : "test")}>${() => html`<${Tests} of=${others} />`}<//>`
    }
    ${printed && html`<${Fold} summary="Its output">${() => html`<${Log}>${printed}<//>`}<//>`}
  </li>`;
}

/** @param {{of: Verified["tests"]}} props */
const Tests = ({ of }) =>
  of.map(
    ({ name, outcome, message }) => html`<div class="test">
      <p><${Badge} of=${outcome} /> ${name}</p>
      ${message && html`<${Log}>${message}<//>`}
    </div>`,
  );
