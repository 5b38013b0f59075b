package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
	"github.com/tare-bench/tare/tools/trial/fixture"
)

// What plain runs say of a worse.
const (
	confirmed    = "confirmed"
	contradicted = "contradicted"
	unclear      = "unclear"
)

const (
	fewestPairs = 5
	// The pairs are looked at after each one, so each look is stricter than the usual 95%.
	confidence = 0.99
	// threshold is tare's default.
	threshold = 0.02
)

// worseMetric is the first metric that is worse.
func (o outcome) worseMetric() movement {
	for _, m := range o.Moved {
		if m.Verdict == compare.Worse {
			return m
		}
	}
	return movement{}
}

// confirmation finds the plain runs of a case that is worse.
func (l runLog) confirmation(subject string, worse outcome) (run, bool) {
	for _, r := range l.of(commitsByPlain).about(subject) {
		if o := r.Cases[0]; o.id() == worse.id() && o.worseMetric().Unit == worse.worseMetric().Unit {
			return r, true
		}
	}
	return run{}, false
}

// unconfirmed lists a commit's worse cases that are still to get plain runs, as far as -confirm allows.
func (l *lab) unconfirmed(subject string) (todo []outcome) {
	for _, o := range l.log.of(commitsByTare).about(subject).outcomes(outcome.anyWorse) {
		_, done := l.log.confirmation(subject, o)
		if !done && !slices.ContainsFunc(todo, func(other outcome) bool { return other.id() == o.id() }) {
			todo = append(todo, o)
		}
	}
	if l.confirm >= 0 {
		allowed := max(0, l.confirm-len(l.log.of(commitsByPlain).about(subject)))
		todo = todo[:min(len(todo), allowed)]
	}
	return todo
}

// confirmWorse gives each worse case alternating plain runs of its own.
func (l *lab) confirmWorse(ctx context.Context, c clone, subject string) error {
	for _, o := range l.unconfirmed(subject) {
		take := func() (_ []outcome, err error) {
			o.Pairs, err = l.confirmingPairs(ctx, c, o)
			return []outcome{o}, err
		}
		if err := l.recordPlain(ctx, commitsByPlain, subject, take); err != nil {
			return err
		}
	}
	return nil
}

// confirmingPairs goes on until the pairs have an answer, or -pairs is reached.
func (l *lab) confirmingPairs(ctx context.Context, c clone, o outcome) (pairs []pair, err error) {
	dir, err := packageFolder(ctx, c.head, o.Group)
	if err != nil {
		return nil, err
	}
	base, head, metric := filepath.Join(c.base, dir), filepath.Join(c.head, dir), o.worseMetric()
	args := []string{benchFlag(o.Name), "-cpu=" + o.CPU}
	for len(pairs) < orDefault(l.pairs, 30) && judgePairs(pairs, metric) == unclear {
		results, err := plainPair(ctx, base, head, len(pairs), metric.Unit, args...)
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, results[0].Pairs...)
	}
	return pairs, nil
}

// judgePairs confirms a worse if the pairs' interval lies above no change,
// and contradicts it if the interval lies below the threshold.
func judgePairs(pairs []pair, metric movement) string {
	if len(pairs) < fewestPairs {
		return unclear
	}
	// A difference over the mean is near the log ratio, and is defined for a count that was 0.
	worsening := make([]float64, len(pairs))
	for i, p := range pairs {
		if p.Head != p.Base {
			worsening[i] = 2 * (p.Head - p.Base) / (math.Abs(p.Head) + math.Abs(p.Base))
		}
		if metric.Direction == report.Higher {
			worsening[i] = -worsening[i]
		}
	}
	n := float64(len(pairs))
	mean, sd := stat.MeanStdDev(worsening, nil)
	margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile((1+confidence)/2) * sd / math.Sqrt(n)
	switch {
	case mean-margin > 0:
		return confirmed
	case mean+margin < threshold:
		return contradicted
	}
	return unclear
}

// packageFolder finds a package in the innermost of a repository's modules that can hold it.
func packageFolder(ctx context.Context, root, importPath string) (string, error) {
	files, err := fixture.Git(ctx, root, "ls-files", "-z", "go.mod", "*/go.mod")
	if err != nil {
		return "", err
	}
	var folder, longest string
	for file := range strings.FieldsFuncSeq(files, func(r rune) bool { return r == 0 }) {
		text, err := os.ReadFile(filepath.Join(root, file))
		if err != nil {
			return "", err
		}
		module := modfile.ModulePath(text)
		if rest, inside := strings.CutPrefix(importPath+"/", module+"/"); inside && len(module) > len(longest) {
			folder, longest = path.Join(path.Dir(file), rest), module
		}
	}
	if longest == "" {
		return "", fmt.Errorf("no module has the package %s", importPath)
	}
	return folder, nil
}
