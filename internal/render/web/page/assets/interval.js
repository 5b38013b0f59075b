import { linear } from "./axis.js";
import { svg } from "./dom.js";

/**
 * @typedef {object} Change
 * @property {number} [estimate]
 * @property {number} [low]
 * @property {number} [high]
 * @property {number} [band] changes up to this size do not matter
 * @property {string} [change] the estimate, in words
 * @property {string} [interval] low and high, in words
 */

/**
 * The one axis of all changes. It is linear near the threshold and logarithmic
 * beyond, so that +1% and +80% can both be read.
 */
export class ChangeAxis {
  /**
   * @param {Change[]} changes
   * @param {number} threshold
   */
  constructor(changes, threshold) {
    this.threshold = threshold;
    let largest = 2 * threshold;
    for (const m of changes) {
      largest = Math.max(largest, Math.abs(m.estimate ?? 0), Math.abs(m.low ?? 0), Math.abs(m.high ?? 0));
    }
    this.limit = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5].find((end) => end >= largest) ?? Math.max(1, 2 * threshold);
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  scale(from, to) {
    const end = Math.asinh(this.limit / this.threshold);
    const place = linear(-end, end, from, to);
    return (/** @type {number} */ change) => place(Math.asinh(change / this.threshold));
  }

  /** @param {number[]} sizes */
  marks(...sizes) {
    return sizes.flatMap((size) => {
      const text = `${Number((100 * size).toPrecision(3))}%`;
      return [
        { value: -size, label: `-${text}` },
        { value: size, label: `+${text}` },
      ];
    });
  }

  /** @param {number} change */
  across(change) {
    return `${this.scale(9, 91)(change).toFixed(2)}%`;
  }

  /** The labels above a column of bars. */
  legend() {
    /** @param {number} size @param {string} kind */
    const labels = (size, kind) =>
      this.marks(size).map(({ value, label }) =>
        svg("text", { class: kind, x: this.across(value), y: 13, "text-anchor": "middle" }, label),
      );
    // The threshold's labels need room from each other, and from those at the ends.
    const place = this.scale(0, 100)(this.threshold);
    const crowded = place < 61 || place > 72;
    const inner = crowded ? [] : labels(this.threshold, "inner");
    return svg("svg", { class: "picture", height: 18, "aria-hidden": "true" }, labels(this.limit, "outer"), inner);
  }

  /**
   * A change with its interval, over the band of changes too small to matter.
   * @param {Change} change
   * @param {string} tone
   */
  bar({ estimate, low, high, band, change, interval }, tone) {
    if (estimate === undefined) return undefined;
    /** @param {string} kind @param {number} from @param {number} to */
    const span = (kind, from, to) =>
      svg("line", { class: kind, x1: this.across(from), x2: this.across(to), y1: 10, y2: 10 });
    /** @param {number} at */
    const arrow = (at) =>
      Math.abs(at) > this.limit &&
      svg("svg", { x: this.across(at), y: 10 }, svg("path", { d: `M0-5l${Math.sign(at) * 9} 5L0 5z` }));
    return svg(
      "svg",
      { class: `picture change-bar ${tone}`, height: 20, role: "img" },
      svg("title", {}, interval ? `${change} (${interval})` : `${change}, with no interval`),
      span("grid", -this.limit, this.limit),
      band !== undefined && span("band", -band, band),
      svg("line", { class: "zero", x1: "50%", x2: "50%", y1: 0, y2: 20 }),
      low !== undefined && high !== undefined && span("range", low, high),
      arrow(low ?? estimate),
      arrow(high ?? estimate),
      Math.abs(estimate) <= this.limit &&
        svg("circle", { class: !interval && "bare", cx: this.across(estimate), cy: 10, r: 3.5 }),
    );
  }
}
