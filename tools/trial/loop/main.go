// Loop times the optimiser's loop: one function of a real package is edited, so that one
// of the package's own benchmarks changes by 5%, and `tare ab` has to say so.
//
//	loop [flags]                                      packages of Go's standard library
//	loop [flags] REPOSITORY FOLDER:FUNC:BENCHMARK...  packages of a local repository
//
// See docs/evidence/loop.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/tools/trial/runlog"
)

// A kind is what a run is for.
type kind string

const (
	// sizing runs find the plant's true size, with --precision 0.5%.
	sizing kind = "sizing"
	// A first run has nothing from earlier ones but Go's build cache, and a next one is `tare ab --last`.
	first kind = "first"
	next  kind = "next"
)

// A run is one line of the log.
type run struct {
	Subject string
	Kind    kind
	// Cost is the plant's.
	Cost              int64
	Verdict, Want     compare.Verdict
	Change, Low, High float64
	Rounds            int
	Seconds           timing
}

type trial struct {
	path          string
	done          []run
	firsts, nexts int
}

func main() {
	if path := os.Getenv(toolLogVariable); path != "" {
		os.Exit(runTool(path, os.Args[1:]))
	}
	var t trial
	flag.StringVar(&t.path, "log", "loop.jsonl", "`file` that keeps the runs, and from which the trial goes on")
	flag.IntVar(&t.firsts, "first", 2, "`number` of first runs of each benchmark")
	flag.IntVar(&t.nexts, "runs", 10, "`number` of runs with --last of each benchmark")
	dir := flag.String("dir", "",
		"`folder` for the scratch files, to be kept; the same one again keeps Go's build cache warm")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := t.take(ctx, *dir, flag.Args())
	stop()
	fmt.Print(tables(t.done))
	if err != nil {
		log.Fatal(err)
	}
}

func (t *trial) take(ctx context.Context, dir string, args []string) (err error) {
	subjects, err := subjectsOf(args)
	if err != nil {
		return err
	}
	if t.done, err = runlog.Read[run](t.path); err != nil {
		return err
	}
	if dir == "" {
		if dir, err = os.MkdirTemp("", "tare-loop-trial"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	}
	for _, s := range subjects {
		if err := t.takeSubject(ctx, dir, s); err != nil {
			return fmt.Errorf("%s: %w", s, err)
		}
	}
	return nil
}

func (t *trial) takeSubject(ctx context.Context, dir string, s subject) error {
	have := func(k kind) []run { return runsOf(t.done, s.String(), k) }
	complete := func() bool {
		return len(have(sizing)) > 0 && len(have(first)) >= t.firsts && len(have(next)) >= t.nexts
	}
	if complete() {
		return nil
	}
	l, err := newLab(ctx, dir, s)
	if err != nil {
		return err
	}
	if len(have(sizing)) == 0 {
		if err := t.record(l.size(ctx)); err != nil || complete() {
			return err
		}
	}
	cost := have(sizing)[0].Cost
	// An uncounted run fills Go's build cache, and builds tare's linker.
	if _, err := l.first(ctx, cost); err != nil {
		return err
	}
	for len(have(first)) < t.firsts {
		if err := t.record(l.first(ctx, cost)); err != nil {
			return err
		}
	}
	for len(have(next)) < t.nexts {
		if err := t.record(l.next(ctx, cost)); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) record(r run, err error) error {
	if err != nil {
		return err
	}
	log.Printf("%s, %s: %s %+.1f%% in %d rounds, %.1f s, %.1f s without compiling",
		r.Subject, r.Kind, r.Verdict, 100*r.Change, r.Rounds, r.Seconds.Wall, r.Seconds.besideCompiling())
	t.done = append(t.done, r)
	return runlog.Append(t.path, r)
}

// runsOf picks the runs of a kind, and of a subject unless that is empty.
func runsOf(runs []run, subject string, k kind) []run {
	return slices.DeleteFunc(slices.Clone(runs), func(r run) bool {
		return r.Kind != k || subject != "" && r.Subject != subject
	})
}
