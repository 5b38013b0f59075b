import { labelWidth, linear, ticks, xAxis, yAxis } from "../../page/assets/axis.js";
import { el, picture, svg } from "../../page/assets/dom.js";
import { painting } from "./canvas.js";
import { testId } from "./data.js";
import { figure, metricName, percent, signedFigure, visible } from "./words.js";

/** @import {MetricDelta} from "./data.js" */

/** Axes of change are linear up to about this size, and logarithmic beyond. */
export const smallChange = 0.02;

const plotHeight = 320;
const plotBottom = plotHeight - 40;
// Changes from 0 have no size, and so a lane of their own beyond each end of the axis.
const lane = 24;
// How far from a point, in pixels, the pointer still means it.
const pointerReach = 16;

/**
 * A rise is positive even from a negative baseline, and infinite from 0.
 * @param {MetricDelta} row
 */
export function changeOf({ delta, baseline_value }) {
  return delta === 0 ? 0 : delta / Math.abs(baseline_value);
}

/**
 * An axis that is linear near 0 and logarithmic beyond, and so has room for zeros and negative values.
 * @param {number[]} values
 * @param {number} [knee] where it turns logarithmic; by default at the smallest value
 */
function wideAxis(values, knee) {
  let [low, high, least] = [Infinity, -Infinity, Infinity];
  for (const value of values) {
    low = Math.min(low, value);
    high = Math.max(high, value);
    if (value !== 0) least = Math.min(least, Math.abs(value));
  }
  const largest = Math.max(-low, high) || 1;
  const unit = Math.max(knee ?? Math.min(least, largest), largest / 1e12);
  /** @param {number} from @param {number} to @param {number} gap the least room for a label */
  return (from, to, gap) => {
    const place = linear(Math.asinh(low / unit), Math.asinh(high / unit), from, to);
    const scale = (/** @type {number} */ value) => place(Math.asinh(value / unit));
    const powers = Array.from({ length: 14 }, (_, i) => 10 ** (Math.floor(Math.log10(unit)) + i));
    const round = [1, 5, 2].flatMap((factor) => powers.flatMap((power) => [factor * power, -factor * power]));
    /** @param {number[]} wanted the earlier win a place */
    const spaced = (wanted) => {
      /** @type {number[]} */
      const kept = [];
      for (const value of wanted.filter((value) => value >= low && value <= high)) {
        if (kept.every((other) => Math.abs(scale(other) - scale(value)) >= gap)) kept.push(value);
      }
      return kept;
    };
    const marks = spaced([0, ...round]);
    return { scale, marks: marks.length > 2 ? marks : spaced([...marks, ...ticks(low, high, 6).map((t) => t.value)]) };
  };
}

/** The changes of one metric against its baseline values. */
export class Scatter {
  /**
   * @param {MetricDelta[]} rows
   * @param {(row: MetricDelta) => void} open
   */
  constructor(rows, open) {
    this.rows = rows;
    /** The x and y of each row, as last painted. */
    this.points = new Float32Array();
    const changes = rows.map(changeOf);
    this.lanes = [Infinity, -Infinity].filter((end) => changes.includes(end));
    this.across = wideAxis(rows.map((row) => row.baseline_value));
    this.upward = wideAxis([-smallChange, smallChange, ...changes.filter(Number.isFinite)], smallChange);

    const metric = metricName(rows[0]);
    const description = `The changes of ${metric}, which the table lists too`;
    this.painting = painting(description, (pen, width, colour) => this.paint(pen, width, colour("accent")));
    const axes = picture("Axes", plotHeight, (width) => this.axes(width, `baseline ${metric}`));
    const ring = el("span", { class: "ring", hidden: true });
    const hint = "A point is a test. Both axes are logarithmic away from 0. Click a point to open it.";
    const caption = el("p", { class: "faint pointed" }, hint);
    const { canvas } = this.painting;
    /** @param {number} at */
    const point = (at) => {
      const row = this.rows[at];
      ring.hidden = !row;
      canvas.classList.toggle("pointing", !!row);
      caption.textContent = row
        ? `${figure(row.baseline_value)} → ${figure(row.candidate_value)}, ${percent(changeOf(row))}: ${visible(testId(row))}`
        : hint;
      if (row) ring.style.translate = `${this.points[2 * at]}px ${this.points[2 * at + 1]}px`;
    };
    canvas.addEventListener("pointermove", (event) => point(this.nearest(event)));
    canvas.addEventListener("pointerleave", () => point(-1));
    canvas.addEventListener("click", (event) => {
      const row = this.rows[this.nearest(event)];
      if (row) open(row);
    });
    const plot = el("div", { class: "scatter" }, axes, canvas, ring);
    this.element = el("section", { class: "card" }, el("h2", {}, `Change in ${metric}`), caption, plot);
  }

