// Elements are only ever built from nodes and text, so a name cannot become markup.

import { watchLinks } from "./fragment.js";

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * Leaves out attributes and children that are false or missing.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children.flat()) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 */
export function el(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} press
 * @param {...Child} children
 */
export function button(attributes, press, ...children) {
  const element = el("button", { type: "button", ...attributes }, children);
  element.addEventListener("click", press);
  return element;
}

/**
 * A picture as wide as its place. It is drawn anew when that changes, so its text keeps its size.
 * @param {string} description what it shows, for those who cannot see it
 * @param {number} height
 * @param {(width: number) => (Child | Child[])[]} draw
 */
export function picture(description, height, draw) {
  const drawing = svg("svg", { class: "picture", role: "img", "aria-label": description, height });
  const frame = el("div", {}, drawing);
  new ResizeObserver(() => {
    if (frame.clientWidth > 0) drawing.replaceChildren(svg("g", {}, ...draw(frame.clientWidth)));
  }).observe(frame);
  return frame;
}

/**
 * Lets a long name wrap between its parts rather than within one.
 * @param {string} name
 */
export function wrapping(name) {
  return name.split(/(?<=[/.,_])/).flatMap((part, i) => (i ? [el("wbr"), part] : [part]));
}

/** @param {number} n */
export function grouped(n) {
  return String(n).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * Puts the page in place of its fallback. The shell calls it.
 * @template Data
 * @param {(data: Data) => Child[]} build
 */
export function start(build) {
  const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
  document.querySelector("main")?.replaceWith(el("main", {}, build(data)));
  watchLinks();
}
