import { el } from "../web/page/assets/dom.js";
import { listedMetrics, metricKey } from "./data.js";
import { plots } from "./plots.js";
import { metricBadge } from "./verdict.js";

/** @import {Opening} from "../web/page/assets/table.js" */
/** @import {Case, Metric} from "./data.js" */

/**
 * All that is known of one benchmark.
 * @param {Case} c
 * @param {Opening} opening
 */
export function caseDetail(c, { part, choose, link }) {
  const { id, selected, messages = [], metrics = [] } = c;
  const notes = [...(c.notes ?? []), ...(selected ? [selected] : [])].map((note) => el("li", {}, note));
  const stage = el("div", { class: "stage" });
  const method = el("span");
  /** @param {Metric} metric */
  const show = (metric) => {
    stage.replaceChildren(...plots(metric));
    method.textContent = metric.method ? ` · ${metric.method}` : "";
  };
  const deciding = listedMetrics(c).at(0);
  /** @param {Metric} metric */
  const pick = (metric) => {
    show(metric);
    choose(metric === deciding ? "" : metricKey(metric));
  };
  const first = metrics.find((m) => metricKey(m) === part) ?? deciding;
  if (first) show(first);
  return el(
    "div",
    { class: "case" },
    notes.length > 0 && el("ul", { class: "notes" }, notes),
    messages.map(([what, text]) => el("figure", {}, el("figcaption", {}, what), el("pre", { tabindex: 0 }, text))),
    first && stage,
    first && metricTable(id, metrics, first, pick),
    el("p", { class: "faint" }, link(), ` · ${id.replace(/^"" /, "")}`, method),
  );
}

/**
 * @param {string} id
 * @param {Metric[]} metrics
 * @param {Metric} first
 * @param {(metric: Metric) => void} pick
 */
function metricTable(id, metrics, first, pick) {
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
    choice.addEventListener("change", () => pick(m));
    const unit = m.unit !== m.name && el("span", { class: "faint" }, m.unit);
    const name = el("label", {}, metrics.length > 1 && choice, el("span", {}, `${m.name} `, unit));
    const remark = m.remark && el("small", { class: "remark" }, m.remark);
    const cells = [name, m.base, m.head, m.change, m.interval, [metricBadge(m), remark]];
    const line = el("tr", {}, ...cells.map((cell, i) => el("td", { class: columns[i][0] }, cell)));
    line.addEventListener("click", () => {
      if (!choice.checked) choice.click();
    });
    return line;
  });
  const headings = columns.map(([kind, title]) => el("th", { scope: "col", class: kind }, title));
  const table = el("table", { class: "metrics" }, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, rows));
  return el("div", { class: "scrolls" }, table);
}
