import { el, svg } from "../../page/assets/dom.js";
import { goTo, linkTo, onFragment, readFragment } from "../../page/assets/fragment.js";
import { painting } from "./canvas.js";
import { testId } from "./data.js";
import { lettersByUrgency, outcomes } from "./histories.js";
import { visible } from "./words.js";

/** @import {Stability} from "./data.js" */
/** @import {Histories} from "./histories.js" */

const rowHeight = 18;
const headerHeight = 22;
const mostRowsInSight = 18;
const [narrowestColumn, zoomedColumn, widestColumn] = [3, 16, 96];

/**
 * A mark is told by its height and place, which even the narrowest column shows.
 * Each has a colour, and the top and height of its bars.
 * @type {Record<string, {colour: string, bars: number[][]}>}
 */
const heatMarks = {
  f: { colour: "bad", bars: [[1, 15]] },
  m: {
    colour: "bad",
    bars: [
      [1, 6],
      [10, 6],
    ],
  },
  r: { colour: "wary", bars: [[8, 8]] },
  s: { colour: "faint", bars: [[8, 3]] },
  p: { colour: "good", bars: [[14, 2]] },
  "-": { colour: "faint", bars: [] },
};

/** Tests by builds. Only the cells in sight are painted. */
export class HeatMap {
  /** @param {Histories} histories */
  constructor(histories) {
    this.histories = histories;
    this.order = histories.index.build_order;
    this.places = this.order.map((build) => histories.place(build));
    /** @type {Stability[]} */
    this.tests = [];
    this.painting = painting("The outcome of each test in each build, which the table's rows list too", (...tools) =>
      this.paint(...tools),
    );
    const { canvas, repaint } = this.painting;
    this.extent = el("div", {}, canvas);
    this.scroller = el("div", { class: "heat", tabindex: 0, role: "group", "aria-label": "heat map" }, this.extent);
    this.scroller.addEventListener("scroll", repaint);
    new ResizeObserver(() => this.resize()).observe(this.scroller);

    this.caption = el("p", { class: "faint pointed" });
    canvas.addEventListener("pointermove", (event) => this.describe(this.under(event)));
    canvas.addEventListener("pointerleave", () => this.describe({}));
    canvas.addEventListener("click", (event) => {
      const { test, build } = this.under(event);
      if (test) goTo({ open: [testId(test)] });
      else if (build) location.hash = linkTo({ view: "lineage", build });
    });

    this.zoom = el("input", { type: "checkbox", name: "zoom" });
    this.zoom.addEventListener("change", () => goTo({ zoom: [this.zoom.checked ? "1" : ""], open: [] }));
    this.zoomLabel = el("label", {}, this.zoom, " Wide columns");
    const heading = el("div", { class: "heading" }, el("h2", {}, "Tests by builds"), this.zoomLabel);
    this.element = el("section", { class: "card" }, heading, this.caption, this.scroller, heatLegend());
    const follow = () => {
      this.zoom.checked = readFragment().has("zoom");
      this.resize();
    };
    onFragment(this.element, follow);
    follow();
  }

  /** @param {Stability[]} tests */
  show(tests) {
    if (tests.length === this.tests.length && tests.every((test, i) => test === this.tests[i])) return;
    this.tests = tests;
    this.scroller.scrollTop = 0;
    this.resize();
  }

  /** Where the names end, how many builds share a column, and how wide one is. */
  layout() {
    const { clientWidth } = this.scroller;
    const left = Math.min(260, Math.round(0.35 * clientWidth));
    const room = Math.max(narrowestColumn, clientWidth - left);
    const span = this.zoom.checked ? 1 : Math.ceil(this.order.length / Math.floor(room / narrowestColumn));
    const columns = Math.ceil(this.order.length / span);
    const width = Math.min(widestColumn, Math.max(this.zoom.checked ? zoomedColumn : 0, room / columns));
    return { left, span, columns, width, crowded: room / this.order.length < zoomedColumn };
  }

  resize() {
    const { left, columns, width, crowded } = this.layout();
    const height = (/** @type {number} */ rows) => `${headerHeight + rowHeight * rows}px`;
    this.extent.style.width = `${Math.max(this.scroller.clientWidth, Math.floor(left + columns * width))}px`;
    this.extent.style.height = height(this.tests.length);
    this.scroller.style.maxHeight = height(mostRowsInSight);
    this.painting.canvas.style.width = `${this.scroller.clientWidth}px`;
    this.painting.canvas.style.height = `${this.scroller.clientHeight}px`;
    this.zoomLabel.hidden = !crowded;
    this.describe({});
    this.painting.repaint();
  }

