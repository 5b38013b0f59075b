// Command trial measures how well tare does its job, by running `tare ab` on changes whose answer is known.
//
//	trial [flags]                                   planted changes in library code, beside benchstat's recipe
//	trial cases [flags] FOLDER...                   folders with base/ and head/, beside plain runs
//	trial commits [flags] REPOSITORY [REVISION...]  commits of any local repository
//
// Each finished run is added to a log, from which the tables are computed, so a
// trial can be taken in parts. See docs/evidence/verdicts.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"time"
)

// options are the flags.
type options struct {
	logFile, tare, keptDir string
	only                   string
	runs, pairs            int
	neighbour              bool

	last, confirm             int
	warm                      time.Duration
	patch, plant              string
	plantBench, plantBenchDir string
}

// parseFlags returns the options and the other arguments, which may be mixed with them.
func parseFlags() (opts options, args []string) {
	flag.StringVar(&opts.logFile, "log", "trial.jsonl", "`file` of finished runs, which are not repeated")
	flag.StringVar(&opts.tare, "tare", "", "the tare `binary` to try (default one built from this module)")
	flag.StringVar(&opts.keptDir, "dir", "",
		"`folder` for the scratch files, to be kept; the same one again keeps Go's build cache warm")
	flag.StringVar(&opts.only, "only", "",
		"run only the parts whose name has all these comma-separated `words`, such as cpu,tare,idle")
	flag.IntVar(&opts.runs, "runs", -1,
		"runs of each part, case or commit; -1 is the part's own number, 3 for a case and 1 for a commit")
	flag.IntVar(&opts.pairs, "pairs", -1,
		"pairs of plain runs for a case, or at most to confirm a worse; -1 is 3 for a case and 30 to confirm")
	flag.BoolVar(&opts.neighbour, "neighbour", false, "be the bursty neighbour")

	flag.IntVar(&opts.last, "last", 0, "commits: take the last `N` that change code, up to the revision or HEAD")
	flag.IntVar(&opts.confirm, "confirm", -1, "commits: confirm at most `N` worse cases of a commit; -1 is all")
	flag.DurationVar(&opts.warm, "warm", 0, "commits: warm the build cache with an uncounted run of at most this long")
	flag.StringVar(&opts.patch, "patch", "", "commits: measure this patch `file` on top of each revision")
	flag.StringVar(&opts.plant, "plant", "",
		"commits: measure 10% more time on top of each revision, planted in `FOLDER:FUNC` or FOLDER:TYPE.METHOD")
	flag.StringVar(&opts.plantBench, "plant-bench", "",
		"commits: `name` of the benchmark that the plant makes 10% slower, such as Decode/size=1k")
	flag.StringVar(&opts.plantBenchDir, "plant-bench-dir", "", "commits: its `folder` (default the plant's)")

	for flag.Parse(); flag.NArg() > 0; {
		args = append(args, flag.Arg(0))
		_ = flag.CommandLine.Parse(flag.Args()[1:]) // it exits on an error
	}
	return opts, args
}

// orDefault replaces a count that was left at -1.
func orDefault(count, usual int) int {
	if count < 0 {
		return usual
	}
	return count
}

func main() {
	opts, args := parseFlags()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	if opts.neighbour {
		disturb(ctx)
		return
	}
	err := trial(ctx, opts, args)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "trial:", err)
		os.Exit(1)
	}
}

func trial(ctx context.Context, opts options, args []string) (err error) {
	l, err := newLab(opts)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.close()) }()
	switch {
	case len(args) == 0:
		err = l.runSchedule(ctx)
	case args[0] == experimentCases && len(args) > 1:
		err = l.runCases(ctx, args[1:])
	case args[0] == experimentCommits && len(args) > 1:
		err = l.runCommits(ctx, args[1], args[2:])
	default:
		err = errors.New("the arguments are `cases FOLDER...`, `commits REPOSITORY [REVISION...]`, or none")
	}
	if err == nil {
		fmt.Print(l.log.tables())
	}
	return err
}
