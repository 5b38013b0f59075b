package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/tools/trial/fixture"
)

const (
	// A plant is to cost plantedChange, give or take plantedMargin.
	plantedChange, plantedMargin = 0.05, 0.005
	tareCommand                  = "github.com/tare-bench/tare/cmd/tare"
	mostSizings                  = 5
)

// A lab is a repository with a subject, whose one commit has a plant that costs nothing.
type lab struct {
	subject
	dir, checkout, cache string
	slowdown             *fixture.Slowdown
	// planted says that the working tree is the slower version.
	planted bool
}

func newLab(ctx context.Context, parent string, s subject) (l *lab, err error) {
	l = &lab{subject: s}
	// The lab replaces what it finds in its folder, so it takes one of its own below the user's.
	if l.dir, err = filepath.Abs(filepath.Join(parent, "tare-loop")); err != nil {
		return nil, err
	}
	l.checkout = filepath.Join(l.dir, "checkout")
	l.cache = filepath.Join(l.dir, "cache")
	if err := errors.Join(os.RemoveAll(l.checkout), os.MkdirAll(l.dir, 0o777)); err != nil {
		return nil, err
	}
	if _, err := fixture.Command(ctx, ".", "go", "build", "-o", l.dir, tareCommand); err != nil {
		return nil, err
	}
	if err := s.layOut(ctx, l.checkout); err != nil {
		return nil, err
	}
	if l.slowdown, err = fixture.NewSlowdown(filepath.Join(l.checkout, s.folder), s.function); err != nil {
		return nil, err
	}
	if err := l.slowdown.Write(0, 0); err != nil {
		return nil, err
	}
	_, err = fixture.Commit(ctx, l.checkout, nil)
	return l, err
}

// size finds the cost that makes the benchmark 5% slower, and returns the precise run that shows it.
func (l *lab) size(ctx context.Context) (r run, err error) {
	for cost := int64(1e4); r.Change < 4*plantedChange; cost *= 20 {
		if cost > 1e11 {
			return r, errors.New("no plant slows the benchmark: does its timed loop call the function?")
		}
		if r, err = l.ab(ctx, sizing, cost, "HEAD", "--threshold=10%"); err != nil {
			return r, err
		}
	}
	for range mostSizings {
		cost := max(1, int64(float64(r.Cost)*plantedChange/max(r.Change, plantedChange/4)))
		r, err = l.ab(ctx, sizing, cost, "HEAD", "--precision=0.5%")
		if err != nil || math.Abs(r.Change-plantedChange) <= plantedMargin {
			return r, err
		}
	}
	return r, fmt.Errorf("no plant came to 5%%; the last was %+.1f%%", 100*r.Change)
}

func (l *lab) first(ctx context.Context, cost int64) (run, error) {
	err := errors.Join(
		os.RemoveAll(filepath.Join(l.cache, "trees")),
		os.RemoveAll(filepath.Join(l.cache, "layouts")),
		os.RemoveAll(filepath.Join(l.checkout, ".tare")))
	if err != nil {
		return run{}, err
	}
	return l.ab(ctx, first, cost, "HEAD")
}

// next takes the plant out if it is in, and otherwise puts it in.
func (l *lab) next(ctx context.Context, cost int64) (run, error) {
	if l.planted {
		cost = 0
	}
	return l.ab(ctx, next, cost, "--last")
}

// ab edits the function into a version that has never been compiled, and times `tare ab` from its start to its exit.
func (l *lab) ab(ctx context.Context, k kind, cost int64, args ...string) (run, error) {
	r := run{Subject: l.String(), Kind: k, Cost: cost, Want: compare.Better}
	l.planted = cost > 0
	if l.planted {
		r.Want = compare.Worse
	}
	self, err := os.Executable()
	toolLog := filepath.Join(l.dir, "tools.jsonl")
	if err := errors.Join(err, os.RemoveAll(toolLog), l.slowdown.Write(cost, 1+rand.IntN(1e9))); err != nil {
		return r, err
	}
	cmd := exec.Command(filepath.Join(l.dir, "tare"), slices.Concat([]string{
		"ab", "--format=json", "--cache-dir=" + l.cache, "--pkg=./" + l.folder,
		"--bench=" + cmdline.ExactPattern("Benchmark"+l.benchmark), "--go-flags=" + settings.Quote("-toolexec="+self),
	}, args)...)
	cmd.Dir = l.checkout
	cmd.Env = append(os.Environ(), toolLogVariable+"="+toolLog)
	var stdout bytes.Buffer
	stderr := newStopwatch()
	cmd.Stdout, cmd.Stderr = &stdout, stderr
	exit := proc.Run(ctx, cmd)
	if r.Seconds, err = stderr.stop(toolLog); err != nil {
		return r, err
	}
	var a compare.Analysis
	if err := json.Unmarshal(stdout.Bytes(), &a); err != nil || ctx.Err() != nil {
		return r, fmt.Errorf("tare gave no answer (%w): %s", exit, stderr.text.String())
	}
	return r, r.read(&a)
}

// read takes the verdict and the figures of the time.
func (r *run) read(a *compare.Analysis) error {
	if len(a.Cases) != 1 || len(a.Cases[0].Metrics) == 0 {
		return fmt.Errorf("tare was to measure one case, and gave %v", a.Summary.Counts)
	}
	m := a.Cases[0].Metrics[0]
	r.Verdict, r.Rounds = m.Verdict, m.Rounds
	if m.Change != nil && m.Low != nil && m.High != nil {
		r.Change, r.Low, r.High = *m.Change, *m.Low, *m.High
	}
	return nil
}
