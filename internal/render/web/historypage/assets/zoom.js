// Which commits a chart shows: the address's choice, and the strip that shows where they lie in the whole.

import { linear } from "../../page/assets/axis.js";
import { picture, svg } from "../../page/assets/dom.js";
import { extent } from "./levels.js";

/** @import {Chart, Commit, Shift} from "./data.js" */
/** @import {Trace} from "./levels.js" */
/** @import {View} from "./trends.js" */

// A step is shown with this many of its series' points on each side.
const pointsAround = 12;
const stripHeight = 34;

/**
 * An address names a commit by its ID, so that it outlasts new results. A table's label may repeat.
 * @param {Commit[]} commits
 * @param {number} at
 */
export function placeName(commits, at) {
  const { id } = commits[at];
  return id && commits.findIndex((commit) => commit.id === id) === at ? id : `~${at}`;
}

/** @param {Commit[]} commits @param {string | null} name */
export function placeNamed(commits, name) {
  const at = commits.findIndex(({ id }, i) => id === name || `~${i}` === name);
  return at < 0 ? undefined : at;
}

/**
 * The step or drift that is complete at a commit, and the range of commits in which it is best seen.
 * @param {Trace[]} traces
 * @param {number | undefined} commit
 * @returns {{shift: Shift, range: [number, number]} | undefined}
 */
export function shiftAt(traces, commit) {
  for (const { at, events } of traces) {
    const shift = events.find(({ to }) => to === commit);
    if (!shift) continue;
    const first = Math.max(0, at.indexOf(shift.from) - pointsAround + 1);
    const last = Math.min(at.length - 1, at.indexOf(shift.to) + pointsAround - 1);
    return { shift, range: [at[first], at[last]] };
  }
  return undefined;
}

/**
 * The levels of the whole history, with a frame around what the chart shows. A click moves the frame.
 * @param {Chart} chart
 * @param {Trace[]} traces
 * @param {View} view
 */
export function wholeStrip(chart, traces, { whole, range, show }) {
  const [low, high] = extent(traces, whole, false, chart.ratio ? -100 : 0);
  const y = linear(low, high, stripHeight - 3, 3);
  const strip = picture("The whole history, with the part that is shown", stripHeight, (width) => {
    const x = linear(whole[0] - 0.5, whole[1] + 0.5, 1, width - 1);
    const lines = traces.map(({ at, levels, look }) => {
      const corners = levels.flatMap(({ start, end, value }) =>
        [start, end].map((point) => `${x(at[point]).toFixed(1)} ${y(value(point)).toFixed(1)}`),
      );
      return svg("path", { class: `outline ${look}`, d: `M${corners.join("L")}` });
    });
    const [left, right] = [x(range[0] - 0.5), x(range[1] + 0.5)];
    return [svg("rect", { class: "window", x: left, width: right - left, y: 1, height: stripHeight - 2 }), lines];
  });
  strip.className = "whole";
  strip.onclick = (event) => {
    const { left, right } = strip.getBoundingClientRect();
    const span = range[1] - range[0];
    const middle = linear(left, right, whole[0], whole[1])(event.clientX);
    const start = Math.max(whole[0], Math.min(whole[1] - span, Math.round(middle - span / 2)));
    show(start, start + span);
  };
  return strip;
}
