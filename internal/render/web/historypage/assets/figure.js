// One chart, with what the mouse and the keys do in it.

import { button, el, picture, svg } from "../../page/assets/dom.js";
import { plot, plotBottom, plotHeight, plotTop } from "./plot.js";
import {
  about,
  badge,
  changeOf,
  commitLink,
  copyable,
  folded,
  levelsOf,
  rangeLink,
  remark,
  since,
  visible,
} from "./words.js";
import { wholeStrip } from "./zoom.js";

/** @import {Chart, Data} from "./data.js" */
/** @import {Trace} from "./levels.js" */
/** @import {View} from "./trends.js" */

/**
 * @param {Data} data
 * @param {Chart} chart
 * @param {Trace[]} traces
 * @param {View} view
 */
export function figure(data, chart, traces, view) {
  const [from, to] = view.range;
  const measured = [...new Set(traces.flatMap(({ at }) => at))]
    .filter((at) => from <= at && at <= to)
    .sort((a, b) => a - b);
  const title = visible(`${chart.metric || "value"}${chart.ratio ? " against the pinned revision" : ""}`);
  const cursor = svg("g", { class: "cursor" });
  const brush = svg("rect", { class: "brush", y: plotTop, height: plotBottom - plotTop });
  const readout = el("div", { class: "readout", "aria-live": "polite" });
  /** @type {ReturnType<typeof plot> | undefined} */
  let drawn;
  /** @type {number | undefined} */
  let pressed;

  /** @param {number} commit */
  const nearest = (commit) =>
    measured.reduce((best, at) => (Math.abs(at - commit) < Math.abs(best - commit) ? at : best), measured[0]);
  let pointed = nearest(view.cursor ?? to);
  const point = (at = pointed, marked = true) => {
    if (at === undefined) return readout.replaceChildren("No values in this range.");
    pointed = at;
    const here = traces.map((trace) => ({ trace, point: trace.at.indexOf(at) })).filter(({ point }) => point >= 0);
    readout.replaceChildren(
      el("p", { class: "pointed" }, commitLink(data, data.commits[at]), about(data.commits[at])),
      el("p", { class: "keys" }, ...here.map(({ trace, point }) => reading(data, chart, trace, point, view.overlaid))),
    );
    if (!drawn || !marked) return;
    view.cursor = at;
    const { x, y } = drawn;
    cursor.replaceChildren(
      svg("line", { class: "zero", x1: x(at), x2: x(at), y1: plotTop, y2: plotBottom }),
      ...here.map(({ trace, point }) =>
        svg("circle", { class: trace.look, cx: x(at), cy: y(trace.values[point]), r: 4 }),
      ),
    );
  };
  point(pointed, false);

  const frame = picture(`${title} across commits`, plotHeight, (width) => {
    drawn = plot(chart, traces, data.commits, view, width);
    cursor.replaceChildren();
    if (document.activeElement === frame) point();
    return [drawn.nodes, brush, cursor];
  });
  Object.assign(frame, { className: "plot", tabIndex: 0, role: "application" });
  frame.ariaLabel = `${title}. The arrow keys move between commits, plus and minus zoom, and 0 shows all.`;
  /** @param {PointerEvent} event */
  const pixel = (event) => event.clientX - frame.getBoundingClientRect().left;
  /** @param {PointerEvent} event */
  const follow = (event) => {
    if (!drawn) return;
    point(nearest(drawn.commitAt(pixel(event))));
    brush.setAttribute("x", String(Math.min(pressed ?? 0, pixel(event))));
    brush.setAttribute("width", String(pressed === undefined ? 0 : Math.abs(pixel(event) - pressed)));
  };
  frame.onpointermove = follow;
  frame.onpointerdown = (event) => {
    if (event.button !== 0) return;
    pressed = pixel(event);
    frame.setPointerCapture(event.pointerId);
    follow(event);
  };
  frame.onpointerup = frame.onpointercancel = (event) => {
    const [start, end] = [pressed ?? pixel(event), pixel(event)].sort((a, b) => a - b);
    pressed = undefined;
    brush.removeAttribute("width");
    if (!drawn || event.type !== "pointerup" || end - start < 8) return;
    view.show(Math.round(drawn.commitAt(start)), Math.round(drawn.commitAt(end)));
  };
  frame.onfocus = () => point();
  frame.onkeydown = (event) => {
    /** @param {number} by */
    const move = (by) => point(measured[Math.max(0, Math.min(measured.length - 1, measured.indexOf(pointed) + by))]);
    const act = {
      ArrowLeft: () => move(event.shiftKey ? -10 : -1),
      ArrowRight: () => move(event.shiftKey ? 10 : 1),
      Home: () => move(-Infinity),
      End: () => move(Infinity),
      "+": () => view.zoom(0.5),
      "=": () => view.zoom(0.5),
      "-": () => view.zoom(2),
      0: () => view.zoom(Infinity),
    }[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  };

  const better = ["lower", "higher"].includes(chart.direction) && el("small", {}, ` ${chart.direction} is better`);
  const isZoomed = from > view.whole[0] || to < view.whole[1];
  return el(
    "figure",
    {},
    el("figcaption", {}, title, better),
    traces.map((trace) => standingLine(data, trace, view.overlaid)),
    frame,
    isZoomed && wholeStrip(chart, traces, view),
    readout,
    shiftList(data, traces, view),
  );
}

/** @param {Data} data @param {Trace} trace @param {boolean} overlaid */
function standingLine(data, { standing, label }, overlaid) {
  if (!standing) return undefined;
  const facts = [levelsOf(standing), since(data, standing), overlaid && ` · ${visible(label)}`, remark(standing)];
  return el("p", { class: "standing" }, badge(standing.state), " ", changeOf(standing), " ", facts);
}

/** @param {string} look */
export function swatch(look) {
  return svg("svg", { class: `swatch ${look}`, "aria-hidden": "true" }, svg("path", { class: "level", d: "M0 5h22" }));
}

/** @param {Data} data @param {Chart} chart @param {Trace} trace @param {number} point @param {boolean} overlaid */
function reading(data, chart, trace, point, overlaid) {
  /** @param {number} value */
  const text = (value) =>
    chart.ratio
      ? `${value > 0 ? "+" : ""}${value.toFixed(2)}%`
      : `${Math.abs(value) >= 1e4 ? Math.round(value) : Number(value.toPrecision(5))}${visible(chart.suffix)}`;
  const interval = trace.interval(point);
  const pin = trace.pins.filter(({ index }) => index <= point).at(-1);
  return el(
    "span",
    {},
    overlaid && [swatch(trace.look), `${visible(trace.label)} `],
    el("strong", {}, text(trace.values[point])),
    interval && el("span", { class: "faint" }, ` (${interval.map(text).join(" … ")})`),
    pin && [" against ", commitLink(data, { id: pin.commit })],
  );
}

/** @param {Data} data @param {Trace[]} traces @param {View} view */
function shiftList(data, traces, { overlaid, step, showStep }) {
  const shifts = traces
    .flatMap(({ label, events }) => events.map((shift) => ({ label, shift })))
    .sort((a, b) => b.shift.to - a.shift.to);
  // Overlaid lines often step at one commit.
  const commands = new Set([""]);
  // The step that is looked at is never folded away.
  const unfolded = Math.max(3, shifts.findIndex(({ shift }) => shift === step) + 1);
  return folded(shifts, unfolded, "changes", ({ label, shift }) => {
    const { bisect = "" } = shift;
    const { subject } = data.commits[shift.to];
    const range = rangeLink(data, data.commits[shift.from], data.commits[shift.to]);
    const zoom = button({ class: "more zoom-step" }, () => showStep(shift), "Zoom");
    const rest = el(
      "div",
      {},
      [levelsOf(shift), shift.drift ? " by drift over " : " at ", range, overlaid && ` · ${visible(label)}`],
      [remark(shift), " ", zoom],
      !shift.drift && subject && el("p", { class: "faint" }, visible(subject)),
      !commands.has(bisect) && copyable(bisect),
    );
    commands.add(bisect);
    return el("li", { class: "shift" }, badge(shift.state), changeOf(shift), rest);
  });
}
