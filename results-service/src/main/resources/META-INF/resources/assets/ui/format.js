const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const RELATIVE = new Intl.RelativeTimeFormat("en", { numeric: "always" });

/** @param {number} value */
export const number = (value) => value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 100 ? 2 : 0 });

/**
 * @param {number} amount
 * @param {string} noun
 */
export const count = (amount, noun, plural = `${noun}s`) => `${number(amount)} ${amount === 1 ? noun : plural}`;

/**
 * 100% and 0% mean all and none, and are never reached by rounding.
 * @param {number | null | undefined} share
 */
export function percent(share) {
  if (share == null || Number.isNaN(share)) return "–";
  const whole = Math.round(100 * share);
  return whole === 100 && share < 1 ? ">99%" : whole === 0 && share > 0 ? "<1%" : `${whole}%`;
}

/** @param {number | null | undefined} amount in US dollars */
export const dollars = (amount) =>
  amount == null ? "unknown" : `$${amount >= 1 || amount === 0 ? amount.toFixed(2) : amount.toPrecision(2)}`;

/** @param {number} ms */
export const duration = (ms) =>
  ms < 1000 ? `${ms} ms` : ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60_000)} min`;

/** @param {string} time */
export const moment = (time) => DAY_AND_TIME.format(new Date(time));

/** @param {string} time */
export function relative(time) {
  const minutes = Math.round((Date.parse(time) - Date.now()) / 60_000);
  if (minutes === 0) return "now";
  if (Math.abs(minutes) < 90) return RELATIVE.format(minutes, "minute");
  return Math.abs(minutes) < 48 * 60
    ? RELATIVE.format(Math.round(minutes / 60), "hour")
    : RELATIVE.format(Math.round(minutes / 1440), "day");
}

/** @param {Json | undefined} value */
export const plain = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/** @param {string} name such as no_clear_change */
export const words = (name) => name.replaceAll("_", " ");

/** @param {Json | undefined} value */
export const pretty = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));
