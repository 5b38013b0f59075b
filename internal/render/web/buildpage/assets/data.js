// The types of what buildpage.go writes. The documents are those of package builds.

/** @typedef {{item_id: string, test_name: string}} Test */
/** @typedef {Record<string, Record<string, string | undefined>>} ChangeNames by the two statuses */
/** @typedef {{summary: Summary, changes: ChangeNames, cube?: Cube, comparison?: Comparison, index?: Index}} Data */

/**
 * @typedef {object} Summary
 * @property {string} headline
 * @property {string} tone
 * @property {string[]} [details]
 * @property {string[][]} [subjects]
 * @property {{name: string, count: number, first: (Test & {note: string})[]}[]} [groups]
 * @property {Test[]} [slower]
 */

/**
 * @typedef {object} Build
 * @property {string} build_id
 * @property {string} inventory_sha256
 * @property {string} suite_sha256
 * @property {string} report_mode
 * @property {Record<string, string> | null} meta
 */

/** @typedef {{from_build_id: string, relation_kind: string, to_build_id: string}} Relation */
/** @typedef {{case_id: string, action: string, status: string, fail_kind?: string, msg?: string}} Action */
/** @typedef {{case_id: string, status: string, msg?: string}} Assert */
/** @typedef {{case_id: string, name: string, unit: string, value?: number, values?: number[]}} Telemetry */
/** @typedef {{status: string, actions?: Action[], asserts?: Assert[], telemetry?: Telemetry[]}} CaseFacts */
/** @typedef {Test & {case_id: string, status: string}} Case */
/** @typedef {{build: Build, facts: {cases: Case[], actions: Action[], asserts: Assert[], telemetry: Telemetry[]}}} Cube */

/** @typedef {Test & {baseline_status: string, candidate_status: string}} StatusChange */
/** @typedef {Test & {action?: string, fail_kind?: string, baseline_fail: number, candidate_fail: number, delta: number}} Failures */
/** @typedef {Test & {name: string, unit: string, baseline_value: number, candidate_value: number, delta: number}} MetricDelta */
/** @typedef {Test & {name: string, baseline_units: string[], candidate_units: string[]}} UnitMismatch */

/**
 * @typedef {object} DriftFields
 * @property {number} baseline_count
 * @property {number} candidate_count
 * @property {number | null} change
 * @property {number | null} low
 * @property {number | null} high
 * @property {string} [basis]
 * @property {string} drift
 * @typedef {MetricDelta & DriftFields} Drift
 */

/**
 * @typedef {object} Tables
 * @property {StatusChange[]} case_status_change
 * @property {StatusChange[]} skip_change
 * @property {Failures[]} action_fail_change
 * @property {Failures[]} assert_fail_change
 * @property {Failures[]} fail_kind_change
 * @property {MetricDelta[]} metric_delta
 * @property {Drift[]} vector_drift
 * @property {UnitMismatch[]} unit_mismatch
 */

/**
 * @typedef {object} Comparison
 * @property {Build[]} builds
 * @property {Relation[]} relations
 * @property {Tables} comparisons
 * @property {(Test & {baseline: CaseFacts | null, candidate: CaseFacts | null})[]} facts
 */

/**
 * @typedef {object} StabilityFields
 * @property {string} state
 * @property {boolean} flaky
 * @property {number} runs
 * @property {number} failures
 * @property {number} flips
 * @property {string} [first_failing_build]
 * @property {string} [since_build]
 * @property {string} history
 * @typedef {Test & StabilityFields} Stability
 */

/** @typedef {{baseline_build_id: string, candidate_build_id: string, compare_artifact: string}} Pair */
/** @typedef {{builds: Build[], relations: Relation[], pairs: Pair[], build_order: string[], test_stability: Stability[]}} Index */

/**
 * A test's name in the address. Quotes keep a space in the item from making two tests one.
 * @param {Test} test
 */
export function testId({ item_id, test_name }) {
  return `${/[ "]/.test(item_id) ? JSON.stringify(item_id) : item_id} ${test_name}`;
}

/** @param {Test} test */
export function isOf({ item_id, test_name }) {
  return (/** @type {Test} */ row) => row.test_name === test_name && row.item_id === item_id;
}

/**
 * @template Row
 * @param {Row[]} rows
 * @param {(row: Row) => string} keyOf
 */
export function groupBy(rows, keyOf) {
  /** @type {Map<string, Row[]>} */
  const groups = new Map();
  for (const row of rows) {
    const key = keyOf(row);
    const group = groups.get(key);
    if (group) group.push(row);
    else groups.set(key, [row]);
  }
  return groups;
}
