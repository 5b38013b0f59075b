// Package coverage holds the jobs cover and plan. It stands between package tare and the subjects:
// a subject finds what its benchmarks reach, and package plan orders them by that. Nothing is measured.
//
// Below it, reach has what the subjects' analyses share, planfile reads the tables that a plan
// is given, and covtext reads and writes bencher's text.
//
// # bencher's flags
//
// bencher is another tool that orders JMH benchmarks. docs/guides/jmh-plans.md translates its commands and main
// flags. These are the others:
//
//	-out, -inc              --out, --include
//	-p, -pv, -i, -t         --project, --commit, --instance, --trial of tare convert
//	-cut METHOD, LINE, ALL  --units function, line, both
//	-sep                    the default; --each is bencher's default
//	-ro NONE, STRING_ONLY   --reflection off, strings
//	-pbr                    --reverse
//	-pc, -ppv               --changes, --previous; tare also counts the changes that end at that version
//	-w, -wm                 --weights, --weight-mapper
//	-jmh                    --jmh, read as JMH reads it: -r 2 is two seconds
//	-tb PT30M               --budget 30m, or PT30M
//
// The strategy MO_COVERAGE_OVERLAP_PERFCHANGES is multi, and --format front prints all of its solutions.
//
// Some have no equal. In place of -pf, changes are looked for in the whole JAR, since a library's can matter
// too. The nearest to -wa 01CFA, 01CFAContainer and 1CFA is vta. No type is inferred from a cast, as -ro FULL
// does. Weights are not spread from an API, and bencher's other searches are not offered.
//
// # A plan as a table
//
// The format csv has the columns benchmark;params;perf_params;rank;total;prio. The format front adds solution
// before rank, and its prio holds the scores for coverage, overlap and history, each from 0 to 1.
package coverage
