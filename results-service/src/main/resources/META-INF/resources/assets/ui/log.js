import { html } from "./html.js";

const COLOURS = new RegExp(`${String.fromCharCode(27)}\\[[0-9;?]*[A-Za-z]`, "g");

/** @param {string} log */
export const uncoloured = (log) => log.replaceAll(COLOURS, "");

/**
 * What a program printed. A long one scrolls, also by keyboard.
 * @param {{children: string}} props
 */
export const Log = ({ children }) => html`<pre class="log" tabindex="0">${uncoloured(children)}</pre>`;

/**
 * A message whose further lines are a log.
 * @param {{of: string, children?: Children}} props the children go before it
 */
export function WithLog({ of, children }) {
  const [first, ...log] = of.trimEnd().split("\n");
  return html`<p class="soft why">${children}${uncoloured(first)}</p>
    ${log.length > 0 && html`<${Log}>${log.join("\n")}<//>`}`;
}
