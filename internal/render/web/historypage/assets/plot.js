// Draws a chart. It holds no state.

import { labelWidth, linear, ticks, yAxis } from "../../page/assets/axis.js";
import { svg } from "../../page/assets/dom.js";
import { extent, within } from "./levels.js";
import { shortId, toneOf, visible } from "./words.js";

/** @import {Scale} from "../../page/assets/axis.js" */
/** @import {Chart, Commit, Shift} from "./data.js" */
/** @import {Trace} from "./levels.js" */

export const plotHeight = 250;
export const plotTop = 22;
export const plotBottom = plotHeight - 36;

/**
 * @param {Chart} chart
 * @param {Trace[]} traces
 * @param {Commit[]} commits
 * @param {{range: [number, number], outliers: boolean, step?: Shift}} view
 * @param {number} width
 */
export function plot(chart, traces, commits, { range, outliers, step }, width) {
  const [from, to] = range;
  const [low, high] = extent(traces, range, outliers, chart.ratio ? -100 : 0);
  const unit = chart.ratio ? "%" : visible(chart.suffix);
  // A long unit on every tick would take the plot's room, so it stands once beside them.
  const beside = unit.length > (width < 500 ? 4 : 7);
  const marks = ticks(low, high, 6).map(({ value, label }) => ({
    value,
    label: `${chart.ratio && value > 0 ? "+" : ""}${label}${beside ? "" : unit}`,
  }));
  const [left, right] = [Math.max(45, labelWidth(marks) + (beside ? 16 : 0)), width - 6];
  const x = linear(from - 0.5, to + 0.5, left, right);
  const y = linear(low, high, plotBottom, plotTop);
  const dotted = (right - left) / (to - from + 1) >= 4;
  const upright = `translate(10 ${(plotTop + plotBottom) / 2}) rotate(-90)`;
  /** @param {Shift} shift */
  const isStep = (shift) => !shift.drift && shift.to === step?.to && from <= shift.from && shift.to <= to;
  const nodes = [
    ...yAxis(marks, y, left, right),
    beside && svg("text", { class: "unit", transform: upright, "text-anchor": "middle" }, unit.trim()),
    ...commitAxis(commits, range, x, width, traces.some(({ events }) => events.some(isStep)) ? step : undefined),
    chart.ratio && low < 0 && high > 0 && svg("line", { class: "zero", x1: left, x2: right, y1: y(0), y2: y(0) }),
    ...traces.map((trace) =>
      drawTrace(trace, range, x, y, (value) => Number(value > high) - Number(value < low), dotted),
    ),
    ...drawMarks(traces, range, x, width),
  ];
  /** @param {number} pixel */
  const commitAt = (pixel) => linear(left, right, from - 0.5, to + 0.5)(pixel);
  return { nodes, x, y, commitAt };
}

/**
 * Names some of the commits. The two around a step come first, each on its side of it.
 * @param {Commit[]} commits
 * @param {[number, number]} range
 * @param {Scale} x
 * @param {number} width
 * @param {Shift} [step]
 */
function commitAxis(commits, [from, to], x, width, step) {
  /** @param {number} at */
  const label = (at) => shortId(commits[at].id).replace(/(?<=^.{19}).{2,}/u, "…");
  const labelRoom = 7 * Math.max(10, label(from).length, label(to).length);
  /** @param {number} at @param {number} middle @param {string} [kind] */
  const tick = (at, middle, kind) => [
    svg("line", { class: "zero", x1: x(at), x2: x(at), y1: plotBottom, y2: plotBottom + 4 }),
    svg("text", { class: kind, x: middle, y: plotBottom + 16, "text-anchor": "middle" }, label(at)),
    svg("text", { x: middle, y: plotBottom + 30, "text-anchor": "middle" }, commits[at].date),
  ];
  const nodes = [];
  let stepMiddle = -Infinity;
  if (step) {
    const half = labelRoom / 2 + 3;
    stepMiddle = Math.max(2 * half, Math.min(width - 2 * half, x(step.to - 0.5)));
    nodes.push(...tick(step.from, stepMiddle - half, "culprit"), ...tick(step.to, stepMiddle + half, "culprit"));
  }
  const every = Math.ceil((to - from + 1) / Math.max(1, Math.floor((width - 50) / (labelRoom + 40))));
  for (let at = from + Math.floor(every / 2); at <= to; at += every) {
    if (x(at) + labelRoom / 2 > width + 10) break;
    if (Math.abs(x(at) - stepMiddle) > 1.5 * labelRoom + 12) nodes.push(...tick(at, x(at)));
  }
  return nodes;
}