  /**
   * The place in the order of the build that stands for a column: the first in which the test did worst.
   * @param {string} letters
   * @param {number} column
   * @param {number} span
   */
  worst(letters, column, span) {
    const rank = (/** @type {number} */ at) => lettersByUrgency.indexOf(letters[this.places[at]]);
    let found = column * span;
    for (let at = found + 1; at < Math.min((column + 1) * span, this.order.length); at++) {
      if (rank(at) > rank(found)) found = at;
    }
    return found;
  }

  /** @type {import("./canvas.js").Paint} */
  paint(pen, canvasWidth, colour) {
    const { left, span, columns, width } = this.layout();
    const { scrollTop, scrollLeft, clientHeight } = this.scroller;
    const x = (/** @type {number} */ column) => Math.round(left + column * width - scrollLeft);
    const first = Math.max(0, Math.floor(scrollLeft / width));
    const end = Math.min(columns, Math.ceil((scrollLeft + canvasWidth - left) / width));
    const gap = width >= 8 ? 2 : 0;
    const colours = new Map(Object.entries(heatMarks).map(([letter, mark]) => [letter, colour(mark.colour)]));
    pen.font = "12px system-ui, sans-serif";
    const top = Math.max(0, Math.floor(scrollTop / rowHeight));
    this.tests.slice(top, top + Math.ceil(clientHeight / rowHeight)).forEach((test, i) => {
      const y = Math.round(headerHeight + (top + i) * rowHeight - scrollTop);
      const letters = this.histories.letters(test);
      for (let column = first; column < end; column++) {
        const letter = letters[this.places[this.worst(letters, column, span)]];
        pen.fillStyle = colours.get(letter) ?? "";
        for (const [from, height] of heatMarks[letter].bars) {
          pen.fillRect(x(column), y + from, x(column + 1) - x(column) - gap, height);
        }
      }
      pen.clearRect(0, y, left, rowHeight);
      pen.fillStyle = colour("ink");
      const name = fitted(pen, visible(test.test_name), left - 10);
      pen.fillText(name, 0, y + 14);
      // Many items have a test of one name.
      const after = pen.measureText(name).width + 6;
      pen.fillStyle = colour("faint");
      if (left - after > 60) pen.fillText(fitted(pen, visible(test.item_id), left - 10 - after), after, y + 14);
    });

    pen.clearRect(0, 0, canvasWidth, headerHeight);
    pen.fillStyle = colour("faint");
    const every = Math.ceil((width >= 56 ? width : widestColumn) / width);
    for (let column = Math.ceil(scrollLeft / width / every) * every; column < end; column += every) {
      const room = Math.min(every * width, canvasWidth - x(column)) - 8;
      pen.fillRect(x(column), 4, 1, headerHeight - 6);
      if (room > 30) pen.fillText(fitted(pen, visible(this.order[column * span]), room), x(column) + 4, 14);
    }
  }

  /**
   * @param {MouseEvent} event
   * @returns {{test?: Stability, build?: string}}
   */
  under({ offsetX, offsetY }) {
    const { left, span, columns, width } = this.layout();
    const row = Math.floor((offsetY - headerHeight + this.scroller.scrollTop) / rowHeight);
    const test = offsetY < headerHeight ? undefined : this.tests.at(row);
    const column = Math.floor((offsetX - left + this.scroller.scrollLeft) / width);
    if (offsetX < left || column >= columns) return { test };
    return { test, build: this.order[test ? this.worst(this.histories.letters(test), column, span) : column * span] };
  }

  /** @param {{test?: Stability, build?: string}} cell */
  describe({ test, build }) {
    const { span } = this.layout();
    const columns = span > 1 ? `A column shows the worst of ${span} builds.` : "A column is a build.";
    const hint = `${columns} The rows follow the table. Click a test for its history, or a build for its failures.`;
    const where = test && build ? `${this.histories.outcome(test, build).words} in ${build}` : build;
    this.caption.textContent = visible([where, test && testId(test)].filter(Boolean).join(": ")) || hint;
    this.painting.canvas.classList.toggle("pointing", !!(test || build));
  }
}

function heatLegend() {
  const keys = Object.entries(heatMarks).map(([letter, { colour, bars }]) => {
    const shapes = bars.map(([y, height]) => svg("rect", { x: 1, y, width: 12, height, fill: `var(--${colour})` }));
    return el("span", {}, svg("svg", { width: 14, height: 17, "aria-hidden": "true" }, shapes), outcomes[letter].words);
  });
  return el("p", { class: "faint keys" }, keys);
}

/**
 * Drops the middle of a text that is too wide, since names differ at either end.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} room
 */
function fitted(pen, text, room) {
  let short = text;
  for (let keep = Math.min(text.length >> 1, 40); keep > 0 && pen.measureText(short).width > room; keep--) {
    short = `${text.slice(0, keep - 1)}…${text.slice(-keep)}`;
  }
  return short;
}
