import { api } from "../ui/api.js";
import { LiveBatch } from "../ui/batch.js";
import { Notice } from "../ui/feedback.js";
import { Action, Form, Input } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { Dialog } from "../ui/layout.js";
import { at, go, href } from "../ui/router.js";
import { useMay } from "../ui/session.js";

/** @param {{run: StoredRun}} props */
export function RunActions({ run }) {
  const [Open, setOpen] = useState(/** @type {Function | undefined} */ (undefined));
  const remove = () => api("DELETE", `runs/${run.id}`).then(() => go(href("/results", { suite: run.suite })));
  return (
    useMay("editor") &&
    html`
      <button onClick=${() => setOpen(() => JudgeAgain)}>Judge again</button>
      ${!run.sandbox && run.messages?.some((message) => message.role === "user") && html`<button onClick=${() => setOpen(() => MakeCase)}>Make it a case</button>`}
      <${Removal} remove=${remove} />
      ${Open && html`<${Open} run=${run} onClose=${() => setOpen(undefined)} />`}
    `
  );
}

/** @param {{remove: () => Promise<void>}} props */
const Removal = ({ remove }) =>
  useMay("admin") &&
  html`<${Action} class="danger" confirm="Delete this run, its verdicts and its labels for good?" onClick=${remove}>
    Delete<//>`;

/** @param {{run: StoredRun, onClose: () => void}} props */
function JudgeAgain({ run, onClose }) {
  const [model, setModel] = useState("");
  const [batch, setBatch] = useState("");
  const start = async () => {
    const request = { suite: run.suite, runs: [run.id], fresh: true, judge_model: model || undefined };
    const started = await api("POST", "backtests", { ...request, like: run.batch }).catch((error) => {
      // What evaluate judged is of no batch, and only its criteria are known.
      if (error.status !== 404 || !run.judging) throw error;
      return api("POST", "backtests", { ...request, criteria: run.schema, judge_model: model || run.judging.model });
    });
    setBatch(started.id);
  };
  return html`<${Dialog} title="Judge this run again" onClose=${onClose}>
    <p class="soft">
      The agent is not called. The run gets a further verdict on the same checks, and its first one stays.
    </p>
    ${
      batch
        ? html`<${LiveBatch} id=${batch} onDone=${() => go(href(`/runs/${run.id}`, { batch }))} />`
        : html`<${Form} submit="Judge" onSubmit=${start}>
          <${Input}
            label="Judge model"
            field="judge_model"
            value=${model}
            onChange=${setModel}
            placeholder=${run.judging?.model}
            hint="Leave it empty for the same judge."
          />
        <//>`
    }
  <//>`;
}

/** @param {{run: StoredRun, onClose: () => void}} props */
function MakeCase({ run, onClose }) {
  const [set, setSet] = useState(run.suite);
  const [name, setName] = useState("");
  const [made, setMade] = useState(/** @type {{name: string, notes: string[]} | undefined} */ (undefined));
  const add = async () => setMade(await api("POST", at`suites/${set}/cases`, { run, name: name || undefined }));
  return html`<${Dialog} title="Make it a regression case" onClose=${onClose}>
    ${
      made
        ? html`<${Notice} tone="pass">Added “${made.name}” to <a href=${href(at`/sets/${set}`)}>${set}</a>.<//>
          ${made.notes.map((note) => html`<p class="soft">${note}</p>`)}`
        : html`<p class="soft">The set gets a case that says the same lines, from the same state.</p>
          <${Form} submit="Add the case" onSubmit=${add}>
            <${Input} label="Set" value=${set} onChange=${setSet} />
            <${Input} label="Name of the case" field="name" value=${name} onChange=${setName} hint="Optional." />
          <//>`
    }
  <//>`;
}
