// Links between the views of an index.

import { el } from "../../page/assets/dom.js";
import { linkTo } from "../../page/assets/fragment.js";
import { visible } from "./words.js";

/** @import {Column} from "../../page/assets/table.js" */
/** @import {Pair} from "./data.js" */

/** @param {string} build */
export function buildLink(build) {
  return el("a", { href: linkTo({ view: "lineage", build }) }, visible(build));
}

/**
 * @param {Pair} pair
 * @param {string} text
 */
export function pairLink({ baseline_build_id: baseline, candidate_build_id: candidate }, text) {
  return el("a", { href: linkTo({ view: "compare", baseline, candidate }) }, visible(text));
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
