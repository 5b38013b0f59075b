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

/** @param {string} verdict */
export function badge(verdict) {
  return signed(verdict, toneOf(verdict), looks.get(verdict)?.[1]);
}
