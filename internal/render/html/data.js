// The types of what html.go writes. Empty fields are left out.

/** @typedef {string[]} Fact a name, then its value or a value for each side */

/** @typedef {{at: number, row: number}} Headliner a place in the cases, and one in that case's rows */

/**
 * @typedef {object} Report
 * @property {string} headline
 * @property {string} tone
 * @property {string[]} [details]
 * @property {{lead: string, command: string}[]} [steps]
 * @property {Headliner[]} [news]
 * @property {string} [rest]
 * @property {string[]} [notes]
 * @property {Fact[]} [subjects]
 * @property {number} threshold
 * @property {boolean} paired
 * @property {Fact[]} [sides]
 * @property {Fact[]} [run]
 * @property {Packages} [packages]
 * @property {Case[]} cases those that need attention come first
 */

/**
 * @typedef {object} Packages
 * @property {string[]} verdicts
 * @property {string[][]} rows each a name, and then a count or "" for each verdict
 */

/**
 * @typedef {object} Case
 * @property {string} id
 * @property {string} name
 * @property {string} verdict
 * @property {string[][]} [spellings]
 * @property {string} [package]
 * @property {string} [gist]
 * @property {string} [selected]
 * @property {string[]} [notes]
 * @property {Fact[]} [messages]
 * @property {Metric[]} [metrics] the primary comes first
 * @property {number[]} [rows] the metrics that the table shows; the first gave the verdict
 */

/**
 * @typedef {object} Metric
 * @property {string} name
 * @property {string} unit
 * @property {string} [verdict]
 * @property {string} [key]
 * @property {string} [label]
 * @property {string} [base]
 * @property {string} [head]
 * @property {string} [change]
 * @property {string} [interval]
 * @property {string} [throughput]
 * @property {string} [remark]
 * @property {string} [method]
 * @property {number} [estimate]
 * @property {number} [low]
 * @property {number} [high]
 * @property {number} [band]
 * @property {Plot} [plot]
 */

/**
 * @typedef {object} Plot
 * @property {number} low
 * @property {number} high
 * @property {number} size
 * @property {string} suffix
 * @property {(Side | null)[]} sides
 */

/**
 * @typedef {object} Side
 * @property {number} median
 * @property {string} caption
 * @property {string} [curve] bytes, in base 64
 * @property {number} [below]
 * @property {number} [above]
 * @property {number[]} [values]
 * @property {number[]} [at]
 * @property {number} [rows]
 * @property {boolean} [histogram]
 */

export const sideNames = ["base", "head"];

/**
 * The metrics that have a row in the table, starting with the one that gave the verdict.
 * @param {Case} c
 */
export function listedMetrics({ rows = [], metrics = [] }) {
  return rows.map((at) => metrics[at]);
}

/**
 * A metric's name in a link.
 * @param {Metric} metric
 */
export function metricKey({ key, name }) {
  return key ?? name;
}
