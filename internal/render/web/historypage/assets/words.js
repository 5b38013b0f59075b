import { commandToCopy } from "../../page/assets/clipboard.js";
import { button, el, wrapping } from "../../page/assets/dom.js";
import { signed } from "../../page/assets/parts.js";

/** @import {Commit, Data, Shift} from "./data.js" */

/** @type {Record<string, [string, string]>} */
const looks = {
  worse: ["bad", "!"],
  provisional: ["wary", "?"],
  moved: ["plain", "↕"],
  acknowledged: ["plain", "·"],
  eased: ["plain", "~"],
  better: ["good", "✓"],
  mended: ["plain", "↺"],
  recovered: ["plain", "↺"],
  steady: ["plain", "="],
  short: ["plain", "…"],
  ended: ["plain", "−"],
};

/** @param {string} state */
export function badge(state) {
  return signed(state, ...looks[state]);
}

/** @param {string} state */
export function toneOf(state) {
  return looks[state][0];
}

/** @param {Shift} shift */
export function changeOf({ change, state }) {
  return el("span", { class: `badge ${toneOf(state)}` }, visible(change));
}

/** @param {Shift} shift */
export function levelsOf({ before, after }) {
  return el("span", { class: "levels" }, visible(`${before} → ${after}`));
}

/**
 * What the badge and the levels leave unsaid.
 * @param {Shift} shift
 */
export function remark({ notes = [] }) {
  return el("span", { class: "faint" }, notes.map((note) => ` · ${visible(note)}`).join(""));
}

/**
 * The commit at which a series left the level that its standing starts from.
 * @param {Data} data
 * @param {Shift} standing
 */
export function sinceCommit({ commits }, { pin, drift, from, to }) {
  return pin ? { id: pin } : commits[drift ? from : to];
}

/** @param {Data} data @param {Shift} standing */
export function since(data, standing) {
  const commit = sinceCommit(data, standing);
  const date = commit.date && [" ", el("span", { class: "date" }, `(${commit.date})`)];
  return el("span", { class: "faint" }, " since ", commitLink(data, commit), date);
}

/**
 * Spells out characters that would hide or reorder the text around them.
 * @param {string} text
 */
export function visible(text) {
  return text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** @param {string} name @param {string} [note] */
export function named(name, note) {
  return el("span", {}, wrapping(visible(name)), note && [" ", el("small", {}, wrapping(visible(note)))]);
}

/** @param {string} id */
export function shortId(id) {
  return /^[0-9a-f]{40,64}$/.test(id) ? id.slice(0, 7) : visible(id);
}

/**
 * @param {Data} data
 * @param {string} page
 * @param {string[]} ids
 * @param {string} [title]
 */
function repositoryLink({ repository }, page, ids, title) {
  const href = repository && `${repository}/${page}/${ids.map(encodeURIComponent).join("...")}`;
  return el(
    href ? "a" : "span",
    { class: "commit", href, rel: href && "noreferrer", title },
    ids.map(shortId).join(".."),
  );
}

/** @param {Data} data @param {Commit} commit */
export function commitLink(data, { id, subject }) {
  return repositoryLink(data, "commit", [id], subject);
}

/** @param {Data} data @param {Commit} from @param {Commit} to */
export function rangeLink(data, from, to) {
  return repositoryLink(data, "compare", [from.id, to.id]);
}

/** @param {Commit} commit */
export function about({ date, subject }) {
  return [date && el("span", { class: "faint" }, ` ${date}`), subject && ` ${visible(subject)}`];
}

/** @param {string} command */
export function copyable(command) {
  return commandToCopy(visible(command));
}

/**
 * The first few of a list, and a button that adds more.
 * @template Item
 * @param {Item[]} items
 * @param {number} first
 * @param {string} noun
 * @param {(item: Item) => HTMLElement} build
 */
export function folded(items, first, noun, build) {
  let shown = items.length === first + 1 ? items.length : first;
  const list = el("ul", {}, items.slice(0, shown).map(build));
  const label = () => {
    more.textContent = `Show more ${noun} (${items.length - shown})`;
    more.hidden = shown >= items.length;
  };
  const more = button({ class: "more" }, () => {
    const added = items.slice(shown, shown + 50).map(build);
    shown += added.length;
    list.append(...added);
    label();
    added[0].querySelector("a")?.focus({ preventScroll: true });
  });
  label();
  return [list, more];
}
