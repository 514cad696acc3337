import { useAction } from "../ui/api.js";
import { Problem } from "../ui/feedback.js";
import { Input } from "../ui/form.js";
import { html, useRef, useState } from "../ui/html.js";
import { Card } from "../ui/layout.js";
import { ModelPicker } from "./model.js";
import { Chips, FilePicker } from "./pickers.js";
import { bound, isMapping, list } from "./values.js";

const MAX_DOCUMENTS = 5;
const NEW_HTTP = { body: { session: "{{session}}", text: "{{message}}" }, reply: "body.answer" };

/** @param {any} agent */
function beyondTheForm(agent) {
  if (agent === "local" || agent.local) return "A function in the program that starts the batch.";
  if (agent.command) return "A command that runs in the sandbox.";
  return agent.team && "A team of agents.";
}

/** @param {SetPart} part */
export function AgentPart(part) {
  const { agent = {} } = part.draft.suite;
  const otherKind = useRef(undefined);
  const switchKind = () => {
    const other = otherKind.current ?? (agent.http ? {} : { http: NEW_HTTP });
    otherKind.current = agent;
    part.change("suite.agent", { ...other, exit_tool: agent.exit_tool });
  };
  const fixed = beyondTheForm(agent);
  return html`<${Card} title="Agent">
    ${
      fixed
        ? html`<p class="soft">${fixed} Change that in the YAML.</p>`
        : html`<${Input} label="What is tested" value=${agent.http ? "http" : "model"} onChange=${switchKind}
            options=${[
              ["model", "A model with a prompt"],
              ["http", "A deployed agent, over HTTP"],
            ]} />
          <${agent.http ? Deployed : Prompted} ...${part} />`
    }
  <//>`;
}

/** @param {SetPart} part */
function Prompted(part) {
  const prompt = bound(part, "agent.prompt");
  const inFile = isMapping(prompt.value) && {
    value: part.draft.prompt,
    onChange: (/** @type {string} */ text) => part.change("prompt", text),
    hint: `Kept in ${prompt.value.file}.`,
  };
  return html`
    <${ModelPicker} role="Agent" connections=${part.connections} ...${bound(part, "agent.model")} />
    <${Input} label="Prompt" rows="6" hint="The instructions that the agent works from." ...${prompt} ...${inFile} />
    <${Documents} ...${part} />
  `;
}

/** @param {SetPart} part */
function Documents({ draft, change }) {
  const documents = list(draft.suite.agent?.documents);
  const add = useAction(async (/** @type {File[]} */ files) => {
    const paths = files.map(
      (file) => documents.find((path) => path.split("/").pop() === file.name) ?? `documents/${file.name}`,
    );
    const all = [...new Set([...documents, ...paths])];
    if (all.length > MAX_DOCUMENTS) throw new Error(`A set has at most ${MAX_DOCUMENTS} documents, so none was added.`);
    const contents = await Promise.all(files.map(inBase64));
    change("uploads", { ...draft.uploads, ...Object.fromEntries(paths.map((path, index) => [path, contents[index]])) });
    change("suite.agent.documents", all);
  });
  return html`
    <${FilePicker} label="Documents" field="agent.documents" multiple accept=".txt,.md,.pdf,text/*" onFiles=${add.run}
      hint="Up to ${MAX_DOCUMENTS} text, Markdown or PDF files, which are added to the prompt. One with the same name is replaced." />
    <${Problem} of=${add.error} />
    <${Chips} label="Attached" of=${documents} onRemove=${(/** @type {string} */ gone) =>
      change(
        "suite.agent.documents",
        documents.filter((path) => path !== gone),
      )} />
  `;
}

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
const inBase64 = (file) =>
  new Promise((resolve, reject) =>
    Object.assign(new FileReader(), {
      onload: (/** @type {any} */ event) => resolve(event.target.result.split(",")[1] ?? ""),
      onerror: () => reject(new Error(`${file.name} cannot be read.`)),
    }).readAsDataURL(file),
  );

/** @param {SetPart} part */
function Deployed(part) {
  const connection = bound(part, "agent.http.connection");
  const names = new Set(
    [...part.connections.filter(({ kind }) => kind === "http").map(({ name }) => name), connection.value].filter(
      Boolean,
    ),
  );
  return html`
    <div class="columns">
      <${Input} label="Agent's connection" ...${connection} options=${[["", "Choose one"], ...names]} hint="One of the kind http, from Settings." />
      <${Input} label="Path" ...${bound(part, "agent.http.path")} hint="Below the connection's address, such as /chat." />
    </div>
    <${JsonInput} label="Request" rows="4" class="code" ...${bound(part, "agent.http.body")}
      hint="The JSON to send. {{message}} is what the customer says, and {{session}} names the conversation." />
    <div class="columns">
      <${Input} label="Where its reply is" ...${bound(part, "agent.http.reply")} hint="Such as body.answer." />
      <${Input} label="Where its tool calls are" ...${bound(part, "agent.http.calls")} hint="Optional. Such as body.tool_calls, or traces." />
    </div>
  `;
}

/** @param {{value: unknown, onChange: (value: unknown) => void}} props */
function JsonInput({ value, onChange, ...rest }) {
  const [text, setText] = useState(typeof value === "string" ? value : JSON.stringify(value, null, 2));
  /** @param {string} typed */
  const type = (typed) => {
    setText(typed);
    try {
      onChange(JSON.parse(typed));
    } catch {
      // Saving refuses it, at this field.
      onChange(typed);
    }
  };
  return html`<${Input} ...${rest} value=${text} onChange=${type} />`;
}
