import { el, grouped, wrapping } from "../web/page/assets/dom.js";
import { linkTo } from "../web/page/assets/fragment.js";
import { toneOf } from "./verdict.js";

/** @import {Packages} from "./data.js" */

// So many rows are sure to be seen without scrolling.
const packagesInSight = 6;

/**
 * The verdicts of each package. A name or a count is a link to its rows of the table.
 * @param {Packages} packages
 */
export function packageCounts({ verdicts, rows }) {
  const headings = ["package", ...verdicts].map((title) => el("th", { scope: "col" }, title));
  const lines = rows.map(([name, ...counts]) => {
    const cells = verdicts.map((verdict, i) => {
      const href = linkTo({ package: name, verdict });
      const label = `${counts[i]} ${verdict} in ${name}`;
      return el("td", {}, counts[i] && el("a", { class: toneOf(verdict), href, "aria-label": label }, counts[i]));
    });
    return el(
      "tr",
      {},
      el("th", { scope: "row" }, el("a", { href: linkTo({ package: name }) }, wrapping(name))),
      cells,
    );
  });
  const table = el("table", {}, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, lines));
  const more = rows.length > packagesInSight && el("small", {}, `${grouped(rows.length)} rows`);
  return el("section", { class: "card packages" }, el("h2", {}, "By package ", more), el("div", {}, table));
}
