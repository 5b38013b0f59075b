// The parts of a page that the address chooses between. Only the chosen one is built.

import { el, grouped } from "../../page/assets/dom.js";
import { linkTo, onFragment, readFragment } from "../../page/assets/fragment.js";

/** @import {Child} from "../../page/assets/dom.js" */

/** @typedef {{name: string, count?: number, build: () => Child[]}} View */

/**
 * An element that is built anew whenever the address chooses something else.
 * @template Choice
 * @param {(fragment: URLSearchParams) => Choice} choose
 * @param {(choice: Choice) => Child[]} build
 */
export function chosen(choose, build) {
  const element = el("div", { class: "stack" });
  let current = choose(readFragment());
  const show = () => element.replaceChildren(...build(current).flatMap((child) => child || []));
  // Listening before building lets what is inside see that it has been replaced.
  onFragment(element, () => {
    const next = choose(readFragment());
    if (next === current) return;
    current = next;
    show();
  });
  show();
  return element;
}

/**
 * Links to each view, above the chosen one. The first is the default, and others without rows are left out.
 * @param {View[]} all
 */
export function tabs(all) {
  const views = all.filter(({ count }, i) => i === 0 || count !== 0);
  const links = views.map(({ name, count }) =>
    el("a", { href: linkTo({ view: name }) }, name, count !== undefined && el("small", {}, ` ${grouped(count)}`)),
  );
  const body = chosen(
    (fragment) => views.find(({ name }) => name === fragment.get("view")) ?? views[0],
    (view) => {
      links.forEach((link, i) => {
        link.ariaCurrent = views[i] === view ? "page" : null;
      });
      return view.build();
    },
  );
  return [views.length > 1 && el("nav", { class: "tabs", "aria-label": "views" }, links), body];
}

/**
 * A labelled choice, which whoever builds on it sets to what the address says.
 * @param {string} label
 * @param {(at: number) => void} pick
 */
export function selector(label, pick) {
  const select = el("select", { name: label });
  select.addEventListener("change", () => pick(select.selectedIndex));
  return {
    element: el("label", {}, label, select),
    /** @param {string[]} options @param {number} at */
    show(options, at) {
      select.replaceChildren(...options.map((option) => el("option", {}, option)));
      select.selectedIndex = at;
    },
  };
}
