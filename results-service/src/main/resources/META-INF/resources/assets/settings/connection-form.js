import { ApiError, api } from "../ui/api.js";
import { Form, Input } from "../ui/form.js";
import { html, useState } from "../ui/html.js";
import { Dialog } from "../ui/layout.js";
import { numeric, useDraft } from "./list.js";

/**
 * @typedef {object} Connection
 * @property {string} name
 * @property {string} kind
 * @property {string} url
 * @property {boolean} has_secret
 * @property {number} concurrency
 * @property {number} [requests_per_minute]
 * @property {number} [tokens_per_minute]
 * @property {string} api
 * @property {boolean} stream
 * @property {number} [context]
 * @property {string} [secret_header]
 * @property {boolean} stored
 */

const PRESETS = [
  { title: "OpenAI", name: "openai", kind: "openai", url: "https://api.openai.com/v1" },
  { title: "Anthropic", name: "anthropic", kind: "anthropic", url: "https://api.anthropic.com" },
  {
    title: "Google Gemini",
    name: "gemini",
    kind: "openai",
    url: "https://generativelanguage.googleapis.com/v1beta/openai",
  },
  { title: "OpenRouter", name: "openrouter", kind: "openai", url: "https://openrouter.ai/api/v1" },
  { title: "Azure OpenAI", name: "azure", kind: "azure", example: "https://RESOURCE.openai.azure.com" },
  { title: "Ollama", name: "ollama", kind: "ollama", url: "http://127.0.0.1:11434", concurrency: 4 },
  { title: "Another OpenAI-compatible server", kind: "openai", example: "https://models.example.com/v1" },
  { title: "Your deployed agent (HTTP)", kind: "http", example: "https://bot.example.com" },
  { title: "Test doubles (MCP)", kind: "mcp", example: "https://doubles.example.com/mcp" },
];
const APIS = [
  ["auto", "What the model needs"],
  ["chat", "Chat Completions"],
  ["responses", "Responses"],
];

/**
 * @param {(typeof PRESETS)[number]} preset
 * @returns {Record<string, any>}
 */
const draftOf = ({ name = "", kind, url = "", concurrency = 64 }) => ({
  name,
  kind,
  url,
  concurrency,
  requests_per_minute: "",
  tokens_per_minute: "",
  secret: "",
  api: "auto",
  stream: false,
  context: "",
  secret_header: "",
});

/** @param {{replaced?: Connection, taken: string[], onSaved: (saved: Connection) => void, onClose: () => void}} props */
export function ConnectionForm({ replaced, taken, onSaved, onClose }) {
  const [preset, setPreset] = useState(PRESETS[0]);
  const { draft, change, bind } = useDraft(/** @type {Record<string, any>} */ ({ ...draftOf(preset), ...replaced }));
  const { kind } = draft;
  /** @param {string} title */
  const pick = (title) => {
    const picked = PRESETS.find((each) => each.title === title) ?? preset;
    setPreset(picked);
    change(draftOf(picked));
  };
  const save = async () => {
    if (!replaced && taken.includes(draft.name)) {
      throw new ApiError(409, {
        field: "name",
        cause: "There is a connection of this name. Replace it, or pick another name.",
      });
    }
    if (replaced?.has_secret && !draft.secret && !confirm("Save it without a key? The stored key will be removed."))
      return;
    onSaved(
      await api("POST", "connections", {
        name: draft.name,
        kind,
        url: draft.url,
        secret: draft.secret || undefined,
        concurrency: numeric(draft.concurrency),
        requests_per_minute: numeric(draft.requests_per_minute),
        tokens_per_minute: numeric(draft.tokens_per_minute),
        api: draft.api,
        stream: draft.stream,
        context: numeric(draft.context),
        secret_header: draft.secret_header || undefined,
      }),
    );
  };
  return html`
    <${Dialog} title=${replaced ? `Replace ${replaced.name}` : "Add a connection"} onClose=${onClose}>
      <${Form} submit="Save and test" onSubmit=${save}>
        ${
          !replaced &&
          html`<div class="columns">
            <${Input} label="Provider" options=${PRESETS.map((each) => each.title)} value=${preset.title} onChange=${pick} />
            <${Input} label="Name" hint="What sets call it." ...${bind("name")} />
          </div>`
        }
        <${Input} label="Address" placeholder=${preset.example} ...${bind("url")} />
        <${Input}
          label="API key"
          type="password"
          autocomplete="new-password"
          hint=${replaced?.has_secret ? "Paste it again: a stored key is never shown, nor carried over." : "From the provider's console. It is stored encrypted, and never shown again. Leave it empty if none is needed."}
          ...${bind("secret")}
        />
        <details>
          <summary>More options</summary>
          <div class="columns">
            <${Input} label="Calls at once" inputmode="numeric" ...${bind("concurrency")} />
            <${Input} label="Requests a minute" placeholder="No limit" inputmode="numeric" ...${bind("requests_per_minute")} />
            ${!["http", "mcp"].includes(kind) && html`<${Input} label="Tokens a minute" placeholder="No limit" inputmode="numeric" ...${bind("tokens_per_minute")} />`}
            ${["openai", "azure"].includes(kind) && html`<${Input} label="API" options=${APIS} ...${bind("api")} />`}
            ${kind === "ollama" && html`<${Input} label="Context, in tokens" inputmode="numeric" ...${bind("context")} />`}
            ${["http", "mcp"].includes(kind) && html`<${Input} label="Header for the key" placeholder="Authorization: Bearer" ...${bind("secret_header")} />`}
            ${["openai", "azure", "anthropic"].includes(kind) && html`<${Input} label="Ask for streamed replies" type="checkbox" ...${bind("stream")} />`}
          </div>
        </details>
      <//>
    <//>
  `;
}
