// A line in the units of its axis, with the levels between its steps.

/** @import {Chart, Line, Shift} from "./data.js" */

/**
 * @typedef {object} Level
 * @property {number} start its first point
 * @property {number} end its last point
 * @property {(point: number) => number} value
 * @property {number} below where its spread ends, as a distance from the value
 * @property {number} above
 */

/**
 * @typedef {object} Trace
 * @property {string} label
 * @property {string} look its class
 * @property {number[]} at each point's commit
 * @property {number[]} values
 * @property {(point: number) => [number, number] | undefined} interval
 * @property {Level[]} levels
 * @property {Shift[]} events
 * @property {Shift} [standing]
 * @property {{index: number, commit: string}[]} pins
 */

/** @param {number[]} values @param {...number} shares */
function quantiles(values, ...shares) {
  const sorted = Float64Array.from(values).sort();
  return shares.map((share) => {
    const place = share * (sorted.length - 1);
    return sorted[Math.floor(place)] / 2 + sorted[Math.ceil(place)] / 2;
  });
}

/**
 * @param {Chart} chart
 * @param {Line} line
 * @param {string} look
 * @returns {Trace}
 */
export function traceOf(chart, { label, runs, values: raw, low, high, events = [], pins = [], standing }, look) {
  /** @param {number} value */
  const scaled = (value) => (chart.ratio ? 100 * (value - 1) : value / chart.size);
  const at = runs.flatMap(([first, length]) => Array.from({ length }, (_, i) => first + i));
  const values = raw.map(scaled);
  const drifts = events.filter(({ drift }) => drift);
  const cuts = new Set([0, at.length, ...pins.map(({ index }) => index)]);
  for (const { drift, from, to } of events) {
    if (drift) cuts.add(at.indexOf(from)).add(at.indexOf(to) + 1);
    else cuts.add(at.indexOf(to));
  }
  const edges = [...cuts].sort((a, b) => a - b);
  const levels = edges.slice(1).map((next, i) => {
    const start = edges[i];
    const sloped = drifts.some(({ from, to }) => from <= at[start] && at[next - 1] <= to);
    return levelOf(values.slice(start, next), start, sloped);
  });
  /** @type {Trace["interval"]} */
  const interval = (point) =>
    low && high && low[point] < high[point] ? [scaled(low[point]), scaled(high[point])] : undefined;
  return { label, look, at, values, interval, levels, events, pins, standing };
}

/**
 * The median, or within a drift the line through the medians of the first and last third.
 * @param {number[]} values
 * @param {number} start
 * @param {boolean} sloped
 * @returns {Level}
 */
function levelOf(values, start, sloped) {
  const third = sloped ? Math.floor(values.length / 3) : 0;
  const rise = third && quantiles(values.slice(-third), 0.5)[0] - quantiles(values.slice(0, third), 0.5)[0];
  const slope = rise / (values.length - third);
  const flattened = values.map((value, i) => value - slope * i);
  const [low, lower, middle, upper, high] = quantiles(flattened, 0.1, 0.25, 0.5, 0.75, 0.9);
  // Among few points a spike reaches the tenth at the edge.
  const reach = 3 * Math.min(middle - lower, upper - middle) + (values.length > 20 ? Infinity : 0);
  return {
    start,
    end: start + values.length - 1,
    value: (point) => middle + slope * (point - start),
    below: Math.min(reach, middle - low),
    above: Math.min(reach, high - middle),
  };
}

/**
 * The points of each level that lie between two commits.
 * @param {Trace} trace
 * @param {[number, number]} range
 */
export function within({ at, levels }, [from, to]) {
  return levels.flatMap((level) => {
    const points = [];
    for (let point = level.start; point <= level.end; point++)
      if (from <= at[point] && at[point] <= to) points.push(point);
    return points.length > 0 ? [{ level, points }] : [];
  });
}

/**
 * The ends of an axis that has every level with its spread, and the values near them.
 * @param {Trace[]} traces
 * @param {[number, number]} range
 * @param {boolean} outliers whether to take in every value
 * @param {number} origin the value from which sizes count
 */
export function extent(traces, range, outliers, origin) {
  let [low, high] = [Infinity, -Infinity];
  /** @param {number} value */
  const take = (value) => {
    [low, high] = [Math.min(low, value), Math.max(high, value)];
  };
  const values = [];
  for (const trace of traces) {
    for (const { level, points } of within(trace, range)) {
      for (const point of points) {
        take(level.value(point) - level.below);
        take(level.value(point) + level.above);
        values.push(trace.values[point], ...(trace.interval(point) ?? []));
      }
    }
  }
  if (values.length === 0) return [0, 1];
  const size = Math.max(Math.abs(low - origin), Math.abs(high - origin)) || 1;
  const reach = outliers ? Infinity : Math.max(high - low, 0.05 * size);
  for (const value of values.filter((value) => low - reach <= value && value <= high + reach)) take(value);
  const margin = Math.max(0.06 * (high - low), 0.005 * size);
  return [origin === 0 && low >= 0 ? Math.max(0, low - margin) : low - margin, high + margin];
}
