// How statuses, names and figures are written.

import { el, grouped, wrapping } from "../../page/assets/dom.js";
import { signed } from "../../page/assets/parts.js";

/** @import {Test} from "./data.js" */

// The tone and sign of each status, change, state and drift, the most urgent first.
const looks = new Map([
  ["new failure", ["bad", "!"]],
  ["broken", ["bad", "!"]],
  ["fail", ["bad", "✕"]],
  ["failing", ["bad", "✕"]],
  ["flaky", ["wary", "~"]],
  ["slower", ["wary", "↑"]],
  ["now skipped", ["wary", "»"]],
  ["skipped", ["wary", "»"]],
  ["muted", ["wary", "»"]],
  ["still failing", ["wary", "✕"]],
  ["up", ["wary", "↑"]],
  ["down", ["wary", "↓"]],
  ["unsure", ["plain", "?"]],
  ["fixed", ["good", "✓"]],
  ["added", ["plain", "+"]],
  ["unskipped", ["plain", "+"]],
  ["removed", ["plain", "−"]],
  ["skip", ["plain", "»"]],
  ["pass", ["good", "✓"]],
  ["passing", ["plain", "="]],
  ["stable", ["plain", "="]],
  ["same", ["plain", "="]],
  ["missing", ["plain", "−"]],
]);
const urgencies = new Map([...looks.keys()].map((word, i) => [word, i]));

/** @param {string} word */
export function urgency(word) {
  return urgencies.get(word) ?? urgencies.size;
}

/** @param {string} word */
export function toneOf(word) {
  return looks.get(word)?.[0] ?? "plain";
}

/** @param {string} word */
export function badge(word) {
  return signed(word, toneOf(word), looks.get(word)?.[1]);
}

/**
 * Spells out the characters that cannot be seen, or that reorder the text around them.
 * @param {string} text
 */
export function visible(text) {
  return text
    .replaceAll("\r\n", "\n")
    .replace(
      /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
      (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
}

/** @param {Test} test */
export function testName({ item_id, test_name }) {
  return [...wrapping(visible(test_name)), " ", el("small", { class: "item" }, wrapping(visible(item_id)))];
}

/** @param {{name: string, unit: string}} metric */
export function metricName({ name, unit }) {
  return visible(unit && unit !== name ? `${name} (${unit})` : name);
}

/**
 * Four digits, or all of those before the point.
 * @param {number} value
 */
export function figure(value) {
  const size = Math.abs(value);
  if (size >= 1000 && size < 1e12) return (value < 0 ? "-" : "") + grouped(Math.round(size));
  return size >= 1e12 ? value.toExponential(3).replace(/\.?0+e/, "e") : String(Number(value.toPrecision(4)));
}

/** @param {number} value */
export function signedFigure(value) {
  return (value > 0 ? "+" : "") + figure(value);
}

/** @param {number} fraction */
export function percent(fraction) {
  if (!Number.isFinite(fraction)) return "from 0";
  if (Math.abs(fraction) >= 0.9995) return `${signedFigure(Math.round(100 * fraction))}%`;
  return Math.abs(fraction) < 0.0005 ? "0.0%" : `${fraction > 0 ? "+" : ""}${(100 * fraction).toFixed(1)}%`;
}

/**
 * @param {number} n
 * @param {string} noun
 */
export function counted(n, noun) {
  return `${grouped(n)} ${noun}${n === 1 ? "" : "s"}`;
}