/**
 * @param {Trace} trace
 * @param {[number, number]} range
 * @param {Scale} x
 * @param {Scale} y
 * @param {(value: number) => number} beyond 1 above the axis, and -1 below
 * @param {boolean} dotted
 */
function drawTrace(trace, range, x, y, beyond, dotted) {
  const { at, values, pins } = trace;
  /** @param {number} commit @param {number} value */
  const place = (commit, value) => `${x(commit).toFixed(1)} ${y(value).toFixed(1)}`;
  const paths = { spread: "", values: "", dots: "", level: "", off: "" };
  for (const { level, points } of within(trace, range)) {
    const [upper, lower, middle] = /** @type {string[][]} */ ([[], [], []]);
    for (const point of points) {
      const value = level.value(point);
      const [low, high] = trace.interval(point) ?? [value - level.below, value + level.above];
      // A level reaches a little past its ends, so that one of a single point shows.
      for (const by of [point === points[0] && -0.4, 0, point === points.at(-1) && 0.4]) {
        if (by === false) continue;
        upper.push(place(at[point] + by, high));
        lower.push(place(at[point] + by, low));
        middle.push(place(at[point] + by, value));
      }
      const [here, side] = [place(at[point], values[point]), beyond(values[point])];
      paths.values += `${paths.values && !pins.some(({ index }) => index === point) ? "L" : "M"}${here}`;
      if (side) paths.off += `M${here}m-4 0l4 ${-6 * side}l4 ${6 * side}z`;
      else if (dotted || at.length < 50) paths.dots += `M${here}h0`;
    }
    paths.spread += `M${[...upper, ...lower.reverse()].join("L")}z`;
    paths.level += `M${middle.join("L")}`;
  }
  const parts = Object.entries(paths).map(([kind, d]) => d && svg("path", { class: kind, d }));
  return svg("g", { class: `trace ${trace.look}` }, parts);
}

/**
 * Steps, drifts and moves of the pin. The larger get the room for a label.
 * @param {Trace[]} traces
 * @param {[number, number]} range
 * @param {Scale} x
 * @param {number} width
 */
function drawMarks(traces, [from, to], x, width) {
  /** @type {[number, number][]} */
  const taken = [];
  /** @param {number} at @param {string} text */
  const label = (at, text) => {
    const half = 3.6 * text.length + 3;
    const middle = Math.min(at, width - half);
    if (taken.some(([start, end]) => middle + half > start && middle - half < end)) return undefined;
    taken.push([middle - half, middle + half]);
    return svg("text", { x: middle, y: plotTop - 10, "text-anchor": "middle" }, text);
  };
  /** @param {number} at */
  const rule = (at) => svg("line", { x1: at, x2: at, y1: plotTop - 6, y2: plotBottom });
  const events = traces.flatMap((trace) => trace.events).sort((a, b) => Math.abs(b.size ?? 9) - Math.abs(a.size ?? 9));
  const shifts = events.map(({ state, drift, change, from: start, to: end }) => {
    if (end < from || (drift ? start : end) > to) return undefined;
    const kind = { class: `mark ${state} ${toneOf(state)}` };
    if (!drift)
      return svg("g", kind, rule(x(end - 0.5)), label(x(end - 0.5), state === "provisional" ? `${change}?` : change));
    const bracket = svg("path", { d: `M${x(start)} ${plotTop}v-5H${x(end)}v5` });
    return svg("g", kind, bracket, label((x(start) + x(end)) / 2, `drift ${change}`));
  });
  const moves = traces.flatMap(({ pins, at }) =>
    pins
      .filter(({ index }) => index > 0 && from <= at[index] && at[index] <= to)
      .map(({ index, commit }) => {
        const place = x(at[index] - 0.5);
        return svg("g", { class: "mark pin plain" }, rule(place), label(place, `pin ${shortId(commit)}`));
      }),
  );
  return [...shifts, ...moves];
}
