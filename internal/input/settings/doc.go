// Package settings reads tare.toml and the TARE_ variables, and the values that they share with the
// command line. The CLI makes flags of them, and the jobs take the rules for benchmarks and verdicts.
//
// An unknown variable that resembles a known one, such as TARE_STOR, is an error. Any other, such as
// a script's own TARE_VERSION, gets a note. TARE_SIDE and TARE_COMMIT are what tare tells the
// commands that it runs, and are never read as settings.
//
// All commands share the file and the variables. These keys would mean something
// else to a command, so it takes them from its flags alone:
//
//	ab                             last
//	merge                          threshold, tolerance
//	convert                        format, out
//	view                           format, out, plots
//	comment                        repo, pr, api_url, author
//	cube                           out, meta
//	compare --cube, --cube-dir     every key
//	run                            jar; in a Go module also cmd, name, parse, result
//	cover, plan                    format, out, budget, all
//	doctor                         format, out, budget
//	bisect                         format, out, budget, all, metric
//	explain                        format, out, budget, variant, last
//	history add                    commit, branch, pin, runner, environment
//	history ack                    bench, reason, withdraw
//	history changes, history view  format, out, bench, runner, fail_on, since, last
//
// Only run and compare have the format "comparison", so ab and merge refuse that setting.
//
// In a package for which a section sets the method in_turn, the first calls of all benchmarks run
// alone too. A run of all benchmarks notes any section that matched none. A variant's cases have
// the parameter variant=NAME. tare merge accepts the slowdowns that all of its shards accept.
package settings
