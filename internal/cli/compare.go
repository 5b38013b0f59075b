package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tare-bench/tare"
)

const compareHelp = `Compare two files or folders of results. The intervals allow for the machine's
drift between the runs, and for the noise in any stored history. On a noisy
machine most verdicts are unsure, which passes; tare ab can decide them.
Several HEADs are each compared with BASE, and shown in one table.

`

const formatsHelp = `The format is found from the content:
  Go          go test -bench
  Java        JMH, bencher's CSV
  C++         Google Benchmark, nanobench, Catch2, HPX
  Rust        Criterion, libtest, Divan, iai-callgrind, gungraun, micromeasure
  Python      pytest-benchmark, pyperf, airspeed velocity
  JavaScript  Vitest, benchmark.js, tinybench, mitata, Fluid
  .NET        BenchmarkDotNet
  Programs    hyperfine, k6, wrk
  Any         tare's own, Bencher Metric Format, github-action-benchmark, CSV
A file may be gzipped, or be a CI log. "-" is standard input.
`

// spareMemory has the collector run more often. Nearly all that is read stays
// alive, so the usual setting would double the memory that large files take.
func spareMemory() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(20)
	}
}

type compareFlags struct {
	policy policyFlags
	output output
	builds buildFlags
}

func compareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare BASE HEAD...",
		Short: "Compare two files or folders of results from any common harness, or builds",
		Long:  compareHelp + formatsHelp + buildsHelp + gateHelp,
		Example: `  tare compare old.txt new.txt
  tare compare old.txt try-1.txt try-2.txt
  tare compare main/jmh-result.json jmh-result.json --threshold 5%
  tare compare target/criterion@main target/criterion
  tare compare --cube 41.cube.json --cube 42.cube.json --out 41-42.json --fail-on pass_to_fail
  tare compare --cube-dir cubes --meta relations.json --out index.json`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.policy.declare(flags, "worse,failed,unmeasured")
	f.policy.failOn.also = buildGates
	f.policy.declareApart(flags)
	f.output.declareAnalysis(flags, "text", "comparison")
	f.builds.declare(flags)
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, args []string) error {
	if slices.ContainsFunc(buildFlagNames, cmd.Flags().Changed) {
		return reportAs(cmd, compareError, f.builds.run(cmd, args, f.output.outs, f.policy.failOn.chosen))
	}
	if len(args) < 2 {
		return fmt.Errorf("compare takes two files or folders, BASE and HEAD, not %d", len(args))
	}
	if strings.HasSuffix(args[0], ".cube.json") && strings.HasSuffix(args[1], ".cube.json") {
		return fmt.Errorf("to compare cubes, give each with --cube: --cube %s --cube %s --out FILE", args[0], args[1])
	}
	file, err := loadSettings(cmd, settingsRoot(cmd), buildFlagNames...)
	if err != nil {
		return err
	}
	policy, err := f.policy.over(file)
	if err := errors.Join(err, f.output.check(args...)); err != nil {
		return err
	}
	store, err := storePlace(cmd)
	if err != nil {
		return err
	}
	spareMemory()
	opts := tare.CompareOptions{Base: args[0], Compare: f.policy.compare, Policy: policy, Store: store}
	if len(args) > 2 {
		return f.compareCandidates(cmd, opts, args[1:])
	}
	opts.Head = args[1]
	result, err := tare.Compare(opts)
	if result == nil {
		return err
	}
	return f.output.deliver(cmd, result, err)
}

func (f *compareFlags) compareCandidates(cmd *cobra.Command, opts tare.CompareOptions, paths []string) error {
	if err := f.output.checkCandidates(); err != nil {
		return err
	}
	set, err := tare.CompareCandidates(opts, paths...)
	if set == nil {
		return err
	}
	return f.output.deliverCandidates(cmd, set, err)
}
