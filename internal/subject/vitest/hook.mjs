// tare's hook in tinybench, which Node loads before Vitest. It runs a benchmark as often as tare asks,
// in place of tinybench's warm-up and loop. protocol.go in tare's package harness has the messages.

import { appendFileSync } from "node:fs";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { setFlagsFromString } from "node:v8";

/** @typedef {Record<string, unknown>} Message */
/** @typedef {(this: unknown, mode?: string) => unknown} Step */
/** @typedef {{beforeAll?: Step, beforeEach?: Step, afterEach?: Step, afterAll?: Step, async?: boolean}} Steps */
/** @typedef {(task: unknown, mode: string) => unknown} Fixture */
/** @typedef {{setup?: Fixture, teardown?: Fixture, warmupTime?: number}} Settings */
/**
 * @typedef {object} Benchmark
 * @property {string} name
 * @property {() => any} fn
 * @property {unknown} task what its functions get as `this`
 * @property {() => Steps} steps which its setup may have changed
 * @property {Settings} settings
 */

const list = process.env.TARE_WORKER_LIST;
const worker = process.env.TARE_WORKER;
const prefix = process.env.TARE_WORKER_PREFIX ?? "";

// A test may replace these with fakes.
const now = performance.now.bind(performance);
const cpuUsage = process.cpuUsage.bind(process);
const exit = process.exit.bind(process);

/** Two readings of the clock that are closer than this, in ms, have had no other process's turn between them. */
const gap = 0.02;

/** The most that a benchmark is warmed up, in ms. It is tinybench 2's default, and enough for V8's compilers. */
const longestWarmUp = 100;

const vitestState = () => /** @type {any} */ (globalThis).__vitest_worker__;

function cpuTime() {
  const { user, system } = cpuUsage();
  return (user + system) / 1e3;
}

/** @type {{socket: import("node:net").Socket, orders: AsyncIterator<string>} | undefined} */
let connection;

/** @param {Message} message */
function tell(message) {
  if (list) {
    appendFileSync(list, `${JSON.stringify({ ...message, batch: vitestState()?.config?.name })}\n`);
    return;
  }
  if (!connection) {
    const [port, token] = String(worker).split(" ");
    const socket = connect({ host: "127.0.0.1", port: Number(port), noDelay: true });
    socket.on("error", () => exit(0));
    socket.write(`${JSON.stringify({ token, pid: process.pid })}\n`);
    connection = { socket, orders: createInterface({ input: socket })[Symbol.asyncIterator]() };
  }
  connection.socket.write(`${JSON.stringify(message)}\n`);
}

/**
 * Returns the words of the order that follows a message.
 * @param {Message} message
 */
async function ask(message) {
  tell(message);
  if (!connection) return ["once"];
  connection.socket.ref();
  const order = await connection.orders.next();
  connection.socket.unref();
  if (order.done) exit(0);
  return String(order.value).split(" ");
}

/**
 * @param {() => unknown} fn
 * @param {unknown} task
 * @param {number} count
 */
function loop(fn, task, count) {
  for (let i = 0; i < count; i++) fn.call(task);
}

/**
 * @param {() => unknown} fn
 * @param {unknown} task
 * @param {number} count
 */
async function asyncLoop(fn, task, count) {
  for (let i = 0; i < count; i++) await fn.call(task);
}

/** V8 would inline a loop's only function, and could then drop its work. In a plain run many share one loop. */
async function keepLoopsGeneral() {
  for (const fn of [() => 1, () => 2, () => 3, () => 4, () => 5]) {
    loop(fn, undefined, 100);
    await asyncLoop(fn, undefined, 100);
  }
}

/** What a benchmark's first call has shown of it. */
class Habits {
  known = false;
  isAsync = false;
  timesItself = false;
}

/**
 * Times each call by itself, as it takes with steps between them.
 * @param {Benchmark} benchmark
 * @param {Habits} habits
 * @param {number} count
 */
async function timeEach({ fn, task, steps }, habits, count) {
  const { beforeEach, afterEach } = steps();
  const sum = { wall: 0, cpu: 0 };
  for (let i = 0; i < count; i++) {
    await beforeEach?.call(task, "run");
    const used = cpuTime();
    const began = now();
    let result = fn.call(task);
    habits.isAsync = typeof result?.then === "function";
    if (habits.isAsync) result = await result;
    const wall = now() - began;
    habits.timesItself = typeof result?.overriddenDuration === "number";
    sum.wall += habits.timesItself ? result.overriddenDuration : wall;
    sum.cpu += wall < gap ? wall : Math.min(wall, cpuTime() - used);
    await afterEach?.call(task, "run");
  }
  habits.known = true;
  return sum;
}

/**
 * @param {Benchmark} benchmark
 * @param {Habits} habits
 * @param {number} count
 */
async function time(benchmark, habits, count) {
  const { beforeEach, afterEach } = benchmark.steps();
  if (!habits.known || habits.timesItself || beforeEach || afterEach) return timeEach(benchmark, habits, count);
  const used = cpuTime();
  const began = now();
  if (habits.isAsync) await asyncLoop(benchmark.fn, benchmark.task, count);
  else loop(benchmark.fn, benchmark.task, count);
  return { wall: now() - began, cpu: cpuTime() - used };
}

/**
 * Does some work between the benchmark's setup and its teardown.
 * @template T
 * @param {Benchmark} benchmark
 * @param {string} mode
 * @param {() => Promise<T>} work
 */
async function within({ task, steps, settings }, mode, work) {
  await settings.setup?.(task, mode);
  await steps().beforeAll?.call(task, mode);
  const result = await work();
  await steps().afterAll?.call(task, mode);
  await settings.teardown?.(task, mode);
  return result;
}

