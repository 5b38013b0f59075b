import { button, el, grouped } from "./dom.js";
import { onFragment, readFragment, writeFragment } from "./fragment.js";

/** @import {Child} from "./dom.js" */

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} name its class, and its name in the address
 * @property {string} title
 * @property {string} [kind] further classes
 * @property {(row: Row) => Child | Child[]} cell
 * @property {(row: Row) => number | string | undefined} [sortBy] rows without a value come last either way
 * @property {boolean} [descending] the first click puts the largest first
 * @property {boolean} [opens] its cell is the button that opens the row
 * @property {Child} [legend] is shown in place of the title
 */

/**
 * @template Row
 * @typedef {object} TableOptions
 * @property {string} noun what the rows are, in the plural
 * @property {Row[]} rows
 * @property {Column<Row>[]} columns
 * @property {(row: Row) => string} id
 * @property {(row: Row) => string} text what a search looks through
 * @property {{name: string, of: (row: Row) => string[], label: (value: string) => Child}} [facet] values to filter by
 * @property {(row: Row) => Row[]} [subrows] go wherever their row goes
 * @property {(row: Row) => Child} [detail] is built when the row is opened
 * @property {(rows: Row[]) => void} [matched] gets the rows that pass the filters, in their order
 * @property {string} [prefix] goes before its keys in the address, on a page with several tables
 */

// Only one page of rows is in the document, which is what keeps a long table quick.
const pageSize = 100;

/**
 * A table to search, filter, sort and link into.
 * @template Row
 */
export class Table {
  /** @param {TableOptions<Row>} options */
  constructor(options) {
    this.options = options;
    this.prefix = options.prefix ?? "";
    this.page = 0;
    /** A column's name, after "-" if descending. */
    this.sort = "";
    /** @type {Set<string>} */
    this.chosen = new Set();
    /** @type {Set<string>} */
    this.open = new Set();
    this.entries = options.rows.map((row) => ({ row, text: options.text(row).toLowerCase() }));
    this.sorted = this.entries;
    this.matches = this.entries;

    const label = `Search ${options.noun}`;
    this.search = el("input", { type: "search", placeholder: label, "aria-label": label, spellcheck: "false" });
    this.search.addEventListener("input", () => this.refine());
    this.chips = this.makeChips();
    this.headings = options.columns.map((column) => this.makeHeading(column));
    this.body = el("tbody");
    this.status = el("span", { role: "status" });
    this.previous = button({}, () => this.turn(-1), "Previous");
    this.next = button({}, () => this.turn(1), "Next");
    this.element = el(
      "section",
      { class: "listing", "aria-label": options.noun },
      el("div", { class: "controls" }, this.search, this.chips),
      el("table", { class: "rows" }, el("thead", {}, el("tr", {}, this.headings)), this.body),
      el("div", { class: "pager" }, this.status, this.previous, this.next),
    );
    onFragment(this.element, () => this.follow());
    this.follow();
  }

