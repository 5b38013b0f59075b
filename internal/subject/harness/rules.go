package harness

// The rules that Google Benchmark, Criterion, pytest-benchmark and Vitest share. docs/guides/languages.md sends its
// readers here.
//
// # Choosing benchmarks
//
// Hidden folders and those such as vendor, third_party and testdata are not searched. --bench is looked for in a
// benchmark's name, and in "SUITE NAME". In tare.toml, "package" matches the suite, and a rule that excludes a whole
// suite also spares its build. Each case has the parameter "harness". Every shard builds all suites.
//
// A suite is unaffected if all the files that it uses, when each benchmark is called once, are the same on both sides.
// In an executable, debug information and the copies' paths do not count. No suite is even built for a change that is
// only to .github/, or to prose that no benchmark looks likely to read. Only Linux shows which files a suite uses.
// There, a side that uses the checkout's, the other side's or an installed version of a changed file is refused.
//
// The benchmarks of a suite that does not build or start have failed if that is in head, and are added if it is in
// base. If it is on both sides, or a tool is missing, the run ends with an error.
//
// # A change that edits benchmarks
//
// Both sides run head's version of the files that hold the benchmarks, so that a smaller input hides no slowdown.
// Each side runs its own version instead, and a note says so, if:
//
//   - base cannot build or run head's, or head has removed a benchmark from it;
//   - nothing else of the change reaches the suite;
//   - the file may hold the code under test too, since its path says nothing of "bench", "test" or "perf"; or
//   - --prepare makes the executable.
//
// # Measuring
//
// Both sides run at once on one CPU, in turns of about 0.4 ms, and a sample is their CPU time. If the kernel's account
// shows that a sample waited or had other threads work, even in its untimed setup, the sides alternate and the wall
// clock counts. So it does for a benchmark that times itself. Both sides get their heap and libraries at the same
// addresses, unless the system forbids that, as Docker's default profile does.
//
// Where tare's hook does not fit a harness's version, the sides take turns at brief runs of the whole suite.
//
// # Layouts
//
// C++ and Rust are linked again for each round, and so is a C++ library that holds some of the change (see package
// layout). That is not possible outside Linux, for a compiled module of Python's or Node's, for a plugin or another
// program that a benchmark starts, for a suite that runs as a whole, or for an executable whose link cannot be
// repeated.
//
// Where changed machine code keeps one layout, a change under 50% is unsure, and a note says why (see the engine's
// layoutAllowance). "Same" is judged as ever, and a slowdown beyond the tolerance makes the run inconclusive.
