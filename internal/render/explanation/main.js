import { button, el, wrapping } from "../web/page/assets/dom.js";
import { onFragment, readFragment, writeFragment } from "../web/page/assets/fragment.js";
import { conclusion, factList } from "../web/page/assets/parts.js";
import { Table } from "../web/page/assets/table.js";
import { arrowOf, toneOf } from "./data.js";
import { flameGraph } from "./flame.js";
import { sourceCard } from "./source.js";

/** @import {Case, Change, Metric, Row} from "./data.js" */

/** @param {Case[]} cases */
export function main(cases) {
  return [
    ...cases.flatMap(explained),
    el(
      "footer",
      { class: "faint" },
      "Figures are per operation, with their 95% margins. A function's own cost includes what it has libraries ",
      "and the runtime do, and the collector's work for what it allocates. A frame is as wide as its cost on both ",
      "sides together, and the deeper in colour the more it changed.",
    ),
  ];
}

/**
 * @param {Case} c
 * @param {number} index
 */
function explained(c, index) {
  const views = c.metrics.map((metric, i) => ({
    chip: button({ class: "chip metric" }, () => choose(i), arrowOf(metric.flame), metric.name),
    graph: el("div", {}, el("h2", {}, metric.total), metric.rows.length > 0 && flameGraph(metric.flame)),
    table: metric.rows.length > 0 ? functionTable(metric, `${index}.${i}.`) : el("div"),
    edits: metric.edits ? sourceCard("edits", metric.edits) : el("div"),
  }));
  /** @param {number} chosen */
  function show(chosen) {
    views.forEach(({ chip, graph, table, edits }, i) => {
      chip.ariaPressed = String(i === chosen);
      graph.hidden = table.hidden = edits.hidden = i !== chosen;
    });
  }
  const key = `${index}.metric`;
  /** @param {number} chosen */
  function choose(chosen) {
    show(chosen);
    writeFragment({ [key]: [c.metrics[chosen].name] });
  }
  // The address names a metric, or else the first that really changed is shown.
  function follow() {
    const linked = c.metrics.findIndex((metric) => metric.name === readFragment().get(key));
    const changed = c.metrics.findIndex((metric) => metric.real);
    show(linked >= 0 ? linked : Math.max(0, changed));
  }
  follow();
  onFragment(document.body, follow);
  const chips = views.map(({ chip }) => chip);
  return [
    conclusion(c.headline, c.tone, c.details, factList(c.facts)),
    c.compiler && sourceCard("compiler", c.compiler),
    el(
      "section",
      { class: "card graphs" },
      el("div", { class: "controls" }, chips),
      ...views.map(({ graph }) => graph),
    ),
    ...views.flatMap(({ edits, table }) => [edits, table]),
    c.commands &&
      el(
        "section",
        { class: "card" },
        el("h2", {}, "A million operations a side, in pprof"),
        el("pre", {}, c.commands.join("\n")),
      ),
  ];
}

/** @param {Change} [change] */
function changeCell(change) {
  return change && el("span", { class: `change ${toneOf(change)}` }, arrowOf(change), change.delta);
}

/** @param {Row} row */
function nameCell({ name, place, cumulative, folded }) {
  if (!cumulative) return el("span", { class: "faint" }, "↳ in ", wrapping(name));
  const included = folded && el("div", { class: "faint folded" }, wrapping(`↳ with the time of ${folded}`));
  return [el("span", { class: "function" }, wrapping(name)), " ", el("small", {}, place), included];
}

/**
 * @param {Metric} metric
 * @param {string} prefix
 */
function functionTable({ rows }, prefix) {
  /** @param {Change} [change] */
  const delta = (change) => change && change.head - change.base;
  const figure = { kind: "figure", descending: true };
  return new Table({
    noun: "functions",
    prefix,
    rows,
    id: (row) => `${row.name} ${row.place}`,
    text: (row) => [row.name, row.place, row.folded, (row.via ?? []).map((part) => part.name)].flat().join(" "),
    facet: {
      name: "only",
      of: (row) => [row.cause ? ["causes"] : [], row.diff ? ["touched"] : []].flat(),
      label: (value) => value,
    },
    subrows: (row) => row.via ?? [],
    columns: [
      { name: "name", title: "function", cell: nameCell, sortBy: (row) => row.name },
      { name: "diff", title: "diff", cell: (row) => row.diff && `✎ ${row.diff}`, sortBy: (row) => row.diff },
      { ...figure, name: "sides", title: "own cost", cell: (row) => row.own.sides, sortBy: (row) => row.own.head },
      {
        ...figure,
        name: "own",
        title: "own change",
        cell: (row) => changeCell(row.own),
        sortBy: (row) => delta(row.own),
      },
      { ...figure, name: "share", title: "share", cell: (row) => row.share },
      {
        ...figure,
        name: "cumulative",
        title: "cumulative change",
        cell: (row) => changeCell(row.cumulative),
        sortBy: (row) => delta(row.cumulative),
      },
    ],
  }).element;
}
