// Package explain holds the answer of tare.Explain: what each function adds to the difference
// between two sides of a benchmark. It is data alone, and its JSON is what tare explain writes.
// docs/guides/explain.md shows how to read it.
//
// # Which functions are named
//
// A function is a declaration in the repository, together with its closures, generic instances and
// inlined copies. Vendored code is a library. The diff touches a function by changing its tokens,
// so a comment does not, and neither does a new value of a constant that it uses. A removed function
// and an added one count as a rename if 70% of their text agrees.
//
// A function is named if its own cost changed beyond noise. One that the diff touched is also named
// for its cumulative cost, as when it calls something more often. The test is Student's, with each
// round as one observation, and all functions share a 1% chance of naming noise. A change in CPU
// time must also reach 0.5% of the whole.
//
// The collector's time is charged to the functions that allocate, at one price a byte for both sides.
// What a side pays beyond that, as for a larger live heap, gets a row of its own.
//
// An edit can move samples between an inlined function and its caller though neither does more. The
// function's time is therefore folded into the caller's, on both sides, in three cases:
//
//   - Only one side inlines it, and its own changed lines do not have most of the difference.
//   - Its time changed, and the diff touched the code around it but not the function itself.
//   - Its time and that of the code around it went opposite ways.
//
// # The compiler's decisions
//
// After measuring, the repository's packages that ran are compiled once more on each side, with -m
// and -json added to the user's flags. The measured binaries never have those. If that build fails,
// a note says why, and inlining is compared as far as the profiles show it.
//
// Only inlining, escapes and bounds checks are compared, and not nil checks, copies or the use of
// registers. Libraries, assembly, code under a line directive and functions with less than 0.1% of
// the time are left out. An escape counts only if its line allocates more. A line that has only moved
// is no finding, nor is a rewritten line with as many checks as before.
//
// # How the profiles are taken
//
// A profile covers the time in which the benchmark's timer runs. CPU time is taken in the rounds of
// tare ab, with the same choice of method. On Linux a perf event gives 3,000 samples a second. Where
// that is forbidden, or a quarter of the time is the kernel's, samples come at the kernel's tick.
// Other systems give 100 a second.
//
// Allocations are counted in five further rounds, on one thread unless the method is all_cpus. An
// operation with more than 150,000 of them is sampled.
//
// The files for pprof hold a million operations each. With several cases, their names start with the
// case's number. Base's lines are moved to where they stand in head, so pprof's list is right while
// head is checked out. Its disasm does not work, since the files have no addresses.
//
// # What the profiles cannot show
//
//   - With the perf event, all system calls and page faults are the one row "(kernel)".
//   - The runtime packs objects under 16 bytes without pointers into shared blocks, and records only the
//     first of each block. The others get one row, so the count for such an object's line is too low.
//   - A stack of more than 64 calls loses its outer ones, whose cumulative cost is then too low.
//   - While the timer is stopped, the time of other goroutines and of the collector still counts.
package explain
