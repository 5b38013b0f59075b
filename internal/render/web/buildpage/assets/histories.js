import { urgency } from "./words.js";

/** @import {Index, Pair, Stability} from "./data.js" */

/**
 * What each letter of a history says, from the least urgent on.
 * @type {Record<string, {status: string, words: string}>}
 */
export const outcomes = {
  "-": { status: "missing", words: "absent" },
  p: { status: "pass", words: "passed" },
  s: { status: "skip", words: "skipped" },
  r: { status: "pass", words: "passed after a failed attempt" },
  m: { status: "fail", words: "failed, though an attempt passed" },
  f: { status: "fail", words: "failed" },
};

export const lettersByUrgency = Object.keys(outcomes).join("");

/** An index, with each test's outcome in each build at hand. */
export class Histories {
  /** @param {Index} index */
  constructor(index) {
    this.index = index;
    /** Where each build is in the index's builds, and so in a history. */
    this.places = new Map(index.builds.map((build, i) => [build.build_id, i]));
    const steps = new Map(index.build_order.map((build, i) => [build, i]));
    const step = (/** @type {Pair} */ pair) => steps.get(pair.candidate_build_id) ?? 0;
    /** In the order of builds. The index has them by name, b10 before b2. */
    this.pairs = [...index.pairs].sort((a, b) => step(a) - step(b));
    /** @type {Map<Stability, string>} */
    this.unpacked = new Map();
    /** The worst first. */
    this.tests = index.test_stability
      .map((test) => ({ test, rank: urgency(statesOf(test)[0]) }))
      .sort((a, b) => a.rank - b.rank || b.test.flips - a.test.flips || b.test.failures - a.test.failures)
      .map(({ test }) => test);
  }

  /**
   * A letter for each of the index's builds.
   * @param {Stability} test
   */
  letters(test) {
    const letters = this.unpacked.get(test) ?? test.history.replace(/(\D)(\d+)/g, (_, letter, n) => letter.repeat(n));
    this.unpacked.set(test, letters);
    return letters;
  }

  /** @param {string} build */
  place(build) {
    return this.places.get(build) ?? -1;
  }

  /**
   * @param {Stability} test
   * @param {string} build
   */
  outcome(test, build) {
    return outcomes[this.letters(test)[this.place(build)]];
  }

  /** How many tests have each status, in each of the index's builds. */
  totals() {
    const { length } = this.index.builds;
    /** @type {Record<string, Int32Array>} */
    const totals = {};
    for (const { status } of Object.values(outcomes)) totals[status] = new Int32Array(length + 1);
    // Each stretch adds 1 where it starts and takes it back where it ends, so none is unpacked.
    for (const { history } of this.tests) {
      let at = 0;
      for (const [, letter, n] of history.matchAll(/(\D)(\d*)/g)) {
        const counts = totals[outcomes[letter].status];
        counts[at]++;
        at += Number(n || 1);
        counts[at]--;
      }
    }
    for (const counts of Object.values(totals)) {
      for (let i = 1; i < length; i++) counts[i] += counts[i - 1];
    }
    return totals;
  }
}

/**
 * The more urgent first. A flaky test that happened to pass last is neither fixed nor stable.
 * @param {Stability} test
 */
export function statesOf({ state, flaky }) {
  if (!flaky) return [state];
  return state === "fixed" || state === "stable" ? ["flaky"] : [state, "flaky"].sort((a, b) => urgency(a) - urgency(b));
}
