// The metrics of a pair of builds: deltas of scalars, and drift of vectors.

import { el, grouped } from "../../page/assets/dom.js";
import { goTo } from "../../page/assets/fragment.js";
import { ChangeAxis } from "../../page/assets/interval.js";
import { factList } from "../../page/assets/parts.js";
import { badgeColumn, figureColumn, minor, testColumn, testTable, textColumn } from "./columns.js";
import { groupBy, testId } from "./data.js";
import { changeOf, Scatter, smallChange } from "./scatter.js";
import { chosen, selector } from "./views.js";
import { badge, figure, metricName, percent, signedFigure, toneOf, urgency } from "./words.js";

/** @import {Column} from "../../page/assets/table.js" */
/** @import {Detail} from "./comparison.js" */
/** @import {Drift, MetricDelta} from "./data.js" */

/** @type {Column<MetricDelta>[]} */
const valueColumns = [
  minor(figureColumn("baseline", (row) => row.baseline_value)),
  minor(figureColumn("candidate", (row) => row.candidate_value)),
];

/**
 * One metric in one unit at a time, since no other figures share an axis.
 * @param {MetricDelta[]} deltas
 * @param {Detail} detail
 */
export function metricView(deltas, detail) {
  const byUnit = [...groupBy(deltas, (row) => row.name).values()].flatMap((rows) => [
    ...groupBy(rows, (row) => row.unit).values(),
  ]);
  const metrics = byUnit.sort((a, b) => b.length - a.length);
  const names = metrics.map((rows) => `${metricName(rows[0])} · ${grouped(rows.length)}`);
  const choice = selector("metric", (at) =>
    goTo({ metric: [metrics[at][0].name], unit: [metrics[at][0].unit], open: [] }),
  );
  const body = chosen(
    (fragment) =>
      metrics.find(([{ name, unit }]) => name === fragment.get("metric") && unit === (fragment.get("unit") ?? "")) ??
      metrics[0],
    (rows) => {
      choice.show(names, metrics.indexOf(rows));
      const scatter = new Scatter(rows, (row) => goTo({ open: [testId(row)] }));
      const table = testTable({
        rows: [...rows].sort((a, b) => Math.abs(changeOf(b)) - Math.abs(changeOf(a)) || 0),
        columns: [
          testColumn,
          ...valueColumns,
          figureColumn("delta", (row) => row.delta, signedFigure),
          figureColumn("change", changeOf, percent),
        ],
        facet: {
          name: "is",
          of: ({ delta }) => [delta > 0 ? "higher" : delta < 0 ? "lower" : "equal"],
          label: (word) => word,
        },
        matched: (matches) => scatter.show(matches),
        detail,
      });
      return [scatter.element, table];
    },
  );
  return [el("div", { class: "choices" }, choice.element), body];
}

/** @param {Drift} drift */
function changeWithInterval({ change, low, high, basis }) {
  const interval = low !== null && high !== null ? `${percent(low)} … ${percent(high)}` : undefined;
  return {
    estimate: change ?? undefined,
    low: low ?? undefined,
    high: high ?? undefined,
    change: change === null ? undefined : percent(change),
    interval: basis === "exact" ? basis : interval,
  };
}

/**
 * @param {Drift[]} drifts
 * @param {Detail} detail
 */
export function driftView(drifts, detail) {
  const axis = new ChangeAxis(drifts.map(changeWithInterval), smallChange);
  return [
    el(
      "p",
      { class: "faint lede" },
      "Vectors by their medians. A dot is the estimated change, and its line the 95% interval.",
    ),
    testTable({
      noun: "vectors",
      rows: [...drifts].sort(
        (a, b) => urgency(a.drift) - urgency(b.drift) || Math.abs(b.change ?? 0) - Math.abs(a.change ?? 0),
      ),
      id: (row) => `${testId(row)} ${JSON.stringify([row.name, row.unit])}`,
      columns: [
        badgeColumn("drift", (row) => row.drift),
        testColumn,
        textColumn("metric", metricName),
        ...valueColumns,
        figureColumn("change", (row) => row.change ?? undefined, percent),
        {
          name: "bar",
          title: "change and interval",
          kind: "wide minor",
          legend: axis.legend(),
          cell: (row) => axis.bar(changeWithInterval(row), toneOf(row.drift)),
        },
        {
          name: "interval",
          title: "95% interval",
          kind: "figure minor",
          cell: (row) => changeWithInterval(row).interval,
        },
      ],
      facet: { name: "is", of: (row) => [row.drift], label: badge },
      detail,
    }),
  ];
}

/**
 * The metrics of one test.
 * @param {MetricDelta[]} deltas
 * @param {Drift[]} drifts
 */
export function metricLines(deltas, drifts) {
  /** @param {MetricDelta} row */
  const step = (row) => `${figure(row.baseline_value)} → ${figure(row.candidate_value)}`;
  const lines = [
    ...deltas.map((row) => [metricName(row), `${step(row)}, ${percent(changeOf(row))}`]),
    ...drifts.map((row) => {
      const { change, interval } = changeWithInterval(row);
      const medians = `median ${step(row)} of ${grouped(row.baseline_count)} and ${grouped(row.candidate_count)} values`;
      const parts = [
        medians,
        change,
        interval && `interval ${interval}`,
        row.basis && `basis: ${row.basis}`,
        row.drift,
      ];
      return [metricName(row), parts.filter(Boolean).join(", ")];
    }),
  ];
  return lines.length > 0 && el("figure", {}, el("figcaption", {}, "Metrics"), factList(lines));
}
