// Package history holds benchmarks' values across commits, and finds where they changed.
// tare.LoadHistory and tare.LoadTable give a [History], and [Find] gives its steps, its drifts and a gate.
// docs/guides/history.md shows the commands, and tare.AddHistory says how results become points.
//
// # What is found
//
// A [Step] needs four points at each level, so a series needs eight, and up to three odd points in a row
// are ignored. A step is provisional until its new level has 12 points. A level that is gone sooner is
// taken for a long spike, unless the metric has no noise. A [Drift] is a climb or a fall over 12 points
// or more. A change in spread alone is no finding.
//
// Where no threshold is set, steps below the default of 2% are listed as "moved" if they reach 0.5% and
// three standard deviations. A metric without noise, such as a binary's size, has every step listed.
// To gate on such small steps, give the metric a threshold.
//
// # Ratios
//
// A paired analysis gives each metric a second series: head divided by base. While the base, called the
// pin, stays the same, these ratios do not depend on the machine's speed. They are searched only between
// two moves of the pin.
//
// A shift in head's own values that the ratios of the same runs do not show is the machine's, and is only
// "moved". The values decide alone if no one pin has four points on each side of a step, or spans a drift.
//
// Ratios whose last 12 points or more are worse than their pin make the series [Worse] even without a step,
// until a commit after the pin is acknowledged.
//
// # How a series stands
//
// A series' [Standing] compares its present level with the best that it has held. Where lower is better,
// the levels 100, 200, 180 are [Worse], 100, 200, 100 are [Recovered], and 100, 200, 50 are [Better]. After
// steps in both directions, two levels differ only if they are the threshold and four standard errors apart.
// A benchmark has the most urgent [State] of its series.
//
// A new machine, method or pin neither causes a loss nor mends one. The new series takes over the steps of
// the one that ended before it, and the change between the two is left out.
//
// The text calls a step for the worse "mended" if the series came back from it, and a step for the better
// "eased" if the series is still worse than it was. Both keep their verdict.
//
// # The gate
//
// The gate goes by steps and drifts, and not by states. So a mended step fails it until the step is
// acknowledged, or is too old for [Options].Since or Last.
//
// An [Acknowledgement] holds for the steps whose range has its commit. If no series has such a step, it holds
// for those one point away. A drift is acknowledged up to the commit, and gates again once it has gone on by
// the threshold.
//
// A series has the direction of its latest run, unless a rule sets one. A direction that was assumed from a
// name, such as "throughput", gates like any other, with a note. If it is in doubt, as for "score", the
// findings are only "moved". Those of a primary metric then make the gate inconclusive. In a table, every
// series is primary.
package history
