import { labelWidth, linear, yAxis } from "../web/page/assets/axis.js";
import { el, grouped, picture, svg } from "../web/page/assets/dom.js";
import { followLink, linkTo } from "../web/page/assets/fragment.js";
import { listedMetrics } from "./data.js";
import { toneOf } from "./verdict.js";

/** @import {Case} from "./data.js" */
/** @import {ChangeAxis} from "../web/page/assets/interval.js" */

// Fewer changes than this are seen at a glance in the table.
const fewestForOverview = 16;

/**
 * The change that gave each benchmark its verdict, in one picture, from the lowest to the highest.
 * @param {Case[]} cases
 * @param {ChangeAxis} axis
 */
export function overview(cases, axis) {
  const changes = cases.flatMap((c) => {
    const m = listedMetrics(c).at(0);
    return m?.estimate === undefined ? [] : [{ c, m, estimate: m.estimate }];
  });
  if (changes.length < fewestForOverview) return undefined;
  changes.sort((a, b) => a.estimate - b.estimate);

  const height = 170;
  const y = axis.scale(height - 8, 8);
  const roomy = y(0) - y(axis.threshold) > 6;
  const marks = axis.marks(axis.limit, ...(roomy ? [axis.threshold] : []));
  // A change past the end of the axis is drawn at the end.
  const [bottom, top] = marks;
  if (changes[0].estimate < -axis.limit) bottom.label = `≤ ${bottom.label}`;
  if (changes[changes.length - 1].estimate > axis.limit) top.label = `≥ ${top.label}`;
  const left = labelWidth(marks);
  const plot = picture(`The changes of ${changes.length} benchmarks, which the table lists too`, height, (width) => {
    const x = linear(-0.5, changes.length - 0.5, left, width);
    // One path for each tone, since thousands of elements would be slow.
    const paths = ["plain", "wary", "good", "bad"].flatMap((tone) => {
      let ranges = "";
      let points = "";
      changes.forEach(({ m, estimate }, i) => {
        if (toneOf(m.verdict) !== tone) return;
        ranges += `M${x(i).toFixed(1)} ${y(m.low ?? estimate).toFixed(1)}V${y(m.high ?? estimate).toFixed(1)}`;
        points += `M${x(i).toFixed(1)} ${y(estimate).toFixed(1)}h0`;
      });
      const thickness = Math.max(2.5, Math.min(7, width / changes.length));
      return [
        svg("path", { class: `ranges ${tone}`, d: ranges, "stroke-width": thickness / 3 }),
        svg("path", { class: `points ${tone}`, d: points, "stroke-width": thickness }),
      ];
    });
    const across = { x1: left, x2: width, y1: y(0), y2: y(0) };
    return [
      yAxis(marks, y, left, width),
      svg("line", { class: "band", ...across, "stroke-width": y(-axis.threshold) - y(axis.threshold) }),
      svg("line", { class: "zero", ...across }),
      paths,
    ];
  });

  const hint = `${grouped(changes.length)} benchmarks. Click one to open it.`;
  const caption = el("p", { class: "faint pointed" }, hint);
  /** @param {MouseEvent} event */
  const under = ({ clientX }) => {
    const box = plot.getBoundingClientRect();
    return changes[Math.round(linear(box.left + left, box.right, -0.49, changes.length - 0.51)(clientX))];
  };
  plot.addEventListener("pointermove", (event) => {
    const { c, m } = under(event);
    caption.textContent = `${m.label ?? m.verdict}: ${m.name} ${m.change} in ${c.name}`;
  });
  plot.addEventListener("pointerleave", () => caption.replaceChildren(hint));
  plot.addEventListener("click", (event) => followLink(linkTo({ open: under(event).c.id })));
  return el("section", { class: "card overview" }, el("h2", {}, "Every change"), caption, plot);
}
