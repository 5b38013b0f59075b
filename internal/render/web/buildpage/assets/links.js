// Links between the views of an index.

import { el } from "../../page/assets/dom.js";
import { linkTo } from "../../page/assets/fragment.js";
import { testId } from "./data.js";
import { visible } from "./words.js";

/** @import {Column} from "../../page/assets/table.js" */
/** @import {Pair, Test} from "./data.js" */

/** @param {string} build */
export function buildLink(build) {
  return el("a", { href: linkTo({ view: "lineage", build }) }, visible(build));
}

/**
 * @param {Pair} pair
 * @param {string} text
 * @param {Test} [test] the one to land on, in place of the pair's first new failure
 */
export function pairLink({ baseline_build_id: baseline, candidate_build_id: candidate }, text, test) {
  const href = linkTo({ view: "compare", baseline, candidate, ...(test && { open: testId(test) }) });
  return el("a", { href }, visible(text));
}

/**
 * @template Row
 * @param {string} name
 * @param {(row: Row) => string | undefined} of
 * @returns {Column<Row>}
 */
export function buildColumn(name, of) {
  /** @param {Row} row */
  const cell = (row) => {
    const build = of(row);
    return build && buildLink(build);
  };
  return { name: name.replace(" ", "-"), title: name, kind: "text", cell, sortBy: of };
}
