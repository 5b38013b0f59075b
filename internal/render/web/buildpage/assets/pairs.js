// The explicit pairs of an index.

import { el } from "../../page/assets/dom.js";
import { goTo, writeFragment } from "../../page/assets/fragment.js";
import { factList } from "../../page/assets/parts.js";
import { changeTable } from "./columns.js";
import { groupBy, testId } from "./data.js";
import { buildLink } from "./links.js";
import { testHistory } from "./stability.js";
import { chosen, selector } from "./views.js";
import { badge, visible } from "./words.js";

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
  // Whoever picks a pair with the selectors may want the next, so the page stays where it is.
  let picked = false;
  /** @param {Pair} pair */
  const go = (pair) => {
    picked = true;
    goTo({ baseline: [pair.baseline_build_id], candidate: [pair.candidate_build_id], open: [] });
  };
  const baseline = selector("baseline", (at) => go(from(baselines[at])[0]));
  const candidate = selector("candidate", (at) => go(offered[at]));
  const choices = el("div", { class: "choices" }, baseline.element, candidate.element);
  const body = chosen(
    (fragment) => {
      if (!fragment.has("baseline") && !fragment.has("candidate")) return from(baselines[baselines.length - 1])[0];
      const pair = from(fragment.get("baseline")).find((p) => p.candidate_build_id === fragment.get("candidate"));
      if (pair && !picked && !fragment.has("open")) land(histories, pair, fragment, choices);
      picked = false;
      return pair;
    },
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
  return [choices, body];
}

/**
 * Takes the reader of a link past the conclusion, which is about all builds: to the pair's first new failure,
 * or else to the pair.
 * @param {Histories} histories
 * @param {Pair} pair
 * @param {URLSearchParams} fragment
 * @param {Element} top
 */
function land(histories, pair, fragment, top) {
  const filters = fragment.getAll("is");
  const isNarrowed =
    ["q", "sort", "page"].some((key) => fragment.has(key)) || (filters.length > 0 && !filters.includes("new failure"));
  const failure = histories.index.test_stability.find(
    (test) =>
      histories.outcome(test, pair.candidate_build_id).status === "fail" &&
      histories.outcome(test, pair.baseline_build_id).status !== "fail",
  );
  // The table goes to the row that the address opens.
  if (failure && !isNarrowed) writeFragment({ open: [testId(failure)] });
  else queueMicrotask(() => top.scrollIntoView());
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
  /** @param {(typeof rows)[0]} row */
  const detail = ({ test, baseline_status, candidate_status }) => {
    // The selectors may have scrolled out of sight.
    const sides = [
      ["baseline", [buildLink(baseline_build_id), " ", badge(baseline_status)]],
      ["candidate", [buildLink(candidate_build_id), " ", badge(candidate_status)]],
    ];
    return el("div", { class: "case" }, el("div", { class: "sides" }, factList(sides)), testHistory(histories, test));
  };
  return [el("section", { class: "card case" }, facts, hint), rows.length > 0 && changeTable(rows, changes, detail)];
}
