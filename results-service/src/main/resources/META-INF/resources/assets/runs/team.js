import { dollars, number, pretty } from "../ui/format.js";
import { html } from "../ui/html.js";
import { Card, Fold, Table } from "../ui/layout.js";
import { Log } from "../ui/log.js";
import { Badge } from "../ui/marks.js";
import { highlighted, quotesOf } from "./quotes.js";

/**
 * @typedef {{member: string, first: number, last: number, tools: Set<string>}} Work steps that one member made in a row
 * @typedef {import("./quotes.js").Quote} Quote
 */

const LONG = 200;

/**
 * A sequence diagram. It is an ordered list, whose items say in words what their places and arrows show.
 * @param {{run: StoredRun, team: Teamwork, timeline: import("./conversation.js").Moment[]}} props
 */
export function Sequence({ run, team, timeline }) {
  const lanes = [
    ...new Set([...team.members.map(({ name }) => name), ...team.exchanges.flatMap(({ from, to }) => [from, to])]),
  ];
  const quotes = quotesOf(run);
  return html`<${Card} title="Who said what to whom">
    ${team.exchanges.length === 0 && html`<p class="soft">No message passed between the members.</p>`}
    <div class="table sequence" role="region" aria-label="The team's messages and steps, in order" tabindex="0">
      <div style=${{ "--lanes": `${lanes.length}` }}>
        <div class="lanes" aria-hidden="true">${lanes.map((name) => html`<b>${name}</b>`)}</div>
        <ol>
          ${rowsOf(timeline).map((row) =>
            "member" in row
              ? html`<${Steps} work=${row} lane=${lanes.indexOf(row.member)} />`
              : html`<${Message} exchange=${row} lanes=${lanes} quotes=${quotes} />`,
          )}
        </ol>
      </div>
    </div>
  <//>`;
}

/** @param {import("./conversation.js").Moment[]} timeline */
function rowsOf(timeline) {
  /** @type {(Work | Exchange)[]} */
  const rows = [];
  for (const moment of timeline) {
    const previous = rows.at(-1);
    if ("exchange" in moment) {
      rows.push(moment.exchange);
    } else if ("step" in moment && moment.speaker) {
      if (previous && "member" in previous && previous.member === moment.speaker) {
        previous.last = moment.step;
        previous.tools.add(moment.call.tool);
      } else {
        rows.push({
          member: moment.speaker,
          first: moment.step,
          last: moment.step,
          tools: new Set([moment.call.tool]),
        });
      }
    }
  }
  return rows;
}

/**
 * A lane is two columns wide, and its line runs between them.
 * @param {{work: Work, lane: number}} props
 */
const Steps = ({ work: { member, first, last, tools }, lane }) =>
  html`<li>
    <p class="work" style=${{ gridColumn: `${2 * lane + 1} / span 2` }}>
      <span class="unseen">${member} made </span>
      <a href="#step-${first}">${first === last ? `step ${first}` : `steps ${first} to ${last}`}</a>: ${[...tools].join(", ")}
    </p>
  </li>`;

/** @param {{exchange: Exchange, lanes: string[], quotes: Quote[]}} props */
function Message({ exchange: { from, to, text, proposal, refused }, lanes, quotes }) {
  const [start, end] = [lanes.indexOf(from), lanes.indexOf(to)];
  const columns = `${2 * Math.min(start, end) + 2} / span ${Math.max(1, 2 * Math.abs(end - start))}`;
  const whole = () => html`<p class="why">${highlighted(text, quotes)}</p>`;
  return html`<li>
    <div class="message ${end > start ? "rightwards" : "leftwards"} ${refused ? "refused" : ""}" style=${{ gridColumn: columns }}>
      <p><b>${from}</b> to <b>${to}</b> ${refused && html`<${Badge} of="fail">refused<//>`}</p>
      ${text.length > LONG ? html`<${Fold} summary="${text.slice(0, LONG / 2)}…">${whole}<//>` : whole()}
      ${proposal !== undefined && html`<${Fold} summary="Its proposal">${() => html`<${Log}>${pretty(proposal)}<//>`}<//>`}
      ${refused && html`<p class="why fail">${refused}</p>`}
    </div>
  </li>`;
}

/** @param {Teamwork} props */
export const Members = ({ members }) =>
  html`<${Card} title="Team">
    <${Table} label="Usage by member" columns=${["Member", "#Steps", "#Tokens", "#Cost"]}>
      ${members.map(
        ({ name, model, steps, usage }) => html`<tr>
          <th scope="row">${name}<br /><small class="soft">${model}</small></th>
          <td class="number">${number(steps.length)}</td>
          <td class="number">${number(usage.input_tokens + usage.output_tokens)}</td>
          <td class="number">${dollars(usage.cost)}</td>
        </tr>`,
      )}
    <//>
  <//>`;
