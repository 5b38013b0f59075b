// Package columns says what each column of a CSV table is for, from its title and its cells. It lies between csvtable,
// which gives the rows, and the two readers of tables: package format for results, and internal/history/table for
// a history. docs/reference/tables.md has examples, and titles.go has all the titles. Case, spaces, underscores and
// camelCase make no difference in a title.
//
// # Names and metrics
//
// Without a known title for the names, the first column of text has them. A table of only a name, a value and a unit
// needs no header. A column is a metric if its title has a unit, or a word such as "time" or "memory". Without any such
// title, the columns with fractions are the metrics, or else the only column of numbers.
//
// The primary metric is the column with the first of the plain titles, such as "value", "score" or "time", or else the
// leftmost time. A plain title is not the metric's name: that is "time" or "throughput" by its unit, or else "value".
// So tare.toml knows a column "score" as metric."value".
//
// Columns such as "run 1" and "run 2" are samples side by side. Rows that share a "run", "process", "fork" or "trial"
// are not independent. A column "better", "direction" or "higher_is_better" gives the primary metric's direction.
// In a table of results, a commit, build, version or branch that differs within a benchmark is an error.
//
// # Spread
//
// A column of spread belongs to the value that its title names, or else to the nearest one on its left. It gives the
// standard error of a benchmark with one row, and each point's interval in a history. The first that a row has is used:
//
//  1. A standard error.
//  2. A deviation, variance, cv, mad or iqr, with a count of samples.
//  3. The bounds of an interval, which is a 95% one unless the title says otherwise.
//  4. Half of such an interval: "error", "margin", "rme", or "12.5 ± 0.3" in the value's cell.
//  5. A deviation without a count, which is taken as the error.
//  6. A minimum and a maximum, which are taken as a 95% interval.
//
// A % makes a spread a share of its value. A spread of 0 is unknown.
//
// # Rows and cells
//
// A cell may have its own unit, as in "12.5 ms" or "1m10.5s". A blank cell, "-", "NA" and "NaN" are gaps. A "1,234"
// is an error if nothing in the table shows its decimal mark, and so is such a "1.234" between semicolons.
//
// Lines above the header are passed over. So, with a note, are rows that sum up the others, rows whose metric is a
// deviation, and rows whose status is "skipped". A row whose status is a failure has no figures.
//
// # A history
//
// A benchmark's rows under one commit, build or version make one point, their median. They stay apart if the label is
// a date or has fewer than 8 values, unless a column numbers the samples. A stray word among the values is an error.
//
// Names, groups, metrics, parameters and units that do not convert tell series apart. So does a machine, if its series
// have 8 rows on average, and a setting that tells the rows of most labels apart or whose values take turns.
//
// A date may be in ISO 8601, in the form of git or date(1), a Unix time, a spreadsheet's day number, or part of a
// file's name. Named zones count as UTC. "01/02/2025" is read in the way that fits all rows and keeps them in order.
// If the order depends on the choice, that is an error.
package columns