  /**
   * Shows only some of the rows, on the same axes.
   * @param {MetricDelta[]} rows
   */
  show(rows) {
    this.rows = rows;
    this.painting.repaint();
  }

  /** @param {number} width */
  layout(width) {
    const room = (/** @type {number} */ end) => (this.lanes.includes(end) ? lane : 0);
    const up = this.upward(plotBottom - 10 - room(-Infinity), 10 + room(Infinity), 22);
    /** @param {number} change */
    const y = (change) => (Number.isFinite(change) ? up.scale(change) : change > 0 ? 10 : plotBottom - 10);
    const yMarks = [
      ...up.marks.map((value) => ({ value, label: `${signedFigure(100 * value)}%` })),
      ...this.lanes.map((value) => ({ value, label: percent(value) })),
    ];
    const left = labelWidth(yMarks);
    const { scale: x, marks } = this.across(left + 16, width - 24, 80);
    return { x, y, left, yMarks, xMarks: marks.map((value) => ({ value, label: figure(value) })) };
  }

  /**
   * @param {number} width
   * @param {string} title
   */
  axes(width, title) {
    const { x, y, left, xMarks, yMarks } = this.layout(width);
    return [
      xAxis(xMarks, x, 0, plotBottom),
      yAxis(yMarks, y, left, width),
      svg("line", { class: "zero", x1: left, x2: width, y1: y(0), y2: y(0) }),
      svg("text", { x: (left + width) / 2, y: plotHeight - 4, "text-anchor": "middle" }, title),
    ];
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} width
   * @param {string} colour
   */
  paint(pen, width, colour) {
    const { x, y } = this.layout(width);
    const crowded = this.rows.length > 2000;
    pen.fillStyle = colour;
    pen.globalAlpha = crowded ? 0.4 : 0.65;
    this.points = new Float32Array(2 * this.rows.length);
    // After a few points in one pixel, more would only take time.
    const depth = new Uint8Array(Math.ceil(width) * plotHeight);
    this.rows.forEach((row, i) => {
      const [px, py] = [x(row.baseline_value), y(changeOf(row))];
      this.points[2 * i] = px;
      this.points[2 * i + 1] = py;
      const pixel = Math.floor(py) * Math.ceil(width) + Math.floor(px);
      if (depth[pixel] >= 4) return;
      depth[pixel]++;
      if (crowded) {
        pen.fillRect(px - 1, py - 1, 2.5, 2.5);
      } else {
        pen.beginPath();
        pen.arc(px, py, 3.5, 0, 2 * Math.PI);
        pen.fill();
      }
    });
  }

  /**
   * The place among the rows of the point at the pointer, or -1.
   * @param {MouseEvent} event
   */
  nearest({ offsetX, offsetY }) {
    let [found, least] = [-1, pointerReach ** 2];
    for (let i = 0; i < this.points.length; i += 2) {
      const distance = (this.points[i] - offsetX) ** 2 + (this.points[i + 1] - offsetY) ** 2;
      if (distance < least) [found, least] = [i / 2, distance];
    }
    return found;
  }
}
