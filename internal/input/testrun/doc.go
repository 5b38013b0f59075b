// Package testrun reads what a build's tests and benchmarks did: go test -json, JUnit XML, and all that package
// format reads. Package builds makes a cube of that.
//
// The attempts at one test make one case. It fails if any attempt failed, unless the runner calls that one flaky.
// Otherwise it passes if any attempt passed. A message keeps its head and its tail, 4 KiB in all.
//
// # go test -json
//
// The item is the package, and each test and subtest is a case. A cached run has no times. The case "(package)" fails
// only for what no test accounts for. These are the kinds of failure, and what fails with each:
//
//	failure     the test and its parents
//	panic       the test and its parents, or the tests that were running
//	timeout     the tests that were running, or else "(package)"
//	incomplete  after os.Exit, the tests that were running; if the stream breaks off, "(package)" too;
//	            after a damaged event, "(package)" of the item "(stream)"
//	build       "(package)"
//	package     "(package)", when TestMain fails by itself
//
// # JUnit XML
//
// The item is the classname, or else the enclosing suites' names joined by "/", or else "(root)".
//
//   - A failure or an error is a failed attempt. Directly in a suite, or only in its totals, it fails the case
//     "(suite)".
//   - flakyFailure and flakyError are failed attempts at a case that still passes. rerunFailure and rerunError are
//     further attempts at one that fails.
//   - A skipped or ignored test is a skip. So is a failure that the runner excuses, such as pytest's expected ones,
//     Node's todo and Catch2's [!mayfail]. The attributes status and result can say the same, or name a failure.
//   - A test that CTest could not start fails as an error, as it does in CTest's own summary.
//   - A case without a name, which an interrupted pytest leaves, is "(unnamed)" and fails as incomplete.
//   - The time is the figure "elapsed". One that is absent, negative or unreadable gives no figure.
//
// # Benchmarks
//
// The item is the group, and the name has the parameters. From go test -json, each value is a scalar, and several are
// a vector too. From any other format, the median is a scalar, and each process gives a vector.
//
// # Tests of one name
//
// They are separate cases if their [Origin] or their line differs. Jest, Vitest, Mocha, RSpec and Node list no
// retries, so their repeats are separate too, and are labelled "#2", "#3" and so on. The benchmarks of several files
// pool.
//
// A report is a rerun of another, and no job of its own, in two cases. Their paths may differ only in "rerun",
// "retry", "attempt" or "repeat", or in one of those, "run" or "try" with a number: junit-rerun.xml, run2/junit.xml.
// Or all its tests may have failed in exactly one other report, which has more tests.
//
// # Known gaps
//
//   - Tests that never started are absent. Such are those after a Go panic, the benchmarks of a package whose tests
//     failed, the later packages of a stream that was cut between two, and a class whose JVM died under Surefire.
//   - Before Go 1.24 a build failure is plain text on standard error, which must be saved too.
//   - gotestsum's XML does not tell a rerun from a repeat, so a test that passed on a rerun fails. It calls panics and
//     time-outs failures. Its --jsonfile keeps the kinds.
//   - jest-junit leaves out a file that cannot load, unless JEST_JUNIT_REPORT_TEST_SUITE_ERRORS=true. A todo passes.
//   - GoogleTest 1.12 shows a failed SetUpTestSuite only as skipped tests.
//   - Node leaves out a suite's failed "after" hook. A test that fails after its subtests passed shows as "(suite)",
//     and only if nothing else failed.
//   - Other runners' cases that are alike in everything, such as the rows of a TestNG data provider, look like retries
//     and make one case. One more failure among them shows only in the count of failed attempts.
package testrun
