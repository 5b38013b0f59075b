// What an opened row shows. All rows share the zoom that is made by hand, so that they can be compared.

import { button, el, grouped } from "../../page/assets/dom.js";
import { readFragment, writeFragment } from "../../page/assets/fragment.js";
import { loadChunk } from "./data.js";
import { figure, swatch } from "./figure.js";
import { traceOf } from "./levels.js";
import { visible } from "./words.js";
import { placeName, placeNamed, shiftAt } from "./zoom.js";

/** @import {Chart, Data, Row, Shift} from "./data.js" */

/**
 * @typedef {object} View
 * @property {[number, number]} range the first and the last commit
 * @property {[number, number]} whole the range without any zoom
 * @property {Shift} [step] the one that is looked at
 * @property {boolean} outliers
 * @property {boolean} overlaid
 * @property {number} [cursor] the commit last pointed at
 * @property {(from: number, to: number) => void} show
 * @property {(factor: number) => void} zoom
 * @property {(shift: Shift) => void} showStep
 */

const lookCount = 6;
const explanation =
  "The band is each point's 95% interval, or else the spread of its level. ▲ is a value off the axis. " +
  "Drag across a chart to zoom, or use ← → + − 0.";

/** @param {Data} data @param {Row} row @param {Element} link */
export function trends(data, row, link) {
  const element = el("div", { class: "case trends" }, el("p", { class: "faint", role: "status" }, "Loading…"));
  loadChunk(data.chunks[row.chunk]).then(
    (chunk) => showTrends(element, data, row, linkedFirst(data, chunk[row.slot]), link),
    ({ message }) => {
      const advice = "Reload the page if the site has been updated, and keep that folder next to index.html.";
      element.replaceChildren(el("p", { role: "alert" }, `${message} ${advice}`));
    },
  );
  return element;
}

/**
 * Puts first the charts that have the step to which the address leads.
 * @param {Data} data
 * @param {Chart[]} charts
 */
function linkedFirst({ commits }, charts) {
  const commit = placeNamed(commits, readFragment().get("step"));
  /** @param {Chart} chart */
  const hasStep = ({ lines }) => Number(lines.some(({ events }) => events?.some(({ to }) => to === commit)));
  return [...charts].sort((a, b) => hasStep(b) - hasStep(a));
}

/** @param {Record<string, string[]>} changes */
function choose(changes) {
  writeFragment(changes);
  for (const element of document.querySelectorAll(".trends")) element.dispatchEvent(new Event("redraw"));
}

/** @param {HTMLElement} element @param {Data} data @param {Row} row @param {Chart[]} charts @param {Element} link */
function showTrends(element, data, row, charts, link) {
  const labels = [...new Set(charts.flatMap(({ lines }) => lines.map(({ label }) => label)))];
  /** @param {string} label */
  const look = (label) => `look${labels.indexOf(label) % lookCount}`;
  const traces = charts.map((chart) => chart.lines.map((line) => traceOf(chart, line, look(line.label))));
  const first = Math.min(...traces.flat().map(({ at }) => at[0]));
  const last = Math.max(...traces.flat().map(({ at }) => at[at.length - 1]));
  const hidden = () => (labels.length > 1 ? readFragment().getAll("hide") : []);

  /** @type {View} */
  const view = {
    range: [first, last],
    whole: [first, last],
    outliers: false,
    overlaid: labels.length > 1,
    show(start, end) {
      const from = Math.max(first, Math.min(start, last - 1));
      const to = Math.min(last, Math.max(end, from + 1));
      choose({
        from: from > first ? [placeName(data.commits, from)] : [],
        to: to < last ? [placeName(data.commits, to)] : [],
        ...(from === first && to === last && { step: [] }),
      });
    },
    showStep({ to }) {
      choose({ step: [placeName(data.commits, to)], from: [], to: [] });
    },
    zoom(factor) {
      const [from, to] = view.range;
      const span = Math.min(last - first, Math.max(2, Math.round((to - from) * factor)));
      const middle = Math.max(from, Math.min(to, view.cursor ?? to));
      const start = Math.max(first, Math.min(last - span, Math.round(middle - span / 2)));
      view.show(start, start + span);
    },
  };

  const legend = (view.overlaid ? labels : []).map((label) => {
    const others = () => hidden().filter((other) => other !== label);
    const toggle = () => choose({ hide: hidden().includes(label) ? others() : [...others(), label] });
    return button({ class: "chip key", value: label }, toggle, swatch(look(label)), visible(label));
  });
  const outliers = button({ class: "chip fit" }, () => choose({ fit: view.outliers ? [] : ["all"] }), "Fit outliers");
  const zooms = Object.entries({ "Zoom in": 0.5, "Zoom out": 2, "Show all": Infinity }).map(([text, factor]) =>
    button({ class: "chip zoom", value: factor }, () => view.zoom(factor), text),
  );
  const toStep = button({ class: "chip to-step" }, () => view.step && view.showStep(view.step), "Zoom to the step");
  const zoomed = el("span", { class: "faint zoomed", role: "status" });
  const figures = el("div", { class: "case" });
  const draw = () => {
    const fragment = readFragment();
    // A step zooms only the rows that have it.
    const linked = shiftAt(traces.flat(), placeNamed(data.commits, fragment.get("step")));
    const step = (linked ?? shiftAt(traces.flat(), row.standing?.largest))?.shift;
    if (step !== view.step) view.cursor = step?.to;
    view.step = step;
    toStep.hidden = !step;
    const from = placeNamed(data.commits, fragment.get("from"));
    const to = placeNamed(data.commits, fragment.get("to"));
    view.range = [from ?? first, to ?? last];
    if (linked && from === undefined && to === undefined) view.range = linked.range;
    if (view.range[0] > view.range[1]) view.range = view.whole;
    const [count, total] = [view.range, view.whole].map(([start, end]) => end - start + 1);
    zoomed.textContent = count < total ? `Showing ${grouped(count)} of ${grouped(total)}` : "";
    view.outliers = fragment.get("fit") === "all";
    outliers.ariaPressed = String(view.outliers);
    for (const key of legend) key.ariaPressed = String(!hidden().includes(key.value));
    const plots = () => [...figures.querySelectorAll("div.plot")].map((plot) => /** @type {HTMLElement} */ (plot));
    // A button in a figure goes with it, so its chart takes the focus.
    const focused = plots().findIndex((plot) => plot.parentElement?.contains(document.activeElement));
    const shown = traces.map((all) => all.filter(({ label }) => !hidden().includes(label)));
    figures.replaceChildren(...charts.map((chart, i) => figure(data, chart, shown[i], view)));
    plots()[focused]?.focus();
  };
  element.addEventListener("redraw", draw);
  // A row that was closed has missed what was chosen since.
  let width = -1;
  new ResizeObserver(() => {
    if (width === 0 && element.clientWidth > 0) requestAnimationFrame(draw);
    width = element.clientWidth;
  }).observe(element);
  draw();
  const tools = el(
    "div",
    { class: "tools" },
    el("div", {}, legend),
    el("div", {}, zoomed, toStep, zooms, outliers, link),
  );
  element.replaceChildren(tools, figures, el("p", { class: "faint help" }, explanation));
  // The page was too short to bring a linked row to the top.
  const line = element.closest(".detail")?.previousElementSibling;
  if (line?.querySelector(":focus") && element.getBoundingClientRect().top > innerHeight / 2) line.scrollIntoView();
}
