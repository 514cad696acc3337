import { html, useEffect, useId, useRef, useState } from "./html.js";

/** @param {{title: string, lead?: Children, above?: Children, actions?: Children, children: Children}} props */
export function Page({ title, lead, above, actions, children }) {
  useEffect(() => void (document.title = `${title} · Rehearse`), [title]);
  return html`
    <div class="page-head">
      <div>
        ${above && html`<div class="above">${above}</div>`}
        <h1>${title}</h1>
        ${lead && html`<div class="soft lead">${lead}</div>`}
      </div>
      <div class="row">${actions}</div>
    </div>
    ${children}
  `;
}

/** @param {{title: string, actions?: Children, children: Children}} props */
export const Card = ({ title, actions, children }) => html`
  <section class="card">
    <div class="card-head">
      <h2>${title}</h2>
      <div class="row">${actions}</div>
    </div>
    ${children}
  </section>
`;

/**
 * Scrolls sideways, also by keyboard. A column whose name starts with # holds numbers, and one that starts with _ shows no name.
 * @param {{label: string, columns?: string[], children: Children}} props without `columns`, the children are the head and the body
 */
export const Table = ({ label, columns, children }) => html`
  <div class="table" role="region" aria-label=${label} tabindex="0">
    <table>
      ${
        columns
          ? html`<thead>
              <tr>
                ${columns.map(
                  (name) =>
                    html`<th scope="col" class=${name[0] === "#" ? "number" : ""}>
                      <span class=${name[0] === "_" ? "unseen" : ""}>${name.replace(/^[#_]/, "")}</span>
                    </th>`,
                )}
              </tr>
            </thead>
            <tbody>
              ${children}
            </tbody>`
          : children
      }
    </table>
  </div>
`;

/** @param {{label: string, current: string, tabs: {name: string, href: string}[]}} props */
export const Tabs = ({ label, current, tabs }) => html`
  <nav class="tabs" aria-label=${label}>
    ${tabs.map(
      (tab) => html`<a href=${tab.href} aria-current=${tab.name === current ? "page" : undefined}>${tab.name}</a>`,
    )}
  </nav>
`;

/** @param {{of: {name: string, value: Children, note?: Children}[]}} props */
export const Figures = ({ of }) => html`
  <dl class="figures">
    ${of.map(
      ({ name, value, note }) =>
        html`<div>
          <dt>${name}</dt>
          <dd>${value}</dd>
          ${note && html`<dd class="soft note">${note}</dd>`}
        </div>`,
    )}
  </dl>
`;

/**
 * Open for as long as it is shown.
 * @param {{title: string, onClose: () => void, children: Children}} props
 */
export function Dialog({ title, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const heading = useId();
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => void setTimeout(() => opener instanceof HTMLElement && opener.focus());
  }, []);
  return html`
    <dialog ref=${dialog} aria-labelledby=${heading} onClose=${onClose}>
      <div class="stack">
        <h2 id=${heading}>${title}</h2>
        ${children}
      </div>
      <button type="button" class="quiet close" aria-label="Close" onClick=${onClose}>✕</button>
    </dialog>
  `;
}

/**
 * Its content is made only once it is opened.
 * @param {{summary: Children, open?: boolean, children: () => Children}} props
 */
export function Fold({ summary, open = false, children }) {
  const [isOpen, setOpen] = useState(open);
  /** @param {{currentTarget: HTMLDetailsElement}} event */
  const follow = ({ currentTarget }) => setOpen(currentTarget.open);
  return html`<details open=${isOpen} onToggle=${follow}>
    <summary class="soft">${summary}</summary>
    ${isOpen && children()}
  </details>`;
}
