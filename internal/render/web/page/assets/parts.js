// The parts that make the pages look alike.

import { el } from "./dom.js";

/** @import {Child} from "./dom.js" */

/**
 * The card at the top of a page.
 * @param {string} headline what precedes its colon takes the tone
 * @param {string} tone
 * @param {string[]} details
 * @param {...Child} rest
 */
export function conclusion(headline, tone, details, ...rest) {
  const colon = headline.indexOf(":") + 1;
  // A line breaks between findings, and not after a number.
  const findings = headline
    .slice(colon)
    .split(/(?<=, )/)
    .map((finding) => el("span", {}, finding));
  return el(
    "header",
    { class: `card conclusion ${tone}` },
    el("h1", {}, el("strong", {}, headline.slice(0, colon)), findings),
    details.length > 0 && el("p", {}, details.join(" ")),
    rest,
  );
}

/** @param {(Child | Child[])[][]} facts each a name and its value */
export function factList(facts) {
  return el("dl", {}, ...facts.map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));
}

/**
 * Facts with a value for each side. Those that differ stand out.
 * @param {string[]} sides
 * @param {string[][]} facts each a name and its values
 */
export function sideBySide(sides, facts) {
  const headings = sides.map((name) => el("th", { scope: "col" }, name));
  const rows = facts.map(([name, ...values]) => {
    const cells = values.map((value) => el("td", {}, value));
    const differs = values.every(Boolean) && values[0] !== values[1];
    return el("tr", { class: differs && "differs" }, el("th", { scope: "row" }, name), cells);
  });
  return el("table", {}, el("thead", {}, el("tr", {}, el("td"), headings)), el("tbody", {}, rows));
}

/**
 * A word with a sign, so that it does not depend on its colour.
 * @param {string} word
 * @param {string} tone
 */
export function signed(word, tone, sign = "·") {
  const mark = el("span", { class: "sign", "aria-hidden": "true" }, sign);
  return el("span", { class: `badge ${tone}` }, mark, el("span", { class: "word" }, word));
}
