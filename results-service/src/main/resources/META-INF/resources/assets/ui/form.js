import { useAction } from "./api.js";
import { Problem } from "./feedback.js";
import { createContext, html, useContext, useEffect, useId, useRef, useState } from "./html.js";

/** @typedef {import("./api.js").ApiError} ApiError */

export const Refusal = createContext(/** @type {ApiError | undefined} */ (undefined));

/**
 * Keeps what was typed when it is refused, and shows the refusal at the `Input` that it names, or else above the button.
 * @param {{submit: string, onSubmit: () => Promise<unknown>, actions?: Children, children: Children}} props
 */
export function Form({ submit, onSubmit, actions, children }) {
  const action = useAction(onSubmit);
  const form = useRef(/** @type {HTMLFormElement | null} */ (null));
  const [unplaced, setUnplaced] = useState(/** @type {ApiError | undefined} */ (undefined));
  useEffect(() => {
    const marked = form.current?.querySelector("[aria-invalid=true]");
    if (marked instanceof HTMLElement) marked.focus();
    setUnplaced(marked ? undefined : action.error);
  }, [action.error]);
  /** @param {Event} event */
  const send = (event) => {
    event.preventDefault();
    event.stopPropagation();
    action.run();
  };
  return html`
    <form ref=${form} class="stack" onSubmit=${send} novalidate>
      <${Refusal.Provider} value=${action.error}>${children}<//>
      <${Problem} of=${unplaced} />
      <div class="row">
        <button class="primary" aria-disabled=${action.busy}>${submit}</button>
        ${actions}
      </div>
    </form>
  `;
}

/**
 * A labelled control: a select with `options`, a text area with `rows`, and otherwise an input. Other properties go to it.
 * @param {object} props
 * @param {string} props.label
 * @param {string} [props.field] its name in the request, by which a refusal finds it
 * @param {Children} [props.hint]
 * @param {any} props.value true or false for the type checkbox
 * @param {(value: any) => void} props.onChange
 * @param {(string | [string, string])[]} [props.options] each a value, or a value and its name
 * @param {string} [props.type]
 * @param {number} [props.rows]
 */
export function Input({ label, field, hint, value, onChange, options, ...rest }) {
  const id = useId();
  const refusal = useContext(Refusal);
  const wrong =
    field && refusal?.field && `${refusal.field}.`.replaceAll("[", ".").startsWith(`${field}.`.replaceAll("[", "."));
  const tick = rest.type === "checkbox";
  const shared = {
    ...rest,
    id,
    "aria-invalid": wrong ? "true" : undefined,
    "aria-describedby": wrong || hint ? `${id}-note` : undefined,
    ...(tick ? { checked: value } : { value: value ?? "" }),
    /** @param {{currentTarget: HTMLInputElement}} event */
    onInput: ({ currentTarget }) => onChange(tick ? currentTarget.checked : currentTarget.value),
  };
  const control = options
    ? html`<select ...${shared}>
        ${options
          .map((option) => (typeof option === "string" ? [option, option] : option))
          .map(([each, name]) => html`<option value=${each}>${name}</option>`)}
      </select>`
    : html`<${rest.rows ? "textarea" : "input"} ...${shared} />`;
  return html`
    <div class=${tick ? "field tick" : "field"}>
      <label for=${id}>${label}</label>
      ${control}
      ${
        (wrong || hint) &&
        html`<small id="${id}-note" class=${wrong ? "fail" : "soft"} role=${wrong ? "alert" : undefined}>
        ${wrong ? refusal.message : hint}
      </small>`
      }
    </div>
  `;
}

/**
 * A button that calls the API, and shows a refusal beside itself.
 * @param {{onClick: () => Promise<unknown>, confirm?: string, class?: string, children: Children}} props
 */
export function Action({ onClick, confirm: question, children, ...rest }) {
  const action = useAction(onClick);
  const click = () => (!question || confirm(question)) && action.run();
  return html`
    <button type="button" ...${rest} aria-disabled=${action.busy} onClick=${click}>${children}</button>
    ${action.error && html`<span class="fail" role="alert">${action.error.message}</span>`}
  `;
}
