import { el, wrapping } from "../web/page/assets/dom.js";
import { Table } from "../web/page/assets/table.js";
import { listedMetrics, metricKey } from "./data.js";
import { caseDetail } from "./detail.js";
import { badge, metricBadge, toneOf } from "./verdict.js";

/** @import {Column} from "../web/page/assets/table.js" */
/** @import {Case, Metric} from "./data.js" */
/** @import {ChangeAxis} from "../web/page/assets/interval.js" */

/** @typedef {{c: Case, rank: number, m?: Metric, further?: boolean}} Line the deciding metric, or a further one */

/**
 * The table of all benchmarks.
 * @param {Case[]} cases
 * @param {ChangeAxis} axis
 */
export function caseTable(cases, axis) {
  /** @param {Metric | undefined} m @param {number} side */
  const level = (m, side) => (m?.plot?.sides[side] ? m.plot.sides[side].median * m.plot.size : undefined);
  /** @type {Column<Line>[]} */
  const columns = [
    {
      name: "verdict",
      title: "verdict",
      cell: ({ c, m }) => metricBadge(m ?? c),
      sortBy: ({ rank }) => rank,
    },
    { name: "name", title: "benchmark", opens: true, cell: nameCell, sortBy: ({ c }) => c.name },
    { name: "metric", title: "metric", cell: ({ m }) => m && wrapping(m.name), sortBy: ({ m }) => m?.name },
    { name: "base", title: "base", descending: true, cell: ({ m }) => m?.base, sortBy: ({ m }) => level(m, 0) },
    { name: "head", title: "head", descending: true, cell: ({ m }) => m?.head, sortBy: ({ m }) => level(m, 1) },
    {
      name: "change",
      title: "change",
      descending: true,
      cell: ({ m }) => m && el("span", { class: toneOf(m.verdict) }, m.change),
      sortBy: ({ m }) => m?.estimate,
    },
    {
      name: "bar",
      title: "against the threshold",
      legend: axis.legend(),
      cell: ({ m }) => m && axis.bar(m, toneOf(m.verdict)),
    },
    { name: "interval", title: "95% interval", cell: ({ m }) => m?.interval },
    { name: "throughput", title: "throughput", cell: ({ m }) => m?.throughput },
  ];
  const listed = cases.flatMap(listedMetrics);
  /** @type {Record<string, keyof Metric>} what must occur for a column to be shown */
  const needs = {
    metric: "name",
    base: "base",
    head: "head",
    change: "change",
    bar: "estimate",
    interval: "interval",
    throughput: "throughput",
  };
  const table = new Table({
    noun: "benchmarks",
    rows: cases.map(/** @returns {Line} */ (c, rank) => ({ c, rank, m: listedMetrics(c)[0] })),
    id: ({ c }) => c.id,
    text: ({ c }) => c.name,
    spellings: ({ c }) => c.spellings ?? [],
    facet: { name: "verdict", of: ({ c }) => [c.verdict], label: badge },
    scope: { name: "package", of: ({ c }) => c.package ?? "" },
    subrows: furtherLines,
    part: { name: "metric", of: ({ m }) => (m ? metricKey(m) : "") },
    detail: ({ c }, opening) => caseDetail(c, opening),
    columns: columns.filter(({ name }) => !needs[name] || listed.some((m) => m[needs[name]] !== undefined)),
  }).element;
  table.classList.toggle("compared", anyChange(cases));
  return table;
}

/** @param {Case[]} cases */
export function anyChange(cases) {
  return cases.some((c) => listedMetrics(c).some((m) => m.change));
}

/** @param {Line} line */
function furtherLines(line) {
  const [, ...further] = listedMetrics(line.c);
  return further.map((m) => ({ ...line, m, further: true }));
}

/** @param {Line} line */
function nameCell({ c, m, further }) {
  const remark = m?.remark && el("small", { class: "remark" }, m.remark);
  // A narrow table has no column for it.
  const rate = m?.throughput && el("small", { class: "rate" }, m.throughput);
  if (further) return [remark, rate];
  const gist = c.gist && el("small", { class: "message", title: c.gist }, c.gist);
  const notes = m && !gist ? (c.notes?.length ?? 0) : 0;
  return [
    ...wrapping(c.name),
    notes > 0 && el("small", {}, notes === 1 ? " 1 note" : ` ${notes} notes`),
    remark,
    rate,
    gist,
  ];
}
