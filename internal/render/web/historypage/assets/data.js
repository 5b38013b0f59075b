// What the Go package writes, and how its chunks are loaded.

import { el } from "../../page/assets/dom.js";

/** @typedef {{id: string, subject?: string, date?: string}} Commit */

/**
 * @typedef {object} Shift a step, a drift, or what all of a series' come to
 * @property {string} state
 * @property {string} verdict
 * @property {boolean} [drift]
 * @property {number} from indexes the commits, as `to` does
 * @property {number} to
 * @property {string} change
 * @property {string} before
 * @property {string} after
 * @property {number} [size]
 * @property {string[]} [notes]
 * @property {string} [bisect]
 * @property {number} [largest] the `to` of the step or drift that did most to a standing
 * @property {boolean} [adjusted]
 * @property {string} [pin]
 */

/** @typedef {Shift & {id: string, name: string, where?: string}} Member */
/** @typedef {{from: Commit, to: Commit, bisect?: string, members: Member[]}} Group */

/**
 * @typedef {object} Row
 * @property {string} id
 * @property {string} name
 * @property {string} [note]
 * @property {string} [what]
 * @property {string} state
 * @property {string} latest
 * @property {Shift} [standing]
 * @property {number} [loss]
 * @property {string[]} printed
 * @property {string} spark
 * @property {number[]} [steps]
 * @property {number} chunk
 * @property {number} slot
 */

/**
 * @typedef {object} Line
 * @property {string} label
 * @property {[number, number][]} runs
 * @property {number[]} values
 * @property {number[]} [low]
 * @property {number[]} [high]
 * @property {Shift} [standing]
 * @property {Shift[]} [events]
 * @property {{index: number, commit: string}[]} [pins]
 */

/**
 * @typedef {object} Chart
 * @property {string} metric
 * @property {string} unit
 * @property {boolean} [ratio]
 * @property {string} direction
 * @property {number} size
 * @property {string} suffix
 * @property {Line[]} lines
 */

/**
 * @typedef {object} Data
 * @property {{headline: string, tone: string, details: string[], groups: Group[], older: number, drifts: Member[]}} summary
 * @property {string} [project]
 * @property {string} [repository]
 * @property {Commit[]} commits
 * @property {Row[]} rows
 * @property {string[]} chunks
 */

/** @param {string} name */
const chunkAddress = (name) => `tare-points/${encodeURIComponent(name)}`;
const loader = /** @type {any} */ (globalThis).trustedTypes?.createPolicy("loader", { createScriptURL: chunkAddress });

/** @type {Map<string, Promise<Chart[][]>>} */
const loaded = new Map();

/**
 * A chunk leaves its charts on the element that loaded it.
 * @param {string} name
 */
export function loadChunk(name) {
  const chunk =
    loaded.get(name) ??
    new Promise((resolve, reject) => {
      const script = el("script");
      script.onload = script.onerror = () => {
        script.remove();
        if ("charts" in script) return resolve(/** @type {Chart[][]} */ (script.charts));
        loaded.delete(name);
        reject(new Error(`${chunkAddress(name)} did not load.`));
      };
      script.src = loader?.createScriptURL(name) ?? chunkAddress(name);
      document.head.append(script);
    });
  loaded.set(name, chunk);
  return chunk;
}
