// Each test across the builds of an index.

import { el } from "../../page/assets/dom.js";
import { factList } from "../../page/assets/parts.js";
import { figureColumn, minor, testColumn, testTable } from "./columns.js";
import { HeatMap } from "./heatmap.js";
import { statesOf } from "./histories.js";
import { buildColumn, buildLink, pairLink } from "./links.js";
import { badge, counted, urgency } from "./words.js";

/** @import {Stability} from "./data.js" */
/** @import {Histories} from "./histories.js" */

/** @param {Histories} histories */
export function stabilityView(histories) {
  const map = new HeatMap(histories);
  const table = testTable({
    rows: histories.tests,
    columns: [
      {
        name: "state",
        title: "state",
        kind: "lead",
        cell: (test) => statesOf(test).map(badge),
        sortBy: (test) => urgency(statesOf(test)[0]),
      },
      testColumn,
      buildColumn("since", (test) => test.since_build),
      minor(buildColumn("first failing", (test) => test.first_failing_build)),
      minor(figureColumn("flips", (test) => test.flips)),
      minor(figureColumn("failures", (test) => test.failures)),
      minor(figureColumn("runs", (test) => test.runs)),
    ],
    facet: { name: "is", of: statesOf, label: badge },
    matched: (tests) => map.show(tests),
    detail: (test) => testHistory(histories, test),
  });
  return [map.element, table];
}

/**
 * @param {Histories} histories
 * @param {Stability} test
 */
export function testHistory(histories, test) {
  const { build_order } = histories.index;
  /** @type {string[][]} */
  const stretches = [];
  for (const build of build_order) {
    const last = stretches.at(-1);
    if (last && histories.outcome(test, last[0]) === histories.outcome(test, build)) last.push(build);
    else stretches.push([build]);
  }
  const lines = stretches.map((builds) => {
    const { status, words } = histories.outcome(test, builds[0]);
    const rest = builds.length > 1 ? [" … ", buildLink(builds[builds.length - 1])] : [];
    const note = el("span", { class: "faint" }, ` ${words} in ${counted(builds.length, "build")}`);
    return [badge(status), [buildLink(builds[0]), ...rest, note]];
  });
  const steps = histories.pairs.flatMap((pair) => {
    const builds = [pair.baseline_build_id, pair.candidate_build_id];
    const [before, after] = builds.map((build) => histories.outcome(test, build).status);
    if (before === after) return [];
    return [[`${before} to ${after}`, pairLink(pair, builds.join(" → "), after === "fail" ? test : undefined)]];
  });
  /** @param {string} title @param {Parameters<typeof factList>[0]} facts */
  const list = (title, facts) =>
    facts.length > 0 && el("figure", {}, el("figcaption", {}, title), el("div", { class: "tall" }, factList(facts)));
  return el(
    "div",
    { class: "case" },
    el("p", {}, `Failed in ${test.failures} of ${counted(test.runs, "build")}, with ${counted(test.flips, "flip")}.`),
    el("div", { class: "figures" }, list("History", lines), list("Pairs in which it changed", steps)),
  );
}
