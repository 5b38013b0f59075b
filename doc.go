// Package tare answers "did this change make it slower?".
//
// It has the options and the entry point of every job that the tare command
// runs: [AB] measures two versions against each other, [Run] one by itself, and
// [Compare] reads what other harnesses have measured. [Bisect] finds the commit
// behind a change, and [Explain] the function. A job gives the same result and
// the same refusals here as on the command line, but reads no tare.toml.
//
// The results' types are in the packages compare, report, bisect, explain, plan
// and history. See docs/architecture.md for what happens in between.
package tare
