// The page of one build.

import { el, svg } from "../../page/assets/dom.js";
import { factList } from "../../page/assets/parts.js";
import { badgeColumn, figureColumn, minor, testColumn, testTable, textColumn } from "./columns.js";
import { groupBy } from "./data.js";
import { buildFacts, caseFacts, median } from "./facts.js";
import { tabs } from "./views.js";
import { badge, figure, urgency } from "./words.js";

/** @import {Column} from "../../page/assets/table.js" */
/** @import {Action, Assert, Case, Cube, Telemetry} from "./data.js" */

/** @typedef {Case & {actions: Action[], asserts?: Assert[], telemetry?: Telemetry[], flaky: boolean, elapsed?: number}} CaseRow */

/** @param {Cube} cube */
export function cubePage({ build, facts }) {
  const rows = caseRows(facts);
  const timed = rows.filter((row) => row.elapsed !== undefined);
  /** @param {CaseRow} row */
  const failKinds = (row) => [...new Set(row.actions.flatMap((action) => action.fail_kind ?? []))].join(", ");
  /** @param {CaseRow[]} shown @param {Column<CaseRow>[]} further */
  const table = (shown, ...further) =>
    testTable({
      rows: shown,
      columns: [
        badgeColumn("status", (row) => (row.flaky ? "flaky" : row.status)),
        testColumn,
        ...further,
        figureColumn(
          "elapsed",
          (row) => row.elapsed,
          (value) => `${figure(value)} s`,
        ),
      ],
      facet: { name: "is", of: (row) => (row.flaky ? ["flaky", row.status] : [row.status]), label: badge },
      detail: (row) => el("div", { class: "case" }, caseFacts(row)),
    });
  const tests = () => [
    table(
      rows,
      minor(textColumn("failure", (row) => failKinds(row) || undefined)),
      minor(figureColumn("attempts", (row) => row.actions.length)),
    ),
  ];
  const slowest = () => {
    timed.sort((a, b) => (b.elapsed ?? 0) - (a.elapsed ?? 0));
    return [table(timed, shareColumn(timed[0].elapsed ?? 0))];
  };
  return [
    ...tabs([
      { name: "tests", count: rows.length, build: tests },
      { name: "slowest", count: timed.length, build: slowest },
    ]),
    el("section", { class: "card context" }, el("h2", {}, "The build"), factList(buildFacts(build))),
  ];
}

/**
 * Each case with its facts, failures first.
 * @param {Cube["facts"]} facts
 */
function caseRows(facts) {
  /** @param {{case_id: string}} row */
  const caseOf = (row) => row.case_id;
  const actionsOf = groupBy(facts.actions, caseOf);
  const assertsOf = groupBy(facts.asserts, caseOf);
  const telemetryOf = groupBy(facts.telemetry, caseOf);
  const rows = facts.cases.map(
    /** @returns {CaseRow} */ ({ case_id, item_id, test_name, status }) => {
      const actions = actionsOf.get(case_id) ?? [];
      const telemetry = telemetryOf.get(case_id);
      const times = telemetry?.flatMap((t) => (t.name === "elapsed" && t.unit === "s" ? (t.value ?? []) : [])) ?? [];
      const flaky = status === "pass" && actions.some((action) => action.status === "fail");
      const elapsed = times.length > 1 ? median(times) : times.at(0);
      return {
        case_id,
        item_id,
        test_name,
        status,
        actions,
        asserts: assertsOf.get(case_id),
        telemetry,
        flaky,
        elapsed,
      };
    },
  );
  /** @param {CaseRow} row */
  const rank = (row) => urgency(row.flaky ? "flaky" : row.status);
  return rows.sort((a, b) => rank(a) - rank(b));
}

/**
 * @param {number} longest
 * @returns {Column<CaseRow>}
 */
function shareColumn(longest) {
  /** @param {CaseRow} row */
  const cell = ({ elapsed = 0 }) => {
    const bar = svg("rect", { width: `${elapsed > 0 ? (100 * elapsed) / longest : 0}%`, height: 10, rx: 2 });
    return svg("svg", { class: "picture", height: 10, "aria-hidden": "true" }, bar);
  };
  return { name: "share", title: "against the slowest", kind: "bar minor", cell };
}
