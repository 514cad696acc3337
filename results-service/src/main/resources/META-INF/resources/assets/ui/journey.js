import { duration, number } from "./format.js";
import { html } from "./html.js";
import { Badge } from "./marks.js";

/**
 * The figures of many runs' journeys, each with its name.
 * @type {Record<string, (journey: JourneySummary) => string>}
 */
export const JOURNEY_FIGURES = {
  "Catastrophic runs": ({ catastrophic, runs }) => `${number(catastrophic)} of ${number(runs)}`,
  "Median time to resolution": ({ resolution_ms }) =>
    resolution_ms === undefined ? "none resolved" : duration(Math.round(resolution_ms)),
  "Peak tokens a minute": (journey) => number(journey.peak_burn_rate),
  "Searches a run": (journey) => number(journey.searches),
  "Blind guesses a run": (journey) => number(journey.blind_guesses),
  "Repeated reads a run": (journey) => number(journey.repeated_reads),
  "Oversized reads a run": (journey) => number(journey.oversized_reads),
  "Failed calls a run": (journey) => number(journey.failed_calls),
};

/** @param {{run: Result}} props */
export const Catastrophic = ({ run }) => run.journey?.catastrophic && html` <${Badge} of="fail">catastrophic<//>`;
