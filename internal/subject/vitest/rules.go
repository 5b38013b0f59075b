package vitest

// How a Vitest suite is measured. docs/guides/languages.md sends its readers here, and ../harness/rules.go has what
// all harnesses share.
//
// A suite is a bench file in a package that uses Vitest. It runs by vitest bench, in the nearest folder that has
// Vitest's settings, and always in the pool "forks". If it runs in several of Vitest's projects, its benchmarks' names
// start with |PROJECT|.
//
// If both sides have the checkout's lock file, they get links to its node_modules, in which a package of the workspace
// leads to the side's own version. Otherwise each side installs its own, with the package manager of its lock file. It
// also does if the change is to patches/ or to the manager's settings, or if the manager copies a package of the
// workspace.
//
// A benchmark's own settings have these effects:
//
//   - time and iterations have none. A sample is the mean of its calls, and a long one lasts half a second.
//   - warmupTime holds up to 100 ms, which is the default. Each round warms up afresh, and that and Vitest's start
//     take most of a run. A shorter warm-up would let compiling fall into the samples.
//   - setup, teardown, beforeEach and their like run for each sample or call, and are not timed.
//   - Each call of an async function is awaited. If it waits for a timer or for I/O, the sides take turns.
//
// V8's compilers and collector work on other threads, and their work counts. So the sides share a CPU until those
// threads take a fifth of the time, or the benchmark waits for a tenth. In Vitest 5, a test's assertions on the
// results see those of an empty function.
