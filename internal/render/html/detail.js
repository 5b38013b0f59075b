import { el } from "../web/page/assets/dom.js";
import { linkTo } from "../web/page/assets/fragment.js";
import { plots } from "./plots.js";
import { badge } from "./verdict.js";

/** @import {Case, Metric} from "./data.js" */

/**
 * All that is known of one benchmark.
 * @param {Case} c
 */
export function caseDetail({ id, method, notes, messages = [], metrics = [] }) {
  const stage = el("div", { class: "stage" });
  /** @param {Metric} metric */
  const show = (metric) => stage.replaceChildren(...plots(metric));
  // Start with the metric that made the case worse.
  const first = metrics.find((m) => m.verdict === "worse") ?? metrics.at(0);
  if (first) show(first);
  return el(
    "div",
    { class: "case" },
    notes &&
      el(
        "ul",
        { class: "notes" },
        notes.map((note) => el("li", {}, note)),
      ),
    messages.map(([what, text]) => el("figure", {}, el("figcaption", {}, what), el("pre", { tabindex: 0 }, text))),
    first && stage,
    first && metricTable(id, metrics, first, show),
    el(
      "p",
      { class: "faint" },
      el("a", { href: linkTo({ open: id }) }, "Link"),
      ` · ${id.replace(/^"" /, "")}`,
      method && ` · ${method}`,
    ),
  );
}

/**
 * @param {string} id
 * @param {Metric[]} metrics
 * @param {Metric} first
 * @param {(metric: Metric) => void} show
 */
function metricTable(id, metrics, first, show) {
  const columns = [
    ["metric", "metric"],
    ["figure", "base"],
    ["figure", "head"],
    ["figure", "change"],
    ["bounds", "95% interval"],
    ["judged", "verdict"],
  ];
  const rows = metrics.map((m) => {
    const choice = el("input", { type: "radio", name: id, checked: m === first });
    choice.addEventListener("change", () => show(m));
    const unit = m.unit !== m.name && el("span", { class: "faint" }, m.unit);
    const name = el("label", {}, metrics.length > 1 && choice, el("span", {}, `${m.name} `, unit));
    const cells = [name, m.base, m.head, m.change, m.interval, m.verdict && badge(m.verdict)];
    return el("tr", {}, ...cells.map((cell, i) => el("td", { class: columns[i][0] }, cell)));
  });
  const headings = columns.map(([kind, title]) => el("th", { scope: "col", class: kind }, title));
  const table = el("table", { class: "metrics" }, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, rows));
  return el("div", { class: "scrolls" }, table);
}
