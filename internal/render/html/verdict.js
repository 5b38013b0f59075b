import { signed } from "../web/page/assets/parts.js";

// Each verdict has a sign of its own, so that none depends on its colour.
const looks = new Map([
  ["worse", ["bad", "!"]],
  ["failed", ["bad", "✕"]],
  ["unmeasured", ["wary", "…"]],
  ["unsure", ["wary", "?"]],
  ["better", ["good", "✓"]],
  ["same", ["plain", "="]],
  ["added", ["plain", "+"]],
  ["removed", ["plain", "−"]],
  ["skipped", ["plain", "»"]],
]);

/** @param {string | undefined} verdict */
export function toneOf(verdict) {
  return looks.get(verdict ?? "")?.[0] ?? "plain";
}

/**
 * @param {string} verdict
 * @param {string} [label]
 */
export function badge(verdict, label = verdict) {
  return signed(label, toneOf(verdict), looks.get(verdict)?.[1]);
}

/**
 * A metric's own verdict, if it has any.
 * @param {{verdict?: string, label?: string}} metric
 */
export function metricBadge({ verdict = "", label = verdict }) {
  return label && badge(verdict, label);
}
