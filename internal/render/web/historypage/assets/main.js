import { el, grouped, svg } from "../../page/assets/dom.js";
import { linkTo } from "../../page/assets/fragment.js";
import { conclusion } from "../../page/assets/parts.js";
import { Table } from "../../page/assets/table.js";
import { trends } from "./trends.js";
import {
  about,
  badge,
  changeOf,
  commitLink,
  copyable,
  folded,
  levelsOf,
  named,
  rangeLink,
  remark,
  since,
  sinceCommit,
  toneOf,
  visible,
} from "./words.js";
import { placeName } from "./zoom.js";

/** @import {Data, Group, Member, Row} from "./data.js" */

/** @param {Data} data */
export function main(data) {
  const { groups, older, drifts } = data.summary;
  /** @param {Member} drift */
  const driftLine = (drift) =>
    memberLine(data, drift, [" over ", rangeLink(data, data.commits[drift.from], data.commits[drift.to])]);
  return [
    heading(data),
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

/**
 * The conclusion, with the benchmarks that are worse than they were.
 * @param {Data} data
 */
function heading(data) {
  const { headline, tone, details } = data.summary;
  const losses = data.rows.flatMap((row) =>
    row.standing && ["worse", "provisional"].includes(row.state)
      ? [{ ...row.standing, id: row.id, name: row.name, where: whereOf(row) }]
      : [],
  );
  const list = folded(losses, 5, "benchmarks", (loss) => memberLine(data, loss, [since(data, loss)]));
  const header = conclusion(headline, tone, details, losses.length > 0 && el("div", { class: "losses" }, list));
  if (data.project) header.querySelector("h1")?.prepend(el("span", { class: "project" }, `${visible(data.project)} `));
  return header;
}

/** @param {Row} row */
function whereOf({ note, what }) {
  return [note, what].filter(Boolean).join(" · ");
}

/** @param {Data} data @param {Group} group */
function groupItem(data, { from, to, bisect, members }) {
  return el(
    "li",
    { class: "group" },
    el("h3", {}, rangeLink(data, from, to), about(to)),
    folded(members, 3, "steps", (member) => memberLine(data, member)),
    bisect && copyable(bisect),
  );
}

/** @param {Data} data @param {Member} member @param {(Element | string)[]} [place] */
function memberLine(data, member, place) {
  const href = linkTo({ open: member.id, step: placeName(data.commits, member.largest ?? member.to) });
  const link = el("a", { class: "name", href }, named(member.name, member.where));
  const facts = el("span", {}, link, " ", levelsOf(member), place, remark(member));
  return el("li", { class: "shift" }, badge(member.state), changeOf(member), facts);
}

/** @param {Data} data */
function benchmarkTable(data) {
  const { commits, rows } = data;
  /** @param {Row} row its standing, if both of its levels were measured */
  const measured = ({ standing }) => (standing?.adjusted ? undefined : standing);
  return new Table({
    noun: "benchmarks",
    rows,
    id: (row) => row.id,
    text: (row) => [row.name, whereOf(row), ...(row.steps ?? []).map((at) => commits[at].id)].join(" "),
    spellings: (row) => [row.printed],
    facet: { name: "is", of: (row) => [row.state], label: badge },
    detail: (row, opening) => trends(data, row, opening.link()),
    columns: [
      { name: "state", title: "state", kind: "lead", cell: (row) => badge(row.state) },
      {
        name: "benchmark",
        title: "benchmark",
        opens: true,
        cell: (row) => named(row.name, whereOf(row)),
        sortBy: (row) => row.name,
      },
      { name: "trend", title: "trend", cell: sparkline },
      { name: "was", title: "was", kind: "figure spare", cell: (row) => visible(measured(row)?.before ?? "") },
      {
        name: "now",
        title: "now",
        kind: "figure spare",
        cell: (row) => visible(measured(row)?.after ?? row.latest),
      },
      {
        name: "change",
        title: "change",
        kind: "figure",
        cell: ({ standing }) => standing && changeOf(standing),
        sortBy: (row) => row.loss,
        descending: true,
      },
      {
        name: "since",
        title: "since",
        kind: "lead spare",
        cell: ({ standing }) => standing && commitLink(data, sinceCommit(data, standing)),
        sortBy: (row) => row.standing?.to,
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
