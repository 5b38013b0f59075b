// What a cube knows of a build, and of one test in it.

import { el, grouped } from "../../page/assets/dom.js";
import { badge, counted, figure, metricName, visible } from "./words.js";

/** @import {Child} from "../../page/assets/dom.js" */
/** @import {Build, CaseFacts, Telemetry} from "./data.js" */

// A test may have been repeated thousands of times.
const mostFacts = 200;
const mostValues = 20;

/**
 * Each fact's name, and its value in each build.
 * @param {Build[]} builds
 */
export function buildFacts(...builds) {
  const metas = builds.map(({ meta }) => new Map(Object.entries(meta ?? {})));
  const keys = [...new Set(metas.flatMap((meta) => [...meta.keys()]))].sort();
  return [
    ["build", ...builds.map((build) => build.build_id)],
    ...keys.map((key) => [key, ...metas.map((meta) => meta.get(key) ?? "")]),
    ["report mode", ...builds.map((build) => build.report_mode)],
    ["inventory", ...builds.map((build) => build.inventory_sha256)],
    ["suite", ...builds.map((build) => build.suite_sha256)],
  ].map((fact) => fact.map(visible));
}

/** @param {number[]} values */
export function median(values) {
  const sorted = Float64Array.from(values).sort();
  return sorted[(sorted.length - 1) >> 1] / 2 + sorted[sorted.length >> 1] / 2;
}

/** @param {CaseFacts} facts */
export function caseFacts({ actions = [], asserts = [], telemetry = [] }) {
  if (actions.length + asserts.length + telemetry.length === 0)
    return [el("p", { class: "faint" }, "No more is known.")];
  return [
    factGroup("Attempts", actions, ({ action, status, fail_kind, msg }, i) => [
      badge(status),
      ` ${i + 1}. ${visible(action)}`,
      fail_kind && `: ${fail_kind}`,
      message(msg),
    ]),
    factGroup("Assertions", asserts, ({ status, msg }) => [badge(status), message(msg)]),
    factGroup("Telemetry", telemetry, (row) => [el("span", { class: "faint" }, metricName(row)), ` ${reading(row)}`]),
  ];
}

/**
 * Of too many rows, those that failed are kept first.
 * @template {{case_id: string, status?: string}} Row
 * @param {string} title
 * @param {Row[]} rows
 * @param {(row: Row, i: number) => Child[]} line
 */
function factGroup(title, rows, line) {
  if (rows.length === 0) return undefined;
  const kept = [...rows.keys()]
    .sort((a, b) => Number(rows[b].status === "fail") - Number(rows[a].status === "fail"))
    .slice(0, mostFacts)
    .sort((a, b) => a - b);
  const caption = kept.length < rows.length ? `${title}: ${kept.length} of ${grouped(rows.length)}` : title;
  const lines = kept.map((i) => el("li", {}, line(rows[i], i)));
  return el("figure", {}, el("figcaption", {}, caption), el("ul", {}, lines));
}

/** @param {string | undefined} text */
function message(text) {
  return text && el("pre", { tabindex: 0 }, visible(text));
}

/** @param {Telemetry} row */
function reading({ value, values = [] }) {
  if (value !== undefined) return String(value);
  const first = values.slice(0, mostValues).join(", ") + (values.length > mostValues ? ", …" : "");
  return `median ${figure(median(values))} of ${counted(values.length, "value")}: ${first}`;
}
