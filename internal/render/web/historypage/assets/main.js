import { el, grouped, svg } from "../../page/assets/dom.js";
import { linkTo } from "../../page/assets/fragment.js";
import { conclusion } from "../../page/assets/parts.js";
import { Table } from "../../page/assets/table.js";
import { trends } from "./trends.js";
import { about, badge, changeOf, commitLink, copyable, folded, named, rangeLink, remark, toneOf } from "./words.js";

/** @import {Data, Group, Member, Row} from "./data.js" */

/** @param {Data} data */
export function main(data) {
  const { headline, tone, details, groups, older, drifts } = data.summary;
  /** @param {Member} drift */
  const driftLine = (drift) => memberLine(drift, rangeLink(data, data.commits[drift.from], data.commits[drift.to]));
  return [
    conclusion(headline, tone, details),
    groups.length > 0 &&
      el(
        "section",
        { class: "card recent" },
        el("h2", {}, "Recent steps"),
        folded(groups, 3, "ranges", (group) => groupItem(data, group)),
        older > 0 && el("p", { class: "faint" }, `The steps of ${grouped(older)} older ranges are in the trends.`),
      ),
    drifts.length > 0 &&
      el(
        "section",
        { class: "card drifts" },
        el("h2", {}, "Drift ", el("small", {}, "slow change that no one commit explains")),
        folded(drifts, 3, "drifts", driftLine),
      ),
    data.rows.length > 0 && benchmarkTable(data),
  ];
}

/** @param {Data} data @param {Group} group */
function groupItem(data, { from, to, bisect, members }) {
  return el(
    "li",
    { class: "group" },
    el("h3", {}, rangeLink(data, from, to), about(to)),
    folded(members, 3, "steps", (member) => memberLine(member)),
    bisect && copyable(bisect),
  );
}

/** @param {Member} member @param {Element} [range] */
function memberLine(member, range) {
  const link = el("a", { class: "name", href: linkTo({ open: member.id }) }, named(member.name, member.where));
  // A link to the present address would do nothing.
  link.addEventListener("click", () => link.hash === location.hash && dispatchEvent(new HashChangeEvent("hashchange")));
  const levels = el("span", { class: "faint" }, ` · ${member.levels}${remark(member)} `);
  return el("li", { class: "shift" }, badge(member.state), changeOf(member), el("span", {}, link, levels, range));
}

/** @param {Data} data */
function benchmarkTable(data) {
  const { commits, rows } = data;
  return new Table({
    noun: "benchmarks",
    rows,
    id: (row) => row.id,
    text: (row) => [row.id, row.what, ...(row.steps ?? []).map((at) => commits[at].id)].join(" "),
    facet: { name: "is", of: (row) => [row.state], label: badge },
    detail: (row) => trends(data, row),
    columns: [
      { name: "state", title: "state", kind: "lead", cell: (row) => badge(row.state) },
      {
        name: "benchmark",
        title: "benchmark",
        opens: true,
        cell: (row) => named(row.name, [row.note, row.what].filter(Boolean).join(" · ")),
        sortBy: (row) => row.name,
      },
      { name: "trend", title: "trend", cell: sparkline },
      { name: "latest", title: "latest", kind: "figure spare", cell: (row) => row.latest },
      {
        name: "change",
        title: "change",
        kind: "figure",
        cell: ({ event }) => event && changeOf(event),
        sortBy: (row) => row.event?.size,
        descending: true,
      },
      {
        name: "at",
        title: "at",
        kind: "lead spare",
        cell: ({ event }) => event && commitLink(data, commits[event.to]),
        sortBy: (row) => row.event?.to,
        descending: true,
      },
      {
        name: "overall",
        title: "overall",
        kind: "figure spare",
        cell: (row) => row.overall,
        sortBy: (row) => row.overallSize,
        descending: true,
      },
    ],
  }).element;
}

/** @param {Row} row */
function sparkline({ spark, state }) {
  let [x, d] = [0, ""];
  for (const stretch of spark.split("|")) {
    let pen = "M";
    for (const letter of stretch) {
      if (letter !== " ") {
        d += `${pen}${x} ${122 - letter.charCodeAt(0)}h0`;
        pen = "L";
      }
      x++;
    }
  }
  const box = { viewBox: `-0.5 -1 ${x} 27`, preserveAspectRatio: "none", "aria-hidden": "true" };
  return svg("svg", { class: `spark ${toneOf(state)}`, ...box }, svg("path", { d }));
}
