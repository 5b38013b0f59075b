package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/tools/trial/fixture"
	"github.com/tare-bench/tare/tools/trial/runlog"
)

var allKinds = []explain.Decision{explain.InliningLost, explain.EscapeAdded, explain.BoundsCheckAdded}

// firstFindings is how many findings the terminal shows.
const firstFindings = 3

// A compilerEntry is one line of the log of the trial of the compiler's decisions.
type compilerEntry struct {
	Run     int
	Subject string
	// Kind is empty in a run that only touches functions. Site is the plant's file and offset.
	Kind          explain.Decision
	Planted, Site string
	// Rank is that of the finding with the right kind, function and lines, from 1. It is 0 if there is none.
	Rank     int
	Measured bool
	// Others are further findings that the compiler's own messages bear out, and False those that they do not.
	Others, False   []string
	Change, Seconds float64
	Rounds          int
}

// A compilerTrial plants decisions of the compiler.
type compilerTrial struct {
	budget  time.Duration
	labs    map[string]*lab
	entries []compilerEntry
	// tried has the plants that were used or did not take, so that each run has a new one.
	tried map[string]bool
}

// tryCompiler takes so many runs of each kind, and then the blanks.
func tryCompiler(path string, kinds []explain.Decision, runs, blanks int, budget time.Duration) (err error) {
	t := compilerTrial{budget: budget, labs: map[string]*lab{}, tried: map[string]bool{}}
	if t.entries, err = runlog.Read[compilerEntry](path); err != nil {
		return err
	}
	defer t.finish()
	for _, e := range t.entries {
		t.tried[fmt.Sprint(e.Kind, e.Subject, e.Site)] = true
	}
	for run := len(t.entries); run < runs*len(kinds)+blanks; run++ {
		e := compilerEntry{Run: run}
		if run < runs*len(kinds) {
			e.Kind = kinds[run%len(kinds)]
		}
		if err := t.try(&e); err != nil {
			return err
		}
		t.entries = append(t.entries, e)
		if err := runlog.Append(path, e); err != nil {
			return err
		}
	}
	return nil
}

func (t *compilerTrial) lab(s subject) (*lab, error) {
	if l := t.labs[s.path]; l != nil {
		return l, nil
	}
	l, err := newLab(s)
	t.labs[s.path] = l
	if err != nil {
		return nil, err
	}
	return l, l.findBusyLines()
}

// draw finds a plant that takes, in the run's subject or else in a later one.
func (t *compilerTrial) draw(e *compilerEntry, random *rand.Rand) (*lab, plant, error) {
	for i := range subjects {
		l, err := t.lab(subjects[(e.Run+i)%len(subjects)])
		if err != nil || e.Kind == "" {
			return l, plant{}, err
		}
		plants, err := l.plants(e.Kind)
		if err != nil {
			return nil, plant{}, err
		}
		for _, k := range random.Perm(len(plants)) {
			p := plants[k]
			e.Planted, e.Site = p.in.Name, fmt.Sprint(p.at.File, "#", p.at.Body)
			key := fmt.Sprint(e.Kind, l.path, e.Site)
			if t.tried[key] {
				continue
			}
			t.tried[key] = true
			if taking, err := l.taking(e.Kind, p); len(taking) > 0 || err != nil {
				return l, p, err
			}
		}
	}
	return nil, plant{}, fmt.Errorf("there is no further place for %s", e.Kind)
}

func (t *compilerTrial) try(e *compilerEntry) error {
	random := rand.New(rand.NewPCG(uint64(e.Run), 2))
	l, p, err := t.draw(e, random)
	if err != nil {
		return err
	}
	edits := map[fixture.Site]string{}
	for _, i := range random.Perm(len(l.sites))[:decoys] {
		edits[l.sites[i]] = "\n" + harmless
	}
	if e.Kind != "" {
		edits[p.at] = p.text
	}
	truth, err := l.truth(edits)
	if err != nil {
		return err
	}
	found, err := l.explain(t.budget)
	if err != nil {
		return err
	}
	c, cpu := found.Cases[0], found.Cases[0].Metrics[0].Total
	e.Subject, e.Rounds = l.path, c.Rounds
	e.Change, e.Seconds = cpu.Delta/cpu.Base, found.Seconds
	for i, f := range c.Compiler {
		switch text := fmt.Sprint(f.Kind, " ", f.Function); {
		case !borneOut(f, truth):
			e.False = append(e.False, text)
		case f.Kind == e.Kind && f.Function == e.Planted:
			e.Rank, e.Measured = i+1, f.Measured
		default:
			e.Others = append(e.Others, text)
		}
	}
	return nil
}

// borneOut reports whether the compiler's messages changed as a finding says, at each of its lines.
// The truth has head's numbers, so for a line of base's the file must do.
func borneOut(f explain.Finding, truth map[message]int) bool {
	return !slices.ContainsFunc(f.Sites, func(site explain.Site) bool {
		for m, change := range truth {
			there := m.file == site.File && (m.line == site.Number || site.Side == "base")
			if there && shows(f.Kind, f.Function, m, change) {
				return false
			}
		}
		return true
	})
}

// finish removes the labs, and prints what the log now has.
func (t *compilerTrial) finish() {
	for _, l := range t.labs {
		_ = os.RemoveAll(l.dir)
	}
	for _, e := range t.entries {
		fmt.Printf("%2d  %-20s %-19s %-45s %+6.1f%%  rank %d, others %q, false %q\n",
			e.Run, e.Subject, e.Kind, e.Planted, 100*e.Change, e.Rank, e.Others, e.False)
	}
	for _, kind := range slices.Concat(allKinds, []explain.Decision{""}) {
		var runs, named, first, measured, others, wrong int
		for _, e := range t.entries {
			if e.Kind != kind {
				continue
			}
			runs++
			others += len(e.Others)
			wrong += len(e.False)
			if e.Rank >= 1 && e.Rank <= firstFindings {
				named++
			}
			if e.Rank == 1 {
				first++
			}
			if e.Measured {
				measured++
			}
		}
		if kind == "" {
			fmt.Printf("Of %d with nothing planted: %d true findings, %d false.\n", runs, others, wrong)
			continue
		}
		fmt.Printf("Of %d of %s: named in %d, first in %d, with a measured cost in %d; ",
			runs, kind, named, first, measured)
		fmt.Printf("%d other true findings, %d false.\n", others, wrong)
	}
}
