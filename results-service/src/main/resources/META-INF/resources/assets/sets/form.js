import { ApiError, api, useApi } from "../ui/api.js";
import { Await } from "../ui/feedback.js";
import { Form, Input } from "../ui/form.js";
import { html } from "../ui/html.js";
import { Card } from "../ui/layout.js";
import { at, href } from "../ui/router.js";
import { setPage } from "./address.js";
import { AgentPart } from "./agent.js";
import { CasesPart } from "./cases.js";
import { CustomerPart } from "./customer.js";
import { Joined, inPlainWords, useEditing } from "./editing.js";
import { ModelPicker, providers } from "./model.js";
import { Frequency } from "./schedule.js";
import { bound, list, withValue } from "./values.js";
import { Changes } from "./versions.js";

const SHOWN_PARTS = ["name", "agent", "customer", "judge", "cases", "criteria", "trials", "schedule"];
const SHOWN_FIELDS =
  /^(name|trials|schedule\.|\w+\.model$|agent\.(prompt|documents|http\.(connection|path|body|reply|calls))|customer\.personas\[\d+]\.|cases\[\d+]\.(name|goal|says))/;

/** @param {{source?: SetSource}} props none for a new set */
export function SetForm({ source }) {
  const connections = useApi("connections?limit=1000");
  const criteria = useApi("criteria?limit=1000");
  return html`<${Await} of=${connections}>${(/** @type {Listing<ConnectionChoice>} */ { items }) =>
    html`<${Await} of=${criteria}>${(/** @type {Listing<CriteriaSet>} */ sets) =>
      html`<${Editor} source=${source} connections=${items} criteria=${sets.items.map(({ name }) => name)} />`}<//>`}<//>`;
}

/** @param {{source?: SetSource, connections: ConnectionChoice[], criteria: string[]}} props */
function Editor({ source, connections, criteria }) {
  const { base, draft, setDraft, clashes, save } = useEditing({
    stored: source,
    current: at`suites/${source?.name ?? ""}/source`,
    draftOf: (stored) =>
      /** @type {SetDraft} */ ({
        suite: stored?.suite ?? newSuite(connections, criteria),
        prompt: stored?.prompt,
        uploads: {},
      }),
  });
  /** @type {SetPart} */
  const part = { draft, connections, change: (path, value) => setDraft((old) => withValue(old, path, value)) };
  const name = source?.name ?? draft.suite.name?.trim() ?? "";
  const unseen = Object.keys(draft.suite).filter((key) => !SHOWN_PARTS.includes(key));
  /** @param {string} [version] */
  const send = async (version) => {
    refuseGaps(draft.suite);
    await api("PUT", at`suites/${name}`, { base: version, suite: draft.suite, files: changedFiles(draft, base) }).catch(
      inPlainWords(SHOWN_FIELDS),
    );
  };
  const trials = bound(part, "trials");
  return html`<div class="narrow">
    <${Form} submit=${source ? "Save" : "Create the set"} onSubmit=${() => save(name, send, setPage(name))}
      actions=${html`<a class="button" href=${source ? setPage(name) : href("/sets")}>Cancel</a>`}>
      <div class="stack" key=${base?.version}>
        ${!source && html`<${Input} label="Name" ...${bound(part, "name")} hint="Its results are filed under it, so it cannot be changed later." />`}
        <${AgentPart} ...${part} />
        <${CasesPart} ...${part} />
        ${!draft.suite.sandbox && html`<${CustomerPart} ...${part} />`}
        <${Judging} part=${part} sets=${criteria} own=${typeof base?.suite.criteria === "object" ? base.suite.criteria : undefined} />
        <${Card} title="How often"><div class="columns">
          <${Frequency} ...${part} />
          <${Input} label="Trials" type="number" min="1" placeholder="1" ...${trials} hint="How many times each case is played in a batch."
            onChange=${(/** @type {string} */ typed) => trials.onChange(typed && Number(typed))} />
        </div><//>
      </div>
      ${unseen.length > 0 && html`<p class="soft">The set keeps its ${unseen.join(", ")}. Change those in the YAML.</p>`}
      <${Joined} clashes=${clashes}>${source && base && html`<${Changes} version=${base.version} since=${source.version} />`}<//>
    <//>
  </div>`;
}

/** @param {{part: SetPart, sets: string[], own?: Json}} props `own` are the criteria that the suite's file lists itself */
function Judging({ part, sets, own }) {
  const { value, onChange } = bound(part, "criteria");
  const named = typeof value === "string" ? value : "";
  const voters = part.draft.suite.judge?.models;
  return html`<${Card} title="Judging">
    <${Input} label="Criteria" field="criteria" value=${named} onChange=${(/** @type {string} */ chosen) => onChange(chosen || own)}
      options=${[
        [
          "",
          own
            ? `Its own: ${list(own)
                .map(({ name }) => name)
                .join(", ")}`
            : "None",
        ],
        ...sets,
      ]}
      hint=${html`The questions that the judge answers about each run. <a href=${href("/criteria")}>Write criteria</a>`} />
    ${
      voters
        ? html`<p class="soft">These judges vote: ${list(voters).join(", ")}. Change them in the YAML.</p>`
        : html`<${ModelPicker} role="Judge" none="The platform's default" connections=${part.connections} ...${bound(part, "judge.model")} />`
    }
  <//>`;
}

/**
 * @param {ConnectionChoice[]} connections
 * @param {string[]} criteria
 */
function newSuite(connections, criteria) {
  const [provider] = providers(connections);
  const model = provider && `${provider}/`;
  return { name: "", agent: { model }, judge: { model }, criteria: criteria[0], schedule: { every: "24h" } };
}

/**
 * The API refuses these too, but in the words of a file.
 * @param {any} suite
 */
function refuseGaps(suite) {
  const cases = list(suite.cases);
  if (cases.length === 0)
    throw new ApiError(400, { field: "cases", cause: "Pick at least one thread, or add a case below." });
  if (
    !suite.criteria &&
    !suite.rules &&
    !suite.sandbox?.verify &&
    !cases.some((entry) => entry.rules || entry.verify)
  ) {
    throw new ApiError(400, { field: "criteria", cause: "Choose criteria, or no run could ever fail." });
  }
}

/**
 * @param {SetDraft} draft
 * @param {SetSource} [base]
 */
function changedFiles({ suite: { agent }, prompt = "", uploads }, base) {
  const files = Object.entries(uploads).filter(([path]) => list(agent?.documents).includes(path));
  if (agent?.prompt?.file && prompt !== base?.prompt) {
    files.push([
      agent.prompt.file,
      btoa(Array.from(new TextEncoder().encode(prompt), (byte) => String.fromCharCode(byte)).join("")),
    ]);
  }
  return Object.fromEntries(files);
}
