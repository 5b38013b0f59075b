// The explicit pairs of an index.

import { el } from "../../page/assets/dom.js";
import { goTo } from "../../page/assets/fragment.js";
import { factList } from "../../page/assets/parts.js";
import { changeTable } from "./columns.js";
import { groupBy } from "./data.js";
import { buildLink } from "./links.js";
import { testHistory } from "./stability.js";
import { chosen, selector } from "./views.js";
import { visible } from "./words.js";

/** @import {ChangeNames, Pair} from "./data.js" */
/** @import {Histories} from "./histories.js" */

/**
 * The changes of one pair, by default the last in the order of builds.
 * @param {Histories} histories
 * @param {ChangeNames} changes
 */
export function pairView(histories, changes) {
  const { pairs, build_order } = histories.index;
  const pairsFrom = groupBy(pairs, (pair) => pair.baseline_build_id);
  const baselines = build_order.filter((build) => pairsFrom.has(build));
  const from = (/** @type {string | null} */ build) => pairsFrom.get(build ?? "") ?? [];
  let offered = pairs;
  /** @param {Pair} pair */
  const go = (pair) => goTo({ baseline: [pair.baseline_build_id], candidate: [pair.candidate_build_id], open: [] });
  const baseline = selector("baseline", (at) => go(from(baselines[at])[0]));
  const candidate = selector("candidate", (at) => go(offered[at]));
  const body = chosen(
    (fragment) =>
      fragment.has("baseline") || fragment.has("candidate")
        ? from(fragment.get("baseline")).find((pair) => pair.candidate_build_id === fragment.get("candidate"))
        : from(baselines[baselines.length - 1])[0],
    (pair) => {
      offered = from(pair?.baseline_build_id ?? null);
      baseline.show(baselines.map(visible), baselines.indexOf(pair?.baseline_build_id ?? ""));
      candidate.show(
        offered.map((p) => visible(p.candidate_build_id)),
        pair ? offered.indexOf(pair) : -1,
      );
      return pair ? pairChanges(histories, pair, changes) : [el("p", { class: "card" }, "The index has no such pair.")];
    },
  );
  return [el("div", { class: "choices" }, baseline.element, candidate.element), body];
}

/**
 * @param {Histories} histories
 * @param {Pair} pair
 * @param {ChangeNames} changes
 */
function pairChanges(histories, { baseline_build_id, candidate_build_id, compare_artifact }, changes) {
  const rows = histories.index.test_stability.map((test) => ({
    item_id: test.item_id,
    test_name: test.test_name,
    baseline_status: histories.outcome(test, baseline_build_id).status,
    candidate_status: histories.outcome(test, candidate_build_id).status,
    test,
  }));
  const facts = factList([
    ["pair", [buildLink(baseline_build_id), " → ", buildLink(candidate_build_id)]],
    ["artifact", el("code", {}, visible(compare_artifact))],
  ]);
  const hint = el(
    "p",
    { class: "faint" },
    "Messages and metrics are in the artifact, which tare view --compare shows.",
  );
  return [
    el("section", { class: "card case" }, facts, hint),
    rows.length > 0 && changeTable(rows, changes, ({ test }) => testHistory(histories, test)),
  ];
}
