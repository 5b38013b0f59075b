// Command explain is the trial of tare explain: it plants 10% in a function of
// real code, or with -compiler a decision of the compiler, and sees whether that is named.
// docs/evidence/history.md has the results.
//
// The code is a copy of encoding/json, text/template/parse, regexp/syntax or go/printer. Five other hot
// functions get a harmless test, so that the diff alone does not give the answer away. A decision counts as named
// if one of the findings that the terminal shows has its kind, function and lines. Every finding is checked against
// the messages of -m and -d=ssa/check_bce, in builds of the trial's own.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/tools/trial/fixture"
	"github.com/tare-bench/tare/tools/trial/runlog"
)

// An entry is one line of the log.
type entry struct {
	Run     int
	Subject string
	// Planted is empty in a run that only touches functions.
	Planted string
	Touched []string
	// Named has the functions whose own CPU time is said to have changed, in order, and Shares their shares.
	Named  []string
	Shares []float64
	// Change is the measured one of the whole, as a fraction.
	Change, Seconds float64
	Method, Reason  string
	Rounds, Samples int
}

func main() {
	path := flag.String("log", "explain.jsonl", "the `file` of results, from which the trial goes on")
	runs := flag.Int("runs", 20, "runs with a planted slowdown")
	blanks := flag.Int("blanks", 0, "further runs without one")
	budget := flag.Duration("budget", 0, "tare explain's budget, if not the default")
	only := flag.String("only", "", "take only the packages, or with -compiler the kinds, that match this `regexp`")
	compiler := flag.Bool("compiler", false, "plant a lost inlining, an escape and a bounds check, each in -runs runs")
	flag.Parse()
	wanted := regexp.MustCompile(*only)
	if *compiler {
		unwanted := func(k explain.Decision) bool { return !wanted.MatchString(string(k)) }
		kinds := slices.DeleteFunc(slices.Clone(allKinds), unwanted)
		if err := tryCompiler(*path, kinds, *runs, *blanks, *budget); err != nil {
			log.Fatal(err)
		}
		return
	}
	entries, err := runlog.Read[entry](*path)
	if err != nil {
		log.Fatal(err)
	}
	labs := map[string]*lab{}
	for run := 0; run < *runs+*blanks && err == nil; run++ {
		s := subjects[run%len(subjects)]
		if !wanted.MatchString(s.path) || slices.ContainsFunc(entries, func(e entry) bool { return e.Run == run }) {
			continue
		}
		if labs[s.path] == nil {
			labs[s.path], err = newLab(s)
		}
		var e entry
		if err == nil {
			e, err = labs[s.path].try(run, run < *runs, *budget)
		}
		if err == nil {
			entries, err = append(entries, e), runlog.Append(*path, e)
		}
	}
	for _, l := range labs {
		_ = os.RemoveAll(l.dir)
	}
	if summarise(entries); err != nil {
		log.Fatal(err)
	}
}

func (l *lab) explain(budget time.Duration) (*explain.Explanation, error) {
	return tare.Explain(context.Background(), tare.ExplainOptions{
		Options: tare.Options{Dir: l.dir, Bench: "Work", Budget: budget}, Base: tare.Side{Revision: "HEAD"},
	})
}

func (l *lab) try(run int, plant bool, budget time.Duration) (entry, error) {
	e := entry{Run: run, Subject: l.path}
	random := rand.New(rand.NewPCG(uint64(run), 1))
	var chosen []fixture.Site
	for _, i := range random.Perm(len(l.sites))[:1+decoys] {
		chosen, e.Touched = append(chosen, l.sites[i]), append(e.Touched, l.sites[i].Name)
	}
	if plant {
		e.Planted = chosen[0].Name
	}
	if err := l.change(chosen, plant); err != nil {
		return e, err
	}
	found, err := l.explain(budget)
	if err != nil {
		return e, err
	}
	c, cpu := found.Cases[0], found.Cases[0].Metrics[0]
	e.Method, e.Reason = string(c.Method), c.Reason
	e.Rounds, e.Samples = c.Rounds, c.Samples
	for _, f := range cpu.Functions {
		if f.Cause == explain.Own {
			e.Named, e.Shares = append(e.Named, f.Name), append(e.Shares, f.Own.Delta/cpu.Total.Delta)
		}
	}
	e.Change, e.Seconds = cpu.Total.Delta/cpu.Total.Base, found.Seconds
	return e, nil
}

func summarise(entries []entry) {
	var planted, first, top, others, blanks, alarms int
	var seconds float64
	for _, e := range entries {
		rank := slices.Index(e.Named, e.Planted) + 1
		fmt.Printf("%2d  %-15s %-45s %+5.1f%%  rank %d of %d named\n", e.Run, e.Subject, e.Planted, 100*e.Change, rank, len(e.Named))
		if seconds += e.Seconds; e.Planted == "" {
			blanks, alarms = blanks+1, alarms+min(1, len(e.Named))
			continue
		}
		if planted, others = planted+1, others+len(e.Named)-min(1, rank); rank == 1 {
			first++
		}
		if rank >= 1 && rank <= 3 {
			top++
		}
	}
	fmt.Printf("Of %d planted: first in %d, among the top three in %d; %d other functions named.\n", planted, first, top, others)
	fmt.Printf("Of %d with nothing planted: %d named a function. A run took %.0f s.\n", blanks, alarms, seconds/float64(max(1, len(entries))))
}