/**
 * @param {Benchmark} benchmark
 * @param {Habits} habits
 */
async function warmUp(benchmark, habits) {
  const length = Math.min(benchmark.settings.warmupTime ?? longestWarmUp, longestWarmUp);
  const began = now();
  const used = cpuTime();
  let count = 1;
  // It goes by CPU time, since the other side warms up too. The wall clock ends it for one that waits.
  do {
    const { wall } = await time(benchmark, habits, count);
    if (wall < length / 20 && !habits.timesItself) count *= 2;
  } while (cpuTime() - used < length && now() - began < 3 * length);
}

/**
 * @param {Benchmark} benchmark
 * @param {Habits} habits
 * @param {number} iterations
 */
async function run(benchmark, habits, iterations) {
  const began = now();
  const { wall, cpu } = await within(benchmark, "run", () => time(benchmark, habits, iterations));
  return {
    iterations,
    wall: 1e6 * wall,
    cpu: 1e6 * cpu,
    elapsed: 1e6 * (now() - began),
    own_clock: habits.timesItself,
  };
}

/**
 * Returns an error's message, and the calls in the benchmark's own code.
 * @param {any} error
 */
function describe(error) {
  const lines = String(error?.stack ?? error).split("\n");
  const end = lines.findIndex((line) => line.includes(import.meta.url));
  return lines.slice(0, end < 0 ? undefined : end).join("\n") || "it failed";
}

/** @type {Map<string, number>} */
const namesakes = new Map();

/**
 * Does with a benchmark what tare orders.
 * @param {Benchmark} benchmark
 */
async function serve(benchmark) {
  if (namesakes.size === 0) await keepLoopsGeneral();
  const number = (namesakes.get(benchmark.name) ?? 0) + 1;
  namesakes.set(benchmark.name, number);
  const at = prefix + benchmark.name + (number > 1 ? ` #${number}` : "");
  const habits = new Habits();
  try {
    let order = await ask({ at });
    if (order[0] === "once") await run(benchmark, habits, 1);
    if (order[0] === "warm") {
      await within(benchmark, "warmup", () => warmUp(benchmark, habits));
      order = await ask({ warm: true });
    }
    while (order[0] === "run") order = await ask(await run(benchmark, habits, Number(order[1])));
  } catch (error) {
    tell({ at, failed: describe(error) });
  }
}

/** Vitest needs a result, which tinybench then gets from a few calls of nothing. */
const noWork = () => {};
const noTime = { time: 0, iterations: 2, warmup: false, setup: noWork, teardown: noWork };

/**
 * Up to version 4, Vitest makes a task for each benchmark, and runs that. The task knows only the last part of its name.
 * @param {any} tinybench
 * @param {any} runner
 */
function hookTasks({ Task }, runner) {
  const served = new Set();
  /** @type {(suite: any, name: string, path: string[]) => string | undefined} */
  const fullName = (suite, name, path) => {
    for (const item of suite.tasks) {
      if (item.type === "suite") {
        const found = fullName(item, name, [...path, item.name]);
        if (found) return found;
      } else if (item.name === name && item.result?.state === "run" && !served.has(item)) {
        served.add(item);
        return [...path, name].join(" > ");
      }
    }
  };
  const plainRun = Task.prototype.run;
  Task.prototype.warmup = noWork;
  Task.prototype.run = async function () {
    // Before version 4 the file is not to be had, and namesakes are only numbered.
    const file = runner.getCurrentSuite?.().file;
    const name = (file && fullName(file, this.name, [])) ?? this.name;
    await serve({ name, fn: this.fn, task: this, steps: () => this.opts ?? {}, settings: this.bench });
    Object.assign(this, { fn: noWork, opts: {} });
    Object.assign(this.bench, noTime);
    return plainRun.call(this);
  };
}

/**
 * From version 5, a test adds its benchmarks to a bench, and runs that.
 * @param {any} tinybench
 */
function hookBenches({ Bench }) {
  /** @type {WeakMap<object, Benchmark[]>} */
  const added = new WeakMap();
  const { add, run: plainRun } = Bench.prototype;
  /** @type {(this: any, name: string, fn: () => unknown, steps?: Steps) => unknown} */
  Bench.prototype.add = function (name, fn, steps = {}) {
    add.call(this, name, noWork);
    const test = vitestState()?.current?.fullTestName;
    const full = ` > ${test}`.endsWith(` > ${name}`) ? test : `${test} > ${name}`;
    const benchmark = { name: full, fn, task: this.getTask(name), steps: () => steps, settings: this };
    added.set(this, [...(added.get(this) ?? []), benchmark]);
    return this;
  };
  Bench.prototype.run = async function () {
    for (const benchmark of added.get(this) ?? []) await serve(benchmark);
    return plainRun.call(Object.assign(this, noTime));
  };
}

async function install() {
  // On one CPU the young collector's threads spin while they wait for each other, for times that differ by tens of percent.
  setFlagsFromString("--no-parallel-scavenge");
  const modules = JSON.parse(process.env.TARE_WORKER_MODULES ?? "{}");
  const tinybench = modules.tinybench && (await import(modules.tinybench));
  const hasOldTasks = tinybench?.Task?.prototype.loop && modules["@vitest/runner"];
  if (hasOldTasks) hookTasks(tinybench, await import(modules["@vitest/runner"]));
  else if (tinybench?.Bench?.prototype.runSync) hookBenches(tinybench);
  else if (list) tell({ unfit: "tare's hook does not fit this version of Vitest" });
}

// Only a worker of Vitest's, which has a channel to its parent, runs benchmarks.
if ((list || worker) && process.send) await install();
