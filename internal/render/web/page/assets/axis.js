import { svg } from "./dom.js";

/** @typedef {(value: number) => number} Scale */
/** @typedef {{value: number, label: string}} Tick */

/**
 * Maps low … high to from … to. A value outside stops at the edge.
 * @param {number} low
 * @param {number} high
 * @param {number} from
 * @param {number} to
 * @returns {Scale}
 */
export function linear(low, high, from, to) {
  return (value) => from + (to - from) * (low === high ? 0.5 : Math.min(1, Math.max(0, (value - low) / (high - low))));
}

/**
 * Round values from low to high, with the digits that tell them apart.
 * @param {number} low
 * @param {number} high
 * @param {number} most
 * @param {number} [least] the smallest step
 * @returns {Tick[]}
 */
export function ticks(low, high, most, least = 0) {
  const rough = Math.max(least, (high - low) / Math.max(2, most));
  if (!(rough > 0 && rough < Infinity)) return [{ value: low, label: String(low) }];
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const decimals = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => {
    const value = (first + i) * step;
    const long = decimals > 6 || Math.abs(value) >= 1e9;
    return { value, label: long ? String(Number(value.toPrecision(14))) : value.toFixed(decimals) };
  });
}

/**
 * Labels below a plot, each with a grid line from top to bottom.
 * @param {Tick[]} marks
 * @param {Scale} x
 * @param {number} top
 * @param {number} bottom
 */
export function xAxis(marks, x, top, bottom) {
  return marks.flatMap(({ value, label }) => [
    svg("line", { class: "grid", x1: x(value), x2: x(value), y1: top, y2: bottom }),
    svg("text", { x: x(value), y: bottom + 16, "text-anchor": "middle" }, label),
  ]);
}

/**
 * Labels left of a plot, each with a grid line from left to right.
 * @param {Tick[]} marks
 * @param {Scale} y
 * @param {number} left
 * @param {number} right
 */
export function yAxis(marks, y, left, right) {
  return marks.flatMap(({ value, label }) => [
    svg("line", { class: "grid", x1: left, x2: right, y1: y(value), y2: y(value) }),
    svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, label),
  ]);
}

/**
 * The room that the longest label takes.
 * @param {Tick[]} marks
 */
export function labelWidth(marks) {
  return 10 + 7 * Math.max(1, ...marks.map((mark) => mark.label.length));
}
