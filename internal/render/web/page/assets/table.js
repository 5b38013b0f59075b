import { linkToCopy } from "./clipboard.js";
import { button, el, grouped } from "./dom.js";
import { changedFragment, onFragment, readFragment, writeFragment } from "./fragment.js";
import { SearchKey, searchFor } from "./search.js";

/** @import {Child} from "./dom.js" */
/** @import {Spelling} from "./search.js" */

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
 * @property {(row: Row) => Spelling[]} [spellings] further names that a search accepts
 * @property {{name: string, of: (row: Row) => string[], label: (value: string) => Child}} [facet] values to filter by
 * @property {{name: string, of: (row: Row) => string}} [scope] a filter that only links set, since it has many values
 * @property {(row: Row) => Row[]} [subrows] go wherever their row goes
 * @property {{name: string, of: (subrow: Row) => string}} [part] what a click on a subrow chooses in the detail
 * @property {(row: Row, opening: Opening) => Child} [detail] is built when the row is opened
 * @property {(rows: Row[]) => void} [matched] gets the rows that pass the filters, in their order
 * @property {string} [prefix] goes before its keys in the address, on a page with several tables
 */

/**
 * What the table hands to a row's detail.
 * @typedef {object} Opening
 * @property {string} part the part to show, or "" for the row's own
 * @property {(part: string) => void} choose keeps another part in the address
 * @property {() => Element} link makes the row's "Link"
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
    this.scope = "";
    /** @type {Map<string, string>} the open rows' ids, the latest last, each with its chosen part */
    this.open = new Map();
    /** @type {{row: Row, key?: SearchKey}[]} */
    this.entries = options.rows.map((row) => ({ row }));
    this.sorted = this.entries;
    this.matches = this.entries;

    const label = `Search ${options.noun}`;
    this.search = el("input", { type: "search", placeholder: label, "aria-label": label, spellcheck: "false" });
    this.search.addEventListener("input", () => this.refine());
    this.chips = this.makeChips();
    this.scopeChip = button({ class: "scope", title: "Remove this filter" }, () => this.leaveScope());
    const link = linkToCopy(() => changedFragment(this.state()));
    this.headings = options.columns.map((column) => this.makeHeading(column));
    this.head = el("thead", {}, el("tr", {}, this.headings));
    this.body = el("tbody");
    this.body.addEventListener("focusin", ({ target }) => this.uncover(target));
    this.status = el("span", { role: "status" });
    this.previous = button({}, () => this.turn(-1), "Previous");
    this.next = button({}, () => this.turn(1), "Next");
    this.element = el(
      "section",
      { class: "listing", "aria-label": options.noun },
      el("div", { class: "controls" }, this.search, this.scopeChip, this.chips, link),
      el("table", { class: "rows" }, this.head, this.body),
      el("div", { class: "pager" }, this.status, this.previous, this.next),
    );
    onFragment(this.element, () => this.follow());
    onFragment(this.element, () => this.arrive(), "arrive");
    this.follow();
    // At the start the table is not yet in the document.
    if (this.page > 0) queueMicrotask(() => this.arrive());
  }

  makeChips() {
    const { facet, rows } = this.options;
    if (!facet) return [];
    return [...new Set(rows.flatMap(facet.of))].map((value) => {
      const toggle = () => {
        if (!this.chosen.delete(value)) this.chosen.add(value);
        this.refine();
      };
      return button({ class: "chip", value }, toggle, facet.label(value), el("span"));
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
    const { facet, scope, part } = this.options;
    const fragment = readFragment();
    /** @param {string | undefined} key */
    const values = (key) => (key ? fragment.getAll(this.prefix + key) : []);
    // A value without a chip could never be turned off.
    this.chosen = new Set(values(facet?.name).filter((value) => this.chips.some((chip) => chip.value === value)));
    this.scope = values(scope?.name)[0] ?? "";
    const parts = values(part?.name);
    this.open = new Map(values("open").map((id, i) => [id, parts[i] ?? ""]));
    this.search.value = values("q")[0] ?? "";
    this.sortOn(values("sort")[0] ?? "");
    this.filter();

    const asked = Number.parseInt(values("page")[0], 10);
    this.page = asked >= 1 ? Math.min(asked - 1, pageOfRow(this.matches.length - 1)) : pageOfRow(this.latestOpen());
    this.draw();
    const line = this.latestOpenLine();
    if (!line) return;
    // At the start the table is not yet in the document.
    queueMicrotask(() => {
      line.querySelector("button")?.focus({ preventScroll: true });
      if (line.getBoundingClientRect().top > innerHeight / 2 || scrollY > 0) line.scrollIntoView();
    });
  }

  /** The place among the matches of the row that was opened last, or -1. */
  latestOpen() {
    const latest = [...this.open.keys()].at(-1);
    return latest === undefined ? -1 : this.matches.findIndex(({ row }) => this.options.id(row) === latest);
  }

  latestOpenLine() {
    const at = this.latestOpen();
    if (at < 0 || pageOfRow(at) !== this.page) return undefined;
    return this.body.querySelectorAll(":scope > .row")[at % pageSize];
  }

  /** Shows the top of the table after a link to one of its pages, or to some of its rows. */
  arrive() {
    const meant = this.page > 0 || this.chosen.size > 0 || this.scope || this.search.value;
    if (meant && !this.latestOpenLine()) this.showTop();
  }

  showTop() {
    this.body.querySelector("button")?.focus({ preventScroll: true });
    this.element.scrollIntoView();
  }

  /**
   * Browsers take what lies under the sticky header to be in sight, and do not scroll when it gets the focus.
   * @param {EventTarget | null} focused
   */
  uncover(focused) {
    // Scrolling in the middle of a click would move its target away.
    if (!(focused instanceof Element && focused.matches(":focus-visible"))) return;
    const covered = focused.getBoundingClientRect().top < this.head.offsetHeight;
    if (covered) focused.scrollIntoView();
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

  /** Finds the matches, and has each chip count the rows that it would show. */
  filter() {
    const { facet, scope, text, spellings } = this.options;
    let found = this.sorted;
    if (scope && this.scope) found = found.filter(({ row }) => scope.of(row) === this.scope);
    if (this.search.value.trim()) {
      const isFound = searchFor(this.search.value);
      found = found.filter((entry) => {
        entry.key ??= new SearchKey(text(entry.row), spellings?.(entry.row) ?? []);
        return isFound(entry.key);
      });
    }
    /** @type {Map<string, number>} */
    const counts = new Map();
    this.matches = found.filter(({ row }) => {
      const values = facet?.of(row) ?? [];
      for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
      return this.chosen.size === 0 || values.some((value) => this.chosen.has(value));
    });
    for (const chip of this.chips) {
      chip.lastElementChild?.replaceChildren(` ${grouped(counts.get(chip.value) ?? 0)}`);
      chip.classList.toggle("none", !counts.has(chip.value));
    }
    this.options.matched?.(this.matches.map(({ row }) => row));
  }

  leaveScope() {
    this.scope = "";
    this.refine();
    this.body.querySelector("button")?.focus({ preventScroll: true });
  }

  refine() {
    this.page = 0;
    this.filter();
    this.draw();
    this.remember();
  }

  /** The table's keys in the address. */
  state() {
    const { facet, scope, part } = this.options;
    // Without a page, an address leads to the row that was opened last.
    const needsPage = this.page > 0 || pageOfRow(this.latestOpen()) > 0;
    const keys = {
      q: [this.search.value],
      ...(scope && { [scope.name]: [this.scope] }),
      ...(facet && { [facet.name]: [...this.chosen] }),
      sort: [this.sort],
      page: needsPage ? [String(this.page + 1)] : [],
      open: [...this.open.keys()],
      ...(part && { [part.name]: [...this.open.values()] }),
    };
    return Object.fromEntries(Object.entries(keys).map(([key, values]) => [this.prefix + key, values]));
  }

  remember() {
    writeFragment(this.state());
  }

  /**
   * Makes a row the latest of the open ones, which is where the address leads.
   * @param {string} id
   * @param {string} part
   */
  markOpen(id, part) {
    this.open.delete(id);
    this.open.set(id, part);
    this.remember();
  }

  /** @param {number} pages */
  turn(pages) {
    this.page += pages;
    this.draw();
    this.remember();
    this.showTop();
  }

  draw() {
    const { columns, noun, scope } = this.options;
    const from = this.page * pageSize;
    const shown = this.matches.slice(from, from + pageSize);
    this.body.replaceChildren(...shown.flatMap(({ row }) => this.makeLines(row)));
    for (const chip of this.chips) chip.ariaPressed = String(this.chosen.has(chip.value));
    this.scopeChip.hidden = !this.scope;
    this.scopeChip.textContent = this.scope && `${scope?.name} ${this.scope}`;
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
    const { columns, detail, subrows, part } = this.options;
    const id = this.options.id(row);
    const opener = el("button", { type: "button", class: "opener", "aria-expanded": String(this.open.has(id)) });
    const cells = columns.map(({ name, kind, cell, opens }) => {
      if (!opens || !detail) return el("td", { class: classes(name, kind) }, cell(row));
      opener.append(el("span", {}, cell(row)));
      return el("td", { class: classes(name, kind) }, opener);
    });
    const lines = [el("tr", { class: "row" }, cells)];
    const parts = [""];
    for (const subrow of subrows?.(row) ?? []) {
      const further = columns.map(({ name, kind, cell }) => el("td", { class: classes(name, kind) }, cell(subrow)));
      lines.push(el("tr", { class: "subrow" }, further));
      parts.push(part?.of(subrow) ?? "");
    }
    if (!detail) return lines;

    let unfolded = this.open.has(id) ? this.makeDetail(row) : undefined;
    /** @param {MouseEvent} event @param {string} clicked the part that the line stands for */
    const toggle = (event, clicked) => {
      // The end of selecting a name with the mouse is not a click on its row.
      if (event.detail > 0 && !getSelection()?.isCollapsed) return;
      const target = event.target instanceof Element ? event.target : null;
      if (target?.closest("a")) return;
      unfolded?.remove();
      if (this.open.has(id) && (this.open.get(id) === clicked || opener.contains(target))) {
        this.open.delete(id);
        this.remember();
      } else {
        this.markOpen(id, clicked);
        // A detail without parts is kept as the reader left it.
        if (part || !unfolded) unfolded = this.makeDetail(row);
        lines.at(-1)?.after(unfolded);
      }
      opener.ariaExpanded = String(this.open.has(id));
    };
    lines.forEach((line, i) => {
      line.addEventListener("click", (event) => toggle(event, parts[i]));
    });
    return unfolded ? [...lines, unfolded] : lines;
  }

  /** @param {Row} row an open one */
  makeDetail(row) {
    const { columns, detail } = this.options;
    const id = this.options.id(row);
    const chosenPart = () => this.open.get(id) ?? "";
    const address = () => changedFragment(this.state());
    const content = detail?.(row, {
      part: chosenPart(),
      choose: (part) => this.markOpen(id, part),
      link: () => linkToCopy(address, () => this.markOpen(id, chosenPart())),
    });
    return el("tr", { class: "detail" }, el("td", { colspan: columns.length }, content));
  }
}

/** @param {number} at a row's place, or -1 for none */
function pageOfRow(at) {
  return Math.floor(Math.max(0, at) / pageSize);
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
