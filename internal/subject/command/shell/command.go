// Package shell measures shell commands against each other in rounds: by
// timing them, or by reading the results that they give. It judges nothing.
package shell

import (
	"cmp"
	"context"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/measure"
	"github.com/tare-bench/tare/report"
)

const (
	base = engine.Base
	head = engine.Head
)

var sideNames = [2]string{"base", "head"}

// A Pair is one command on both sides.
type Pair struct {
	// Identity is the case's, unless the command gives cases of its own.
	report.Identity
	Sides [2]Side
	// Parse takes the samples from standard output, or else from each side's Result.
	Parse bool
	// Keep picks among the parsed cases. Nil keeps all.
	Keep func(report.Identity) bool
	// Method, if set, keeps the sides from running at once.
	Method string
}

// A Side is a shell command and where it runs.
type Side struct {
	Line, Dir string
	Env       []string
	// Result is the file or folder that it writes, if any.
	Result string
	// Broken is why it cannot run at all.
	Broken string
	// Ran says that it has worked before measuring began.
	Ran bool
}

// ResultPath is where Result lies, or "".
func (s Side) ResultPath() string {
	if s.Result == "" {
		return ""
	}
	if filepath.IsAbs(s.Result) {
		return filepath.Clean(s.Result)
	}
	return filepath.Join(s.Dir, s.Result)
}

// A Breakdown is a pair that has failed on a side, or on both.
type Breakdown struct {
	Pair
	// Failures has each side's message, or "".
	Failures [2]string
	// Ran says which sides have worked at least once.
	Ran [2]bool
	// Benchmarks names those that a parsed command has given on either side.
	Benchmarks []string
}

// Options are the settings of a run. Of measure's, only those for any pair count.
type Options struct {
	measure.Options
	// Timeout bounds one run of a command.
	Timeout time.Duration
	// Note is told what a reader of results had to assume or leave out.
	Note func(string)
	// Broke, if set, is told at the end of each pair that has failed.
	Broke func(Breakdown)
}

// A series is a pair's rounds.
type series interface {
	// round takes the next one. Its error is tare's own, never a command's.
	round(ctx context.Context) error
	// count returns the number of cases that need no more rounds, and of all.
	count() (done, total int)
	// cases gives unreached as the cause where there are no rounds.
	cases(unreached string) [2][]report.Case
	// breakdown has no failures if there were none.
	breakdown() Breakdown
}

// An entry is a series with its account.
type entry struct {
	series
	name  string
	spent time.Duration
}

// Run measures the pairs. If ctx ends, it returns what is known, and no error.
func Run(ctx context.Context, pairs []Pair, opts Options) (engine.Outcome, error) {
	shell, err := newShell(opts)
	if err != nil {
		return engine.Outcome{}, err
	}
	defer shell.close()
	return run(ctx, pairs, opts, shell)
}

func run(ctx context.Context, pairs []Pair, opts Options, m machine) (engine.Outcome, error) {
	random := rand.New(rand.NewPCG(opts.Seed, 0))
	entries := make([]*entry, len(pairs))
	owners := map[string]string{}
	for i, pair := range pairs {
		c := common{Pair: pair, opts: opts, machine: m, share: opts.FalseAlarmRate / float64(len(pairs)), first: random.IntN(2)}
		for side, s := range pair.Sides {
			c.failures[side] = s.Broken
		}
		if entries[i] = (&entry{series: &timed{common: c}, name: pair.Name}); pair.Parse {
			entries[i].series = &parsed{common: c, index: map[string]*parsedCase{}, owners: owners}
		}
	}
	err := takeRounds(ctx, entries, opts, m)
	unreached := "the budget ran out"
	if ctx.Err() != nil {
		unreached, err = "the run was stopped first", nil
	}
	outcome := engine.Outcome{Planned: len(pairs)}
	for _, e := range entries {
		for side, cases := range e.cases(unreached) {
			outcome.Cases[side] = append(outcome.Cases[side], cases...)
		}
		if b := e.breakdown(); b.Failures != [2]string{} && opts.Broke != nil {
			opts.Broke(b)
		}
	}
	return outcome, err
}

// takeRounds gives each round to the pair that has had the least time.
func takeRounds(ctx context.Context, entries []*entry, opts Options, m machine) error {
	for ctx.Err() == nil {
		progress := engine.Progress{Left: opts.Budget - m.elapsed()}
		var active []*entry
		for _, e := range entries {
			done, total := e.count()
			if progress.Done, progress.Total = progress.Done+done, progress.Total+total; done < total {
				active = append(active, e)
			}
		}
		if len(active) == 0 || progress.Left <= 0 {
			break
		}
		next := slices.MinFunc(active, func(a, b *entry) int { return cmp.Compare(a.spent, b.spent) })
		progress.Current = next.name
		opts.Progress(progress)
		before := m.elapsed()
		if err := next.round(ctx); err != nil {
			return err
		}
		next.spent += m.elapsed() - before
	}
	return nil
}

// common is what both kinds of series have.
type common struct {
	Pair
	opts    Options
	machine machine
	// share is the part of the error rate that no case has yet.
	share float64
	// first is the side that goes first next time.
	first int
	// failures has the reason why a side gives no more results.
	failures [2]string
	spent    time.Duration
}

// order changes with every call, which cancels a steady drift.
func (c *common) order() [2]int {
	c.first = 1 - c.first
	return [2]int{1 - c.first, c.first}
}

func (c *common) broken() bool { return c.failures != [2]string{} }

// fail gives a case the fault of its side. A base that has run before is not
// simply broken: taken as that, it would let a slower head pass as added.
func (c *common) fail(k *report.Case, side int, ranBefore bool) {
	if k.Status, k.Message = report.Failed, c.failures[side]; side == base && ranBefore {
		k.Status, k.Message = report.Unmeasured, "base ran at first, but then "+k.Message
	}
}

// charge is deferred with the time at which a round began.
func (c *common) charge(began time.Duration) { c.spent += c.machine.elapsed() - began }

// due spaces out the looks at a long series, each of which reads all of it.
func due(rounds int) bool { return rounds%(1+rounds/50) == 0 }
