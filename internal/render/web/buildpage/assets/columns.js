// What the tables of tests have in common.

import { el } from "../../page/assets/dom.js";
import { Table } from "../../page/assets/table.js";
import { testId } from "./data.js";
import { badge, figure, testName, urgency, visible } from "./words.js";

/** @import {Child} from "../../page/assets/dom.js" */
/** @import {Column, TableOptions} from "../../page/assets/table.js" */
/** @import {ChangeNames, StatusChange, Test} from "./data.js" */

/** @type {Column<Test>} */
export const testColumn = { name: "test", title: "test", opens: true, cell: testName, sortBy: (t) => t.test_name };

/**
 * @template Row
 * @param {string} name
 * @param {(row: Row) => string} of
 * @returns {Column<Row>}
 */
export function badgeColumn(name, of) {
  return { name, title: name, kind: "lead", cell: (row) => badge(of(row)), sortBy: (row) => urgency(of(row)) };
}

/**
 * @template Row
 * @param {string} name
 * @param {(row: Row) => string | undefined} of
 * @returns {Column<Row>}
 */
export function textColumn(name, of) {
  return { name, title: name, kind: "text", cell: (row) => visible(of(row) ?? ""), sortBy: of };
}

/**
 * @template Row
 * @param {string} name
 * @param {(row: Row) => number | undefined} of
 * @returns {Column<Row>}
 */
export function figureColumn(name, of, write = figure) {
  /** @param {Row} row */
  const cell = (row) => {
    const value = of(row);
    return value !== undefined && write(value);
  };
  return { name, title: name, kind: "figure", descending: true, cell, sortBy: of };
}

/**
 * A narrow screen leaves such a column to the row's detail.
 * @template Row
 * @param {Column<Row>} column
 */
export function minor(column) {
  return { ...column, kind: `${column.kind} minor` };
}

/**
 * Go prints the benchmark "BenchmarkDecode cpu=2" as "BenchmarkDecode-2".
 * @param {Test} test
 */
function printedNames({ test_name }) {
  const match = /^(Benchmark\S*) cpu=(\d+)$/.exec(test_name);
  return match ? [["", match[1], `-${match[2]}`]] : [];
}

/**
 * @template {Test} Row
 * @param {Partial<TableOptions<Row>> & {rows: Row[], columns: Column<Row>[]}} options
 */
export function testTable(options) {
  const id = options.id ?? testId;
  const { detail } = options;
  return new Table({
    noun: "tests",
    id,
    text: id,
    spellings: printedNames,
    ...options,
    detail: detail && ((row, opening) => el("div", { class: "linked" }, opening.link(), detail(row, opening))),
  }).element;
}

/**
 * The statuses of tests in two builds, new failures first.
 * @template {StatusChange} Row
 * @param {Row[]} statuses
 * @param {ChangeNames} changes
 * @param {(row: Row) => Child} detail
 * @param {Test[]} [slower] passing tests that took much longer, in their order
 */
export function changeTable(statuses, changes, detail, slower = []) {
  const places = new Map(slower.map((test, i) => [testId(test), i]));
  const slowed = new Map(statuses.map((row) => [row, places.size > 0 ? places.get(testId(row)) : undefined]));
  /** @param {Row} row */
  const change = (row) =>
    slowed.get(row) === undefined ? (changes[row.baseline_status][row.candidate_status] ?? "") : "slower";
  /** @param {Row} a @param {Row} b */
  const byUrgency = (a, b) => urgency(change(a)) - urgency(change(b)) || (slowed.get(a) ?? 0) - (slowed.get(b) ?? 0);
  return testTable({
    rows: statuses.filter(change).sort(byUrgency),
    columns: [
      badgeColumn("change", change),
      testColumn,
      minor(textColumn("baseline", (row) => row.baseline_status)),
      minor(textColumn("candidate", (row) => row.candidate_status)),
    ],
    facet: { name: "is", of: (row) => [change(row)], label: badge },
    detail,
  });
}
