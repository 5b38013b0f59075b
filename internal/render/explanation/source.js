import { el, wrapping } from "../web/page/assets/dom.js";

/** @import {Card, Listing, SourceLine} from "./data.js" */

/** @param {SourceLine} line */
function sourceLine({ sign, place, cost, source, detail }) {
  const side = { "-": "removed", "+": "added" }[sign ?? ""] ?? "";
  return el(
    "li",
    { class: side },
    el("span", { class: "place" }, sign && `${sign} `, wrapping(place)),
    el("span", { class: "cost" }, cost),
    el("pre", {}, source, detail && el("span", { class: "faint detail" }, `↳ ${detail}`)),
  );
}

/** @param {Listing} listing */
function listed({ title, figures, tone, reason, lines }) {
  return el(
    "article",
    {},
    el("h3", {}, wrapping(title)),
    el("p", { class: `change ${tone}` }, figures),
    reason && el("p", { class: "faint reason" }, reason),
    el("ul", {}, lines.map(sourceLine)),
  );
}

/** More than these would push the flame graph out of sight. */
const shownAtFirst = 3;

/**
 * A card of remarks on lines of source.
 * @param {string} kind
 * @param {Card} card
 */
export function sourceCard(kind, { heading, listings }) {
  const all = listings.map(listed);
  const rest = all.slice(shownAtFirst);
  return el(
    "section",
    { class: `card source ${kind}` },
    el("h2", {}, heading),
    all.slice(0, shownAtFirst),
    rest.length > 0 && el("details", {}, el("summary", {}, `${rest.length} more`), rest),
  );
}
