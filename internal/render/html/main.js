import { commandToCopy } from "../web/page/assets/clipboard.js";
import { el } from "../web/page/assets/dom.js";
import { writeFragment } from "../web/page/assets/fragment.js";
import { ChangeAxis } from "../web/page/assets/interval.js";
import { conclusion, factList, sideBySide } from "../web/page/assets/parts.js";
import { anyChange, caseTable } from "./cases.js";
import { listedMetrics, sideNames } from "./data.js";
import { newsList } from "./news.js";
import { overview } from "./overview.js";
import { packageCounts } from "./packages.js";

/** @import {Child} from "../web/page/assets/dom.js" */
/** @import {Report} from "./data.js" */

/** @param {Report} report */
export function main(report) {
  const axis = new ChangeAxis(report.cases.flatMap(listedMetrics), report.threshold);
  const summaries = [overview(report.cases, axis), report.packages && packageCounts(report.packages)].filter(Boolean);
  if (report.cases.length === 1 && !location.hash) writeFragment({ open: [report.cases[0].id] });
  return [
    // Without the summaries between them, the table's first rows are the news.
    heading(report, summaries.length > 0 && newsList(report)),
    summaries.length > 0 && el("div", { class: "abreast" }, summaries),
    caseTable(report.cases, axis),
    context(report),
    anyChange(report.cases) && guide(report),
  ];
}

/**
 * @param {Report} report
 * @param {Child} news
 */
function heading({ headline, tone, details = [], steps = [], notes = [], subjects = [] }, news) {
  const advice = steps.map(({ lead, command }) => el("div", {}, el("p", {}, lead), commandToCopy(command)));
  const facts = factList([...subjects, ...notes.map((note) => ["note", note])]);
  const body = el("div", { class: "abreast" }, news, el("div", { class: "steps" }, advice, facts));
  return conclusion(headline, tone, details, body);
}

/** @param {Report} report */
function context({ sides = [], run = [] }) {
  return el(
    "section",
    { class: "card context" },
    el("h2", {}, "What was compared"),
    sideBySide(sideNames, sides),
    factList(run),
  );
}

/** @param {Report} report */
function guide({ paired }) {
  return el(
    "footer",
    { class: "faint" },
    "A dot is the estimated change, its line the 95% interval, and the grey band the threshold, or a metric's floor if wider. ",
    "The axis is logarithmic beyond the band, and an arrowhead marks what lies past its end. ",
    paired && "Head is shown as base plus the change found in pairs; the plots have each side's own median.",
  );
}
