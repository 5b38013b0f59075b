// What the tables of tests have in common.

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
 * @template {Test} Row
 * @param {Partial<TableOptions<Row>> & {rows: Row[], columns: Column<Row>[]}} options
 */
export function testTable(options) {
  const id = options.id ?? testId;
  return new Table({ noun: "tests", id, text: id, ...options }).element;
}

/**
 * The statuses of tests in two builds, new failures first.
 * @template {StatusChange} Row
 * @param {Row[]} statuses
 * @param {ChangeNames} changes
 * @param {(row: Row) => Child} detail
 */
export function changeTable(statuses, changes, detail) {
  /** @param {Row} row */
  const change = (row) => changes[row.baseline_status][row.candidate_status] ?? "";
  return testTable({
    rows: statuses.filter(change).sort((a, b) => urgency(change(a)) - urgency(change(b))),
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
