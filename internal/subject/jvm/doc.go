// Package jvm is the subject for JMH benchmarks in JARs. It finds them, leaves out those that the
// change cannot reach, and hands the rest to the engine as programs, which package forks runs.
// docs/guides/jmh.md and docs/guides/jmh-plans.md show the commands.
//
// The packages below it have the rules: jarchange for what a change affects, forks for how a benchmark
// is run, jarreach for call graphs, and jacoco for dynamic coverage.
//
// # Verdicts
//
// A case is one benchmark in one mode, with one combination of parameters. A @Group is one benchmark.
// All cases are measured if the sides' environments or Class-Path libraries differ. Two JARs that have no
// benchmark in common are an error, unless the run is a shard. All shards need the very same two JARs.
//
// If head does not build, its benchmarks have failed. If base does not, the job ends with an error, since
// passing them all as added would leave them unchecked. A case that only one side has gets one fork.
// One that never runs in base is added, and one that fails there only later is unmeasured.
//
// The budget goes to the cases in the plan's order. Each gets eight rounds before the next gets any, and a
// case that the time left cannot decide is not started.
//
// # Plans
//
// With a base JAR, the order has three parts, each sorted by the strategy. First come the benchmarks that
// were edited, or whose coverage holds changed code. Then come the others that the change can reach, as
// through a fixture, and last the unaffected. A benchmark that a coverage file lacks stays in the plan.
//
// An entry's time is that of jmh.Benchmark.Duration, plus the fork time for each JVM that it starts.
// Fixtures are not counted, and a single-shot benchmark's time can only be estimated.
package jvm
