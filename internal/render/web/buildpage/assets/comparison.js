// The page of a pair of builds.

import { el } from "../../page/assets/dom.js";
import { factList, sideBySide } from "../../page/assets/parts.js";
import { changeTable, figureColumn, minor, testColumn, testTable, textColumn } from "./columns.js";
import { isOf, testId } from "./data.js";
import { buildFacts, caseFacts } from "./facts.js";
import { driftView, metricLines, metricView } from "./metrics.js";
import { tabs } from "./views.js";
import { badge, signedFigure, visible } from "./words.js";

/** @import {Child} from "../../page/assets/dom.js" */
/** @import {ChangeNames, Comparison, Failures, Tables, Test, UnitMismatch} from "./data.js" */

/** @typedef {(test: Test) => Child} Detail */

const sides = ["baseline", "candidate"];

/**
 * @param {Comparison} comparison
 * @param {ChangeNames} changes
 * @param {Test[]} [slower]
 */
export function comparisonPage(comparison, changes, slower) {
  const { builds, relations, comparisons: tables } = comparison;
  /** @type {Detail} */
  const detail = (test) => bothSides(comparison, test);
  /**
   * @template Row
   * @param {string} name
   * @param {Row[]} rows
   * @param {(rows: Row[], detail: Detail) => Child[]} view
   */
  const over = (name, rows, view) => ({ name, count: rows.length, build: () => view(rows, detail) });
  const edges = relations.map((r) => [r.relation_kind, visible(`${r.from_build_id} → ${r.to_build_id}`)]);
  return [
    ...tabs([
      over("tests", trueStatuses(tables), (rows) => [changeTable(rows, changes, detail, slower)]),
      over("metrics", tables.metric_delta, metricView),
      over("drift", tables.vector_drift, driftView),
      over("attempts", tables.action_fail_change, failureView("attempts failed")),
      over("assertions", tables.assert_fail_change, failureView("assertions failed")),
      over("kinds of failure", tables.fail_kind_change, failureView("attempts failed in one way")),
      over("unit mismatches", tables.unit_mismatch, unitView),
    ]),
    el(
      "section",
      { class: "card context" },
      el("h2", {}, "What was compared"),
      sideBySide(sides, buildFacts(...builds)),
      factList(edges.length > 0 ? edges : [["relations", "none given"]]),
    ),
  ];
}

/**
 * The table of statuses calls a skipped side missing.
 * @param {Tables} tables
 */
function trueStatuses({ case_status_change, skip_change }) {
  const skips = new Map(skip_change.map((row) => [testId(row), row]));
  return case_status_change.map(
    (row) => (row.baseline_status !== row.candidate_status && skips.get(testId(row))) || row,
  );
}

/**
 * @param {Comparison} comparison
 * @param {Test} test
 */
function bothSides({ builds, comparisons, facts }, test) {
  const found = facts.find(isOf(test));
  /** @param {Comparison["facts"][0]["baseline"]} side @param {number} i */
  const column = (side, i) =>
    el(
      "div",
      { class: "case side" },
      el("h3", {}, `${sides[i]} ${visible(builds[i].build_id)} `, badge(side?.status ?? "missing")),
      side && caseFacts(side),
    );
  return el(
    "div",
    { class: "case" },
    found
      ? el("div", { class: "figures" }, [found.baseline, found.candidate].map(column))
      : el("p", { class: "faint" }, "The artifact holds no attempts or messages of this test. The cubes do."),
    metricLines(comparisons.metric_delta.filter(isOf(test)), comparisons.vector_drift.filter(isOf(test))),
  );
}

/**
 * @param {string} what is counted
 * @returns {(rows: Failures[], detail: Detail) => Child[]}
 */
function failureView(what) {
  return (rows, detail) => [
    el("p", { class: "faint lede" }, `The tests in which a different number of ${what}.`),
    testTable({
      noun: "changes",
      rows: [...rows].sort((a, b) => b.delta - a.delta),
      id: (row) => [testId(row), row.action, row.fail_kind].join(" ").trimEnd(),
      columns: [
        testColumn,
        ...(rows[0].action === undefined
          ? []
          : [minor(textColumn("action", (/** @type {Failures} */ row) => row.action))]),
        ...(rows[0].fail_kind ? [textColumn("kind", (/** @type {Failures} */ row) => row.fail_kind)] : []),
        minor(figureColumn("baseline", (row) => row.baseline_fail)),
        minor(figureColumn("candidate", (row) => row.candidate_fail)),
        figureColumn("delta", (row) => row.delta, signedFigure),
      ],
      facet: { name: "is", of: (row) => [row.delta > 0 ? "more" : "fewer"], label: (word) => word },
      detail,
    }),
  ];
}

/**
 * @param {UnitMismatch[]} rows
 * @param {Detail} detail
 */
function unitView(rows, detail) {
  /** @param {string[]} units */
  const list = (units) => units.map((unit) => unit || "no unit").join(", ");
  return [
    el(
      "p",
      { class: "faint lede" },
      "These metrics were not compared, because each side has a unit that the other lacks.",
    ),
    testTable({
      noun: "metrics",
      rows,
      id: (row) => `${testId(row)} ${JSON.stringify(row.name)}`,
      columns: [
        testColumn,
        textColumn("metric", (row) => row.name),
        minor(textColumn("baseline", (row) => list(row.baseline_units))),
        minor(textColumn("candidate", (row) => list(row.candidate_units))),
      ],
      detail,
    }),
  ];
}
