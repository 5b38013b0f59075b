// What explain_html.go writes.

/** @typedef {{base: number, head: number, real?: boolean, sides: string, delta: string}} Change */
/** @typedef {Change & {name: string, diff?: string, children?: Frame[]}} Frame */

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string} [place]
 * @property {string} [diff]
 * @property {string} [cause]
 * @property {string} [share]
 * @property {Change} own
 * @property {Change} [cumulative] is missing in a row of `via`
 * @property {Row[]} [via]
 * @property {string} [folded] the inlined functions whose time is counted here
 */

/** @typedef {{sign?: string, place: string, cost: string, source: string, detail?: string}} SourceLine */
/** @typedef {{title: string, figures: string, tone: string, reason?: string, lines: SourceLine[]}} Listing */
/** @typedef {{heading: string, listings: Listing[]}} Card */
/** @typedef {{name: string, total: string, real: boolean, flame: Frame, rows: Row[], edits?: Card}} Metric */

/**
 * @typedef {object} Case
 * @property {string} headline
 * @property {string} tone
 * @property {string[]} details
 * @property {string[][]} facts
 * @property {string[]} [commands]
 * @property {Card} [compiler]
 * @property {Metric[]} metrics
 */

/**
 * Noise gets no tone.
 * @param {Change} change
 */
export function toneOf({ base, head, real }) {
  if (!real) return "plain";
  return head > base ? "bad" : "good";
}

/** @param {Change} change */
export function arrowOf(change) {
  return { plain: "", bad: "▲ ", good: "▼ " }[toneOf(change)];
}
