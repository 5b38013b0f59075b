import { labelWidth, linear, ticks, xAxis, yAxis } from "../web/page/assets/axis.js";
import { el, grouped, picture, svg } from "../web/page/assets/dom.js";
import { sideNames } from "./data.js";

/** @import {Metric, Plot, Side} from "./data.js" */

const plotHeight = 200;
const plotBottom = plotHeight - 22;

/**
 * The density and the run order of a metric's samples, with their legend.
 * @param {Metric} metric
 */
export function plots({ name, unit, plot }) {
  if (!plot) return [];
  const sides = plot.sides.flatMap((side, i) => (side ? [{ ...side, name: sideNames[i] }] : []));
  const legend = sides.map((side) =>
    el(
      "p",
      { class: side.name },
      svg("svg", { class: "key", width: 34, height: 12, "aria-hidden": "true" }, [
        svg("path", { class: "median", d: "M0 6h34" }),
        svg("path", { class: "sample", d: marker(side.name, 17, 6, 3.5) }),
      ]),
      el("b", {}, side.name),
      ` ${[side.caption, ...omissions(side)].join("; ")}`,
    ),
  );
  // A suffix such as "M" says the size, but not of what.
  const axisUnit = plot.suffix.includes(" ") ? plot.suffix.trim() : `${plot.suffix} ${unit}`.trim();
  const what = axisUnit ? `${name} (${axisUnit})` : name;
  const ordered = sides.filter((side) => side.values && !side.histogram);
  /** @param {string} caption @param {Node} drawing */
  const figure = (caption, drawing) => el("figure", {}, el("figcaption", {}, caption), drawing);
  return [
    el("div", { class: "legend" }, legend),
    el(
      "div",
      { class: "figures" },
      figure(`Density of ${what}`, density(plot, sides)),
      ordered.some((side) => (side.rows ?? 0) > 1) && figure("Samples in run order", runOrder(plot, ordered)),
    ),
  ];
}

/** @param {Side} side */
function omissions({ below, above, at, rows, histogram }) {
  return [
    below && `${grouped(below)} below the axis`,
    above && `${grouped(above)} above the axis`,
    histogram && "a histogram, without run order",
    at && `the highs and lows are drawn, ${grouped(at.length)} of ${grouped(rows ?? 0)} points`,
  ].filter(Boolean);
}

/**
 * Base has circles and head has diamonds.
 * @param {string} side
 * @param {number} x
 * @param {number} y
 * @param {number} r
 */
function marker(side, x, y, r) {
  if (side === "base") return `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
  const d = 1.25 * r;
  return `M${x - d} ${y}L${x} ${y - d}L${x + d} ${y}L${x} ${y + d}z`;
}

/**
 * A side's samples. One that is off the axis is an arrowhead at its edge.
 * @param {Plot} plot
 * @param {Side & {name: string}} side
 * @param {(value: number, i: number) => number[]} place
 * @param {number} upwards the angle, in degrees, at which values grow
 */
function samples({ low, high, suffix }, { name, values = [], at }, place, upwards) {
  const radius = values.length > 200 ? 1.5 : values.length > 50 ? 2.2 : 3;
  return values.map((value, i) => {
    const [x, y] = place(value, i);
    const title = svg("title", {}, `${name} #${(at?.[i] ?? i) + 1}: ${value}${suffix}`);
    if (value >= low && value <= high) return svg("path", { class: "sample", d: marker(name, x, y, radius) }, title);
    const transform = `translate(${x} ${y}) rotate(${value > high ? upwards : upwards + 180})`;
    return svg("path", { class: "sample far", d: "M-2-5l9 5l-9 5z", transform }, title);
  });
}

/**
 * @param {Plot} plot
 * @param {(Side & {name: string})[]} sides
 */
function density(plot, sides) {
  const description = `Density. ${sides.map((side) => `${side.name}: ${side.caption}`).join(". ")}`;
  return picture(description, plotHeight, (width) => {
    const lane = 18;
    const top = 20;
    const floor = plotBottom - lane * sides.length - 4;
    const x = linear(plot.low, plot.high, 10, width - 10);
    const y = linear(0, 255, floor, top + 6);
    const room = Math.max(50, labelWidth(ticks(plot.low, plot.high, 10)) + 8);
    const drawn = sides.map((side, row) => {
      const heights = Array.from(atob(side.curve ?? ""), (byte) => byte.charCodeAt(0));
      const along = linear(0, heights.length - 1, x(plot.low), x(plot.high));
      // The flat ends of one curve would hide those of the other.
      const points = heights.flatMap((height, i) =>
        height || heights[i - 1] || heights[i + 1]
          ? [{ x: along(i), y: y(height), joined: heights[i - 1] || height }]
          : [],
      );
      const outline = points.map((p, i) => `${i && p.joined ? "L" : "M"}${p.x} ${p.y}`).join("");
      const area = heights.map((height, i) => `L${along(i)} ${y(height)}`).join("");
      const middle = floor + 4 + lane * (row + 0.5);
      // Steps of the golden ratio spread equal values over their lane.
      const scatter = (/** @type {number} */ i) => (((i * 0.618 + 0.5) % 1) - 0.5) * (lane - 8);
      // The two labels point away from each other, unless an edge is in the way.
      const median = x(side.median);
      const other = x(sides[1 - row]?.median ?? plot.low);
      const leftwards = median > width - 36 || (median > 36 && (median < other || (median === other && row === 0)));
      const crowded = row === 1 && Math.abs(median - other) < 36 && (median <= 36 || median > width - 36);
      const label = { x: median + (leftwards ? -4 : 4), y: crowded ? top + 8 : top - 5 };
      return svg(
        "g",
        { class: side.name },
        area && svg("path", { class: "area", d: `M${x(plot.low)} ${floor}${area}V${floor}z` }),
        outline && svg("path", { class: "curve", d: outline }),
        svg("path", { class: "median", d: `M${median} ${top - 14}V${floor}` }),
        svg("text", { ...label, "text-anchor": leftwards ? "end" : "start" }, side.name),
        samples(plot, side, (value, i) => [x(value), middle + scatter(i)], 0),
      );
    });
    return [
      xAxis(ticks(plot.low, plot.high, width / room), x, top, plotBottom),
      svg("line", { class: "zero", x1: 10, x2: width - 10, y1: floor, y2: floor }),
      drawn,
    ];
  });
}

/**
 * @param {Plot} plot
 * @param {(Side & {name: string})[]} sides
 */
function runOrder(plot, sides) {
  return picture("The samples in the order in which they were taken", plotHeight, (width) => {
    const rows = Math.max(...sides.map((side) => side.rows ?? 0));
    const marks = ticks(plot.low, plot.high, 6);
    const left = labelWidth(marks);
    const x = linear(1, rows, left + 10, width - 12);
    const y = linear(plot.low, plot.high, plotBottom, 10);
    const drawn = sides.map((side) => {
      /** @param {number} value @param {number} i */
      const place = (value, i) => [x((side.at?.[i] ?? i) + 1), y(value)];
      const trace = svg("polyline", { class: "trace", points: side.values?.flatMap(place).join(" ") });
      return svg("g", { class: side.name }, trace, samples(plot, side, place, -90));
    });
    return [yAxis(marks, y, left, width), xAxis(ticks(1, rows, width / 56, 1), x, plotBottom - 4, plotBottom), drawn];
  });
}
