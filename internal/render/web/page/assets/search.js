// A search looks through what a row shows. What the row leaves out of a name, such as a module's path,
// would match every row, so it counts only together with some of what is shown.

/**
 * A name as some other tool prints it: what comes before the part that the row shows, that part, and what follows.
 * @typedef {string[]} Spelling
 */

/** What a search can find a row by. */
export class SearchKey {
  /**
   * @param {string} text
   * @param {Spelling[]} spellings
   */
  constructor(text, spellings) {
    this.text = text.toLowerCase();
    this.spellings = spellings.map((pieces) => {
      const [before, shown, after = ""] = pieces.map((piece) => piece.toLowerCase());
      return { whole: before + shown + after, from: before.length, to: before.length + shown.length };
    });
  }

  /** @param {string} word in lower case */
  has(word) {
    if (this.text.includes(word)) return true;
    return this.spellings.some(({ whole, from, to }) => {
      const at = whole.indexOf(word, from - word.length + 1);
      return at >= 0 && at < to;
    });
  }
}

/**
 * Tells the rows that have all the words of a query, or are spelt as the whole of it.
 * @param {string} query
 * @returns {(key: SearchKey) => boolean}
 */
export function searchFor(query) {
  const words = query.toLowerCase().trim().split(/\s+/);
  const phrase = words.join(" ");
  return (key) => words.every((word) => key.has(word)) || (words.length > 1 && key.has(phrase));
}
