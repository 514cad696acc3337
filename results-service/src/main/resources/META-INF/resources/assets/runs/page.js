import { useApi } from "../ui/api.js";
import { Await, Notice } from "../ui/feedback.js";
import { count, dollars, duration, plain } from "../ui/format.js";
import { html } from "../ui/html.js";
import { Catastrophic } from "../ui/journey.js";
import { Card, Page } from "../ui/layout.js";
import { WithLog } from "../ui/log.js";
import { Badge, Time, worstFirst } from "../ui/marks.js";
import { at, href, useQuery, withQuery } from "../ui/router.js";
import { RunActions } from "./actions.js";
import { Conversation } from "./conversation.js";
import { WorkspaceDiff } from "./diff.js";
import { JourneyFigures, Requests, SandboxFacts } from "./sandbox.js";
import { Scores } from "./scores.js";
import { Screenshots } from "./screenshots.js";
import { Members, Sequence } from "./team.js";
import { Verification } from "./verification.js";

/**
 * @typedef {{path: string, before?: Json, after?: Json}} Change
 * @typedef {{batch: string, first: boolean, outcome: Outcome, judge?: string}} Verdict
 * @typedef {{run: StoredRun, timeline: import("./conversation.js").Moment[], changes: Change[], verdicts: Verdict[]}} Story
 */

const ENDINGS = {
  agent: "the agent ended it",
  customer: "the customer ended it",
  limit: "it reached a limit",
  error: "an error cut it short",
  cancelled: "it was cancelled",
};

/** @param {PageProps} props */
export default function RunPage({ path: [id] }) {
  const [{ batch }] = useQuery();
  const story = useApi(withQuery(at`runs/${id}/story`, { batch }));
  return html`<${Await} of=${story}>
    ${(/** @type {Story} */ data) => html`<${Run} key=${data.run.id + data.run.batch} ...${data} />`}<//>`;
}

/** @param {Story} props */
function Run({ run, timeline, changes, verdicts }) {
  const { sandbox, journey, team } = run;
  const conversed = timeline.length > 0 || !run.screenshots;
  const facts = [
    `trial ${run.trial}`,
    run.setup?.model,
    ENDINGS[/** @type {keyof typeof ENDINGS} */ (run.ended)],
    run.duration_ms !== undefined && duration(run.duration_ms),
    run.tokens > 0 && count(run.tokens, "token"),
    run.cost !== undefined && dollars(run.cost),
  ].filter(Boolean);
  const lead = html`<span class="row">
    <${Badge} of=${run.outcome}>${run.fault ? `error of the ${run.fault}` : run.outcome}<//>
    <${Catastrophic} run=${run} />
    <span><${Time} of=${run.started_at} exact /> · ${facts.join(" · ")}</span>
  </span>`;
  const above = html`<a href=${href("/results", { suite: run.suite })}>${run.suite}</a>${" / "}<a href=${href("/results", { batch: run.batch })}>this batch</a>`;
  return html`
    <${Page} title=${run.case} above=${above} lead=${lead} actions=${html`<${RunActions} run=${run} />`}>
      <${OtherVerdicts} run=${run} verdicts=${verdicts} />
      ${journey && html`<${JourneyFigures} run=${run} journey=${journey} />`}
      <div class="run">
        <div class="stack">
          ${sandbox && html`<${Verification} checks=${sandbox.verification} /><${WorkspaceDiff} run=${run} files=${sandbox.diff} />`}
          ${team && html`<${Sequence} run=${run} team=${team} timeline=${timeline} />`}
          ${conversed && html`<${Conversation} run=${run} timeline=${timeline} />`}
          <${Screenshots} run=${run} />
        </div>
        <div class="stack">
          <${Checks} run=${run} />
          <${Scores} run=${run} />
          ${team && html`<${Members} ...${team} />`}
          ${sandbox && html`<${SandboxFacts} ...${sandbox} /><${Requests} requests=${sandbox.requests} />`}
          ${(sandbox ? changes.length > 0 : conversed) && html`<${Changes} run=${run} changes=${changes} />`}
          <${Notes} notes=${[...(run.notes ?? []), ...(run.judging?.notes ?? [])]} />
        </div>
      </div>
    <//>
  `;
}

/** @param {{run: StoredRun, verdicts: Verdict[]}} props */
function OtherVerdicts({ run, verdicts }) {
  const others = verdicts.filter((verdict) => verdict.batch !== run.batch);
  const later = verdicts.some((verdict) => verdict.batch === run.batch && !verdict.first);
  const attempts = run.attempts ?? [];
  return html`
    ${
      others.length > 0 &&
      html`<${Notice}>
      <span class="row">
        ${
          later
            ? "This is a later verdict. Only the first counts in gates and trends."
            : "This run was also judged again."
        }
        ${others.map(
          ({ batch, first, outcome, judge }) =>
            html`<a href=${href(`/runs/${run.id}`, { batch })}>
              ${first ? "The first" : (judge ?? "Rules alone")}: ${outcome}</a>`,
        )}
      </span>
    <//>`
    }
    ${
      run.next_attempt &&
      html`<${Notice}>It was <a href=${href(`/runs/${run.next_attempt}`, { batch: run.batch })}>played again</a>.<//>`
    }
    ${
      attempts.length > 0 &&
      html`<${Notice} tone="error">
      <span class="row">
        ${run.flaky ? "Flaky: it passed only on a retry." : "This was a retry."}
        ${attempts.map(
          ({ id, outcome }, index) =>
            html`<a href=${href(`/runs/${id}`, { batch: run.batch })}>Attempt ${index + 1}: ${outcome}</a>`,
        )}
      </span>
    <//>`
    }
  `;
}

/** @param {{run: StoredRun}} props */
function Checks({ run }) {
  const outcomes = {
    ...Object.fromEntries(run.findings.map((finding) => [finding.check, finding.outcome])),
    ...run.checks,
  };
  const checks = worstFirst(Object.entries(outcomes).map(([name, outcome]) => ({ name, outcome })));
  return html`<${Card} title="Checks">
    ${checks.length === 0 && html`<p class="soft">This run was stored with nothing to check it against.</p>`}
    <ul class="checks">
      ${checks.map(
        ({ name, outcome }) =>
          html`<li>
            <div class="check"><b>${name}</b><${Badge} of=${outcome} /></div>
            ${run.findings
              .filter((finding) => finding.check === name)
              .map(
                ({ step, message }) =>
                  html`<${WithLog} of=${message}>${step && html`<a href="#step-${step}">Step ${step}</a>: `}<//>`,
              )}
          </li>`,
      )}
    </ul>
  <//>`;
}

/** @param {{run: StoredRun, changes: Change[]}} props */
const Changes = ({ run, changes }) =>
  html`<${Card} title="State">
    ${
      changes.length === 0
        ? html`<p class="soft">
          ${"state_before" in run && "state" in run ? "Nothing changed." : "What changed was not recorded."}
        </p>`
        : html`<div class="diff">
          ${changes.map(
            (change) =>
              html`<span><b>${change.path}</b></span> ${
                "before" in change && html`<del>− ${plain(change.before)}</del>`
              }
                ${"after" in change && html`<ins>+ ${plain(change.after)}</ins>`}`,
          )}
        </div>`
    }
  <//>`;

/** @param {{notes: string[]}} props */
const Notes = ({ notes }) =>
  notes.length > 0 &&
  html`<${Card} title="Notes">
    <ul class="soft">
      ${notes.map((note) => html`<li>${note}</li>`)}
    </ul><//>`;
