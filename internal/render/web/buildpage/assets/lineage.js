// One build of an index, with its relations and its failures.

import { el } from "../../page/assets/dom.js";
import { goTo } from "../../page/assets/fragment.js";
import { factList } from "../../page/assets/parts.js";
import { badgeColumn, minor, testColumn, testTable, textColumn } from "./columns.js";
import { groupBy } from "./data.js";
import { buildFacts } from "./facts.js";
import { statesOf } from "./histories.js";
import { buildLink, pairLink } from "./links.js";
import { testHistory } from "./stability.js";
import { chosen, selector } from "./views.js";
import { badge, urgency, visible } from "./words.js";

/** @import {Index, Relation, Stability} from "./data.js" */
/** @import {Histories} from "./histories.js" */

/** @param {Histories} histories */
export function lineageView(histories) {
  const { index } = histories;
  const order = index.build_order;
  const choice = selector("build", (at) => goTo({ build: [order[at]], open: [] }));
  const body = chosen(
    (fragment) => fragment.get("build") ?? order[0],
    (build) => {
      choice.show(order.map(visible), order.indexOf(build));
      if (!order.includes(build)) return [el("p", { class: "card" }, "The index has no such build.")];
      const tests = histories.tests.length > 0 && buildTests(histories, build);
      return [neighbours(index, build), tests, aboutBuild(histories, build)];
    },
  );
  return [el("div", { class: "choices" }, choice.element), body];
}

/**
 * @param {Index} index
 * @param {string} build
 */
function neighbours({ relations, pairs }, build) {
  /** @param {Relation} edge */
  const line = ({ from_build_id: from, to_build_id: to, relation_kind }) => {
    const pair =
      relation_kind === "previous" && pairs.find((p) => p.baseline_build_id === from && p.candidate_build_id === to);
    return el("li", {}, buildLink(from === build ? to : from), pair && [" · ", pairLink(pair, "changes")]);
  };
  // A bare "previous" before a later build would read as if that one came first.
  /** @param {Relation} edge */
  const label = ({ from_build_id: from, relation_kind: kind }) =>
    kind === "previous" && from === build ? "previous to" : kind;
  /** @param {string} title @param {Relation[]} edges */
  const side = (title, edges) => {
    const kinds = [...groupBy(edges, label)];
    const lists = kinds.map(([kind, some]) => [kind, el("ul", { class: "tall" }, some.map(line))]);
    return el(
      "figure",
      {},
      el("figcaption", {}, title),
      edges.length > 0 ? factList(lists) : el("p", { class: "faint" }, "None"),
    );
  };
  return el(
    "section",
    { class: "card case lineage" },
    el("h2", {}, `Relations of ${visible(build)}`),
    el(
      "div",
      { class: "figures" },
      side(
        "From others to this build",
        relations.filter((edge) => edge.to_build_id === build),
      ),
      side(
        "From this build to others",
        relations.filter((edge) => edge.from_build_id === build),
      ),
    ),
    relations.length === 0 && relationHelp(),
  );
}

function relationHelp() {
  const example = '{"relations": [{"from_build_id": "b1", "relation_kind": "previous", "to_build_id": "b2"}]}';
  return [
    el("p", {}, "This index has no relations, and tare infers none. Give tare compare --meta a file like this:"),
    el("pre", {}, example),
    el("p", { class: "faint" }, "The kinds are previous, parent, child, shard and subbuild."),
  ];
}

/**
 * The tests of a build, failures first.
 * @param {Histories} histories
 * @param {string} build
 */
function buildTests(histories, build) {
  const status = (/** @type {Stability} */ test) => histories.outcome(test, build).status;
  /** @param {Stability} test */
  const overall = (test) => (test.since_build === build ? `${test.state} by this build` : statesOf(test).join(", "));
  const byStatus = [...groupBy(histories.tests, status)].filter(([name]) => name !== "missing");
  return testTable({
    rows: byStatus.sort(([a], [b]) => urgency(a) - urgency(b)).flatMap(([, tests]) => tests),
    columns: [
      badgeColumn("status", status),
      testColumn,
      minor(textColumn("here", (test) => histories.outcome(test, build).words)),
      minor(textColumn("overall", overall)),
    ],
    facet: { name: "is", of: (test) => [status(test)], label: badge },
    detail: (test) => testHistory(histories, test),
  });
}

/**
 * @param {Histories} histories
 * @param {string} build
 */
function aboutBuild(histories, build) {
  const facts = buildFacts(histories.index.builds[histories.place(build)]);
  return el("section", { class: "card context" }, el("h2", {}, "The build"), factList(facts));
}
