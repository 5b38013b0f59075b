import { el, grouped } from "../../page/assets/dom.js";
import { linkTo } from "../../page/assets/fragment.js";
import { conclusion, factList } from "../../page/assets/parts.js";
import { comparisonPage } from "./comparison.js";
import { cubePage } from "./cube.js";
import { testId } from "./data.js";
import { indexPage } from "./index.js";
import { badge, testName, visible } from "./words.js";

/** @import {Data, Summary} from "./data.js" */

// More would push the table off the first screen.
const mostLinked = 5;

/** @param {Data} data */
export function main({ summary, changes, cube, comparison, index }) {
  const { headline, tone, details = [], subjects, groups } = summary;
  return [
    conclusion(headline, tone, details, subjects && factList(subjects), groups && attention(groups)),
    ...(cube ? cubePage(cube) : []),
    ...(comparison ? comparisonPage(comparison, changes, summary.slower) : []),
    ...(index ? indexPage(index, changes) : []),
  ];
}

/** @param {NonNullable<Summary["groups"]>} groups */
function attention(groups) {
  const lists = groups.map(({ name, count, first }) => {
    const lines = first.slice(0, mostLinked).map((test) => {
      const link = el("a", { href: linkTo({ open: testId(test) }) }, testName(test));
      return el("li", {}, link, test.note && el("span", { class: "note" }, ` · ${visible(test.note)}`));
    });
    const all = count > mostLinked && el("li", {}, el("a", { href: linkTo({ is: name }) }, `All ${grouped(count)}`));
    return [badge(name), el("ul", {}, lines, all)];
  });
  return el("div", { class: "attention" }, factList(lists));
}
