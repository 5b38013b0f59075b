import { el, wrapping } from "../web/page/assets/dom.js";
import { Table } from "../web/page/assets/table.js";
import { caseDetail } from "./detail.js";
import { badge, toneOf } from "./verdict.js";

/** @import {Column} from "../web/page/assets/table.js" */
/** @import {Case, Metric} from "./data.js" */
/** @import {ChangeAxis} from "../web/page/assets/interval.js" */

/** @typedef {{c: Case, rank: number, m?: Metric, further?: boolean}} Line a case's primary metric, or a further one */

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
      cell: ({ c, further }) => !further && badge(c.verdict),
      sortBy: ({ rank }) => rank,
    },
    { name: "name", title: "benchmark", opens: true, cell: nameCell, sortBy: ({ c }) => c.name },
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
  ];
  const compared = anyChange(cases);
  const hasBase = cases.some((c) => c.metrics?.[0].base);
  const table = new Table({
    noun: "benchmarks",
    rows: cases.map(/** @returns {Line} */ (c, rank) => ({ c, rank, m: c.metrics?.[0] })),
    id: ({ c }) => c.id,
    text: ({ c }) => `${c.name} ${c.id}`,
    facet: { name: "verdict", of: ({ c }) => [c.verdict], label: badge },
    subrows: (line) => (line.c.metrics ?? []).filter((m) => m.listed).map((m) => ({ ...line, m, further: true })),
    detail: ({ c }) => caseDetail(c),
    // A run by itself has no changes, and no base.
    columns: columns.filter(
      ({ name }) => compared || (!["change", "bar", "interval"].includes(name) && (name !== "base" || hasBase)),
    ),
  }).element;
  table.classList.toggle("compared", compared);
  return table;
}

/** @param {Case[]} cases */
export function anyChange(cases) {
  return cases.some((c) => c.metrics?.some((m) => m.change));
}

/** @param {Line} line */
function nameCell({ c, m, further }) {
  if (further) return [m?.name, m?.verdict && el("small", {}, ` ${m.verdict}`)];
  const notes = c.notes?.length ?? 0;
  const remark = c.accepted ? "accepted" : notes > 0 && (notes === 1 ? "1 note" : `${notes} notes`);
  const message = c.messages?.at(-1)?.[1].trim().split("\n")[0];
  return [
    ...wrapping(c.name),
    remark && el("small", {}, ` ${remark}`),
    message && el("small", { class: "message" }, message),
  ];
}
