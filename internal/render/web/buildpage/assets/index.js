// The page of a set of builds.

import { Table } from "../../page/assets/table.js";
import { figureColumn, minor, textColumn } from "./columns.js";
import { Histories } from "./histories.js";
import { lineageView } from "./lineage.js";
import { buildColumn, pairLink } from "./links.js";
import { pairView } from "./pairs.js";
import { stabilityView } from "./stability.js";
import { tabs } from "./views.js";

/** @import {TableOptions} from "../../page/assets/table.js" */
/** @import {ChangeNames, Index, Pair, Relation} from "./data.js" */

/**
 * @param {Index} index
 * @param {ChangeNames} changes
 */
export function indexPage(index, changes) {
  const histories = new Histories(index);
  const { builds, relations } = index;
  const { tests, pairs } = histories;
  return tabs([
    ...(tests.length > 0 ? [{ name: "tests", count: tests.length, build: () => stabilityView(histories) }] : []),
    ...(pairs.length > 0 ? [{ name: "compare", build: () => pairView(histories, changes) }] : []),
    { name: "lineage", build: () => lineageView(histories) },
    { name: "builds", count: builds.length, build: () => buildList(histories) },
    { name: "relations", count: relations.length, build: () => relationList(relations) },
    { name: "pairs", count: pairs.length, build: () => pairList(pairs) },
  ]);
}

/**
 * A table whose rows hold links, and do not open.
 * @template Row
 * @param {Omit<TableOptions<Row>, "id">} options
 */
function linkTable(options) {
  return [new Table({ id: options.text, ...options }).element];
}

/** @param {Histories} histories */
function buildList(histories) {
  const { builds, build_order } = histories.index;
  const totals = histories.totals();
  /** @param {string} build */
  const meta = (build) =>
    Object.entries(builds[histories.place(build)].meta ?? {})
      .map((entry) => entry.join("="))
      .join(" · ");
  /** @param {string} status */
  const total = (status) =>
    figureColumn(status, (/** @type {string} */ build) => totals[status][histories.place(build)]);
  return linkTable({
    noun: "builds",
    rows: build_order,
    text: (build) => `${build} ${meta(build)}`,
    columns: [
      buildColumn("build", (build) => build),
      minor(textColumn("metadata", meta)),
      // Without histories the totals are unknown, not 0.
      ...(histories.tests.length > 0 ? ["fail", "pass", "skip"].map(total) : []),
    ],
  });
}

/** @param {Relation[]} relations */
function relationList(relations) {
  return linkTable({
    noun: "relations",
    rows: relations,
    text: (edge) => Object.values(edge).join(" "),
    columns: [
      buildColumn("from", (edge) => edge.from_build_id),
      textColumn("kind", (edge) => edge.relation_kind),
      buildColumn("to", (edge) => edge.to_build_id),
    ],
    facet: { name: "is", of: (edge) => [edge.relation_kind], label: (kind) => kind },
  });
}

/** @param {Pair[]} pairs */
function pairList(pairs) {
  return linkTable({
    noun: "pairs",
    rows: pairs,
    text: (pair) => Object.values(pair).join(" "),
    columns: [
      buildColumn("baseline", (pair) => pair.baseline_build_id),
      buildColumn("candidate", (pair) => pair.candidate_build_id),
      minor(textColumn("artifact", (pair) => pair.compare_artifact)),
      { name: "changes", title: "see", kind: "lead", cell: (pair) => pairLink(pair, "changes") },
    ],
  });
}
