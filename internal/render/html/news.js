import { el, wrapping } from "../web/page/assets/dom.js";
import { linkTo } from "../web/page/assets/fragment.js";
import { listedMetrics, metricKey } from "./data.js";
import { metricBadge, toneOf } from "./verdict.js";

/** @import {Report} from "./data.js" */

/**
 * The few benchmarks to look at first, each a link to its row.
 * @param {Report} report
 */
export function newsList({ news, rest, cases }) {
  if (!news) return undefined;
  const items = news.map(({ at, row }) => {
    const c = cases[at];
    const m = listedMetrics(c).at(row);
    const href = linkTo({ open: c.id, ...(m && row > 0 && { metric: metricKey(m) }) });
    const change = m?.change && [`${m.name} `, el("b", { class: toneOf(m.verdict) }, m.change)];
    // An estimate that is not proved would be taken at its word.
    const doubt = m?.verdict === "unsure" && m.interval && el("span", { class: "faint" }, ` (${m.interval})`);
    return el(
      "li",
      {},
      metricBadge(m ?? c),
      el("span", {}, el("a", { href }, wrapping(c.name)), " ", el("span", { class: "amount" }, change, doubt)),
    );
  });
  return el(
    "div",
    {},
    el("ul", { class: "news" }, items),
    rest && el("p", { class: "faint" }, `Also in the table: ${rest}.`),
  );
}
