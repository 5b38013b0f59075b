import { button, el } from "../web/page/assets/dom.js";
import { arrowOf, toneOf } from "./data.js";

/** @import {Frame} from "./data.js" */

const frameHeight = 22;
const touchedMark = "✎ ";

/**
 * Both sides count towards a frame's width, so what head has lost is seen too.
 * @param {Frame} frame
 */
function weight(frame) {
  return frame.base + frame.head;
}

/** @param {Frame} frame */
function describeFrame(frame) {
  const verdict = frame.real || frame.base === frame.head ? "" : ", may be noise";
  return `${frame.name}${frame.diff ? ` (${frame.diff})` : ""}: ${frame.sides}, ${frame.delta}${verdict}`;
}

/**
 * A differential flame graph, with callers above their callees.
 * @param {Frame} root
 */
export function flameGraph(root) {
  const graph = el("div", { class: "flame", role: "group", "aria-label": "Flame graph" });
  const pointed = el("p", { class: "pointed", role: "status" });
  const label = "Search frames";
  const search = el("input", { type: "search", placeholder: label, "aria-label": label, spellcheck: "false" });
  const reset = button({ class: "chip reset" }, () => zoom([root]), "Zoom out");
  /** @type {Map<HTMLElement, Frame>} */
  const drawn = new Map();
  let focus = [root];

  function highlight() {
    const wanted = search.value.trim().toLowerCase();
    let found = 0;
    for (const [element, frame] of drawn) {
      const matches = frame.name.toLowerCase().includes(wanted);
      element.classList.toggle("dimmed", !matches);
      found += Number(element.classList.toggle("found", matches && wanted !== ""));
    }
    pointed.textContent = wanted ? `Frames that match: ${found}` : "Point at a frame for its figures. Click to zoom.";
  }

  /**
   * @param {Frame[]} path
   * @param {number} left
   * @param {number} width
   */
  function place(path, left, width) {
    const frame = path[path.length - 1];
    const text = arrowOf(frame) + (frame.diff ? touchedMark : "") + frame.name;
    const attributes = { class: `frame ${toneOf(frame)}${frame.diff ? " touched" : ""}`, title: describeFrame(frame) };
    const element = button(attributes, () => zoom(path), el("span", {}, text));
    const strength = Math.abs(frame.head - frame.base) / Math.max(frame.base, frame.head);
    element.style.setProperty("--strength", `${frame.real ? 14 + 40 * Math.sqrt(strength) : 10}%`);
    const top = `${(path.length - 1) * frameHeight}px`;
    Object.assign(element.style, { left: `${100 * left}%`, width: `${100 * width}%`, top });
    for (const event of ["pointerenter", "focus"]) {
      element.addEventListener(event, () => pointed.replaceChildren(describeFrame(frame)));
    }
    drawn.set(element, frame);
    if (path.length < focus.length) return place(focus.slice(0, path.length + 1), 0, 1);
    let depth = path.length;
    for (const child of frame.children ?? []) {
      const part = (width * weight(child)) / weight(frame);
      if (part > 0.001) depth = Math.max(depth, place([...path, child], left, part));
      left += part;
    }
    return depth;
  }

  /** @param {Frame[]} path */
  function zoom(path) {
    const focused = graph.contains(document.activeElement);
    focus = path;
    drawn.clear();
    graph.style.height = `${place([root], 0, 1) * frameHeight}px`;
    graph.replaceChildren(...drawn.keys());
    reset.disabled = path.length === 1;
    highlight();
    if (focused) [...drawn.keys()][path.length - 1].focus({ preventScroll: true });
  }

  search.addEventListener("input", highlight);
  graph.addEventListener("keydown", (event) => event.key === "Escape" && zoom([root]));
  zoom(focus);
  return el(
    "div",
    {},
    el("div", { class: "controls" }, search, reset, flameKey()),
    pointed,
    el("div", { class: "scroller" }, graph),
  );
}

function flameKey() {
  const keys = [
    ["bad", "▲ more"],
    ["good", "▼ less"],
    ["plain", "same or noise"],
    ["plain touched", `${touchedMark}touched by the diff`],
  ];
  return keys.map(([kind, text]) => el("span", { class: `key ${kind}` }, text));
}
