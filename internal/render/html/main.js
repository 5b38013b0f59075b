import { el } from "../web/page/assets/dom.js";
import { writeFragment } from "../web/page/assets/fragment.js";
import { ChangeAxis } from "../web/page/assets/interval.js";
import { conclusion, factList, sideBySide } from "../web/page/assets/parts.js";
import { anyChange, caseTable } from "./cases.js";
import { sideNames } from "./data.js";
import { overview } from "./overview.js";

/** @import {Report} from "./data.js" */

/** @param {Report} report */
export function main(report) {
  const { headline, tone, details = [], notes = [], subjects = [] } = report;
  const listed = report.cases.flatMap((c) => c.metrics?.filter((m, i) => i === 0 || m.listed) ?? []);
  const axis = new ChangeAxis(listed, report.threshold);
  if (report.cases.length === 1 && !location.hash) writeFragment({ open: [report.cases[0].id] });
  return [
    conclusion(headline, tone, details, factList([...subjects, ...notes.map((note) => ["note", note])])),
    overview(report.cases, axis),
    caseTable(report.cases, axis),
    context(report),
    anyChange(report.cases) && guide(report),
  ];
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