  makeChips() {
    const { facet, rows } = this.options;
    if (!facet) return [];
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const value of rows.flatMap(facet.of)) counts.set(value, (counts.get(value) ?? 0) + 1);
    return [...counts].map(([value, count]) => {
      const toggle = () => {
        if (!this.chosen.delete(value)) this.chosen.add(value);
        this.refine();
      };
      return button({ class: "chip", value }, toggle, facet.label(value), ` ${grouped(count)}`);
    });
  }

  /** @param {Column<Row>} column */
  makeHeading({ name, kind, title, sortBy, descending, legend }) {
    const cycle = descending ? ["", `-${name}`, name] : ["", name, `-${name}`];
    const advance = () => {
      this.sortOn(cycle[(Math.max(0, cycle.indexOf(this.sort)) + 1) % cycle.length]);
      this.refine();
    };
    const label = el("span", { class: legend ? "unseen" : "title" }, title);
    return el("th", { scope: "col", class: classes(name, kind) }, sortBy ? button({}, advance, label) : label, legend);
  }

  /** Shows what the address asks for, and goes to the row that was opened last. */
  follow() {
    const { facet, id } = this.options;
    const fragment = readFragment();
    const chosen = facet ? fragment.getAll(this.prefix + facet.name) : [];
    // A value without a chip could never be turned off.
    this.chosen = new Set(chosen.filter((value) => this.chips.some((chip) => chip.value === value)));
    this.open = new Set(fragment.getAll(`${this.prefix}open`));
    this.search.value = fragment.get(`${this.prefix}q`) ?? "";
    this.sortOn(fragment.get(`${this.prefix}sort`) ?? "");
    this.filter();
    const target = [...this.open].at(-1);
    const at = target === undefined ? -1 : this.matches.findIndex(({ row }) => id(row) === target);
    this.page = Math.floor(Math.max(0, at) / pageSize);
    this.draw();
    if (at < 0) return;
    const line = this.body.querySelectorAll(":scope > .row")[at % pageSize];
    // At the start the table is not yet in the document.
    queueMicrotask(() => {
      line.querySelector("button")?.focus({ preventScroll: true });
      if (line.getBoundingClientRect().top > innerHeight / 2 || scrollY > 0) line.scrollIntoView();
    });
  }

  /** @param {string} sort */
  sortOn(sort) {
    const sign = sort.startsWith("-") ? -1 : 1;
    const sortBy = this.options.columns.find(({ name }) => name === sort.replace(/^-/, ""))?.sortBy;
    this.sort = sortBy ? sort : "";
    this.sorted = this.entries;
    if (!sortBy) return;
    const keyed = this.entries.map((entry) => ({ entry, key: sortKey(sortBy(entry.row)) }));
    keyed.sort(({ key: a }, { key: b }) => {
      if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
      return a < b ? -sign : a > b ? sign : 0;
    });
    this.sorted = keyed.map(({ entry }) => entry);
  }

  filter() {
    const { facet } = this.options;
    const words = this.search.value.toLowerCase().split(/\s+/);
    this.matches = this.sorted.filter(
      ({ row, text }) =>
        (!facet || this.chosen.size === 0 || facet.of(row).some((value) => this.chosen.has(value))) &&
        words.every((word) => text.includes(word)),
    );
    this.options.matched?.(this.matches.map(({ row }) => row));
  }

  refine() {
    this.page = 0;
    this.filter();
    this.draw();
    this.remember();
  }

  remember() {
    const { facet } = this.options;
    writeFragment({
      [`${this.prefix}q`]: [this.search.value],
      ...(facet && { [this.prefix + facet.name]: [...this.chosen] }),
      [`${this.prefix}sort`]: [this.sort],
      [`${this.prefix}open`]: [...this.open],
    });
  }

  /** @param {number} pages */
  turn(pages) {
    this.page += pages;
    this.draw();
    this.body.querySelector("button")?.focus({ preventScroll: true });
    this.element.scrollIntoView();
  }

  draw() {
    const { columns, noun } = this.options;
    const from = this.page * pageSize;
    const shown = this.matches.slice(from, from + pageSize);
    this.body.replaceChildren(...shown.flatMap(({ row }) => this.makeLines(row)));
    for (const chip of this.chips) chip.ariaPressed = String(this.chosen.has(chip.value));
    columns.forEach(({ name }, i) => {
      this.headings[i].ariaSort = this.sort === name ? "ascending" : this.sort === `-${name}` ? "descending" : null;
    });
    const total = this.matches.length;
    const hidden = this.entries.length - total;
    const range = total ? `${grouped(from + 1)}–${grouped(from + shown.length)} of ${grouped(total)}` : `No ${noun}`;
    this.status.textContent = hidden ? `${range}; ${grouped(hidden)} filtered out` : range;
    this.previous.hidden = this.next.hidden = total <= pageSize;
    this.previous.disabled = from === 0;
    this.next.disabled = from + pageSize >= total;
  }

  /** @param {Row} row */
  makeLines(row) {
    const { columns, detail, subrows } = this.options;
    const id = this.options.id(row);
    const opener = el("button", { type: "button", class: "opener", "aria-expanded": String(this.open.has(id)) });
    const cells = columns.map(({ name, kind, cell, opens }) => {
      if (!opens || !detail) return el("td", { class: classes(name, kind) }, cell(row));
      opener.append(el("span", {}, cell(row)));
      return el("td", { class: classes(name, kind) }, opener);
    });
    const lines = [el("tr", { class: "row" }, cells)];
    for (const subrow of subrows?.(row) ?? []) {
      const parts = columns.map(({ name, kind, cell }) => el("td", { class: classes(name, kind) }, cell(subrow)));
      lines.push(el("tr", { class: "subrow" }, parts));
    }
    if (!detail) return lines;

    const unfold = () => el("tr", { class: "detail" }, el("td", { colspan: columns.length }, detail(row)));
    let unfolded = this.open.has(id) ? unfold() : undefined;
    /** @param {MouseEvent} event */
    const toggle = (event) => {
      // The end of selecting a name with the mouse is not a click on its row.
      if (event.detail > 0 && !getSelection()?.isCollapsed) return;
      if (event.target instanceof Element && event.target.closest("a")) return;
      if (this.open.delete(id)) {
        unfolded?.remove();
      } else {
        this.open.add(id);
        unfolded ??= unfold();
        lines.at(-1)?.after(unfolded);
      }
      opener.ariaExpanded = String(this.open.has(id));
      this.remember();
    };
    for (const line of lines) line.addEventListener("click", toggle);
    return unfolded ? [...lines, unfolded] : lines;
  }
}

/** @param {(string | undefined)[]} names */
function classes(...names) {
  return names.join(" ").trim();
}

/**
 * Puts size=8 before size=16. Intl.Collator would too, but takes seconds for a long table.
 * @param {number | string | undefined} value
 */
function sortKey(value) {
  return typeof value === "string" ? value.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(16, "0")) : value;
}
