package tare

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/history/store"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/internal/measure"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/report"
)

// read turns a file into runs.
func (j *addJob) read(path string) error {
	var data []byte
	if info, err := os.Stat(path); path == "-" || err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		// An analysis is read twice, which a pipe does not bear.
		if data, err = readPipe(path); err != nil {
			return fmt.Errorf("%w %s: %w", report.ErrIO, path, err)
		}
		path = "-"
	}
	reports, err := format.ReadRuns(format.ReadOptions{Stdin: bytes.NewReader(data)}, path)
	if err != nil {
		return err
	}
	var a *compare.Analysis
	if inputs := reports[0].Context.Inputs; slices.ContainsFunc(inputs, func(in report.Input) bool { return in.Format == "tare" }) {
		if len(inputs) > 1 {
			return fmt.Errorf("%s would become one run, but holds runs of tare's; name them one by one, or join shards with `tare merge`", path)
		}
		if path != "-" {
			data, err = textin.ReadFile(inputs[0].Path)
		}
		if err == nil {
			a, err = decodeAnalysis(data, compare.Policy{})
		}
		if err != nil {
			return fmt.Errorf("%s: %w: %w", path, report.ErrStructure, err)
		}
	}
	if path == "-" {
		path = "standard input"
	}
	if len(reports) > 1 && j.Commit != "" {
		return fmt.Errorf("%s holds %d runs with commits of their own, so it takes no --commit", path, len(reports))
	}
	for _, r := range reports {
		if err := j.take(path, r, a); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

func readPipe(path string) ([]byte, error) {
	if path != "-" {
		return textin.ReadFile(path)
	}
	text, err := textin.Clean(os.Stdin)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(text)
}

// take adds the run of a report. If that is the head of an analysis, a is not nil.
func (j *addJob) take(path string, r *report.Report, a *compare.Analysis) error {
	c, facts := r.Context, r.Context.Provenance
	if c.Invalid != "" {
		return fmt.Errorf("%w: it is marked as invalid: %s", report.ErrIncompatible, c.Invalid)
	} else if err := r.Validate(); err != nil {
		return err
	}
	if len(c.PooledCommits) > 0 && j.Commit == "" {
		return fmt.Errorf("%w: it has results of several commits, such as %.40q and %.40q; add each commit's by themselves, or name one for all with --commit",
			report.ErrIncompatible, c.PooledCommits[0], c.PooledCommits[len(c.PooledCommits)-1])
	}
	for _, note := range r.Notes {
		j.note("%s", note)
	}
	run := fileRun{path: path, archived: len(c.Inputs) == 0, ofTree: facts["source"] != "" && facts["dirty"] == "", Run: &store.Run{Head: store.Head{
		Commit: facts["commit"], Branch: facts["branch"], Time: c.Time.UTC(), Suite: c.Suite, CPU: c.CPU, Method: c.Method,
		Runner: cmp.Or(strings.TrimSpace(j.Runner), c.Runner), Environment: overlay(c.Environment, j.Environment),
		Facts: store.Facts{Repository: git.WebAddress(facts["repository"]), Subject: facts["commit_subject"], Dirty: facts["dirty"] == "true"},
	}}}
	if run.Branch == "(detached head)" || run.Branch == "HEAD" {
		run.Branch = "" // pytest-benchmark's and git's words for none
	}
	if t, err := time.Parse(time.RFC3339, facts["commit_time"]); err == nil {
		run.Facts.CommitTime = t.UTC()
	}
	judged := map[string]*compare.Case{}
	if a != nil {
		for i, k := range a.Cases {
			judged[report.Identity{Group: k.Group, Name: k.Name, Params: k.Params}.ID()] = &a.Cases[i]
		}
		if a.Design == compare.Paired {
			j.pin(run, a)
		}
	}
	interrupted, missing := a != nil && a.Run != nil && a.Run.Interrupted, 0
	for _, k := range r.Cases {
		pair := judged[k.ID()]
		// An unmeasured case may have samples, but they are too few or too short to stand for it.
		cutShort := pair != nil && (pair.Verdict == compare.Unmeasured || interrupted && pair.Verdict == compare.Unsure)
		if k.Status != report.Unaffected && k.Status != report.Skipped && (k.Status != report.Measured || cutShort || !addCase(run.Run, k, pair)) {
			missing++
		}
	}
	switch {
	case len(run.Values) == 0 && missing > 0 && !run.archived:
		return fmt.Errorf("%w: none of its benchmarks was measured to the end", format.ErrUnknown)
	case len(run.Values) == 0:
		j.note("%s gives no point: its benchmarks were unaffected or skipped", path)
		return nil
	case missing > 0:
		j.note("%s: %d of its benchmarks failed or were not measured to the end, and give no point", path, missing)
	}
	j.runs = append(j.runs, run)
	// All runs are held until the last is read. A point has its metric, and its share of a benchmark's identity.
	const pointSize = 400
	j.points += len(run.Values)
	return limit.NewTally().Check(limit.Memory, pointSize*j.points)
}

// pin names the base of a paired run's ratios, if they say how its commit differs from another.
func (j *addJob) pin(run fileRun, a *compare.Analysis) {
	base := a.Base.Provenance["commit"]
	// A side that was built in a way of its own is not comparable with a usual one. Only its label says so.
	for key, side := range map[string]report.Context{"base_build": a.Base, "build": a.Head} {
		_, extras, _ := strings.Cut(strings.TrimPrefix(side.Label, "merge base with "), " with ")
		if extras != "" && side.Provenance["commit"] != "" && run.Environment[key] == "" {
			run.Environment[key] = extras
		}
	}
	// If a change was found within one commit, it was an edit, whatever the working tree holds by now.
	if base == run.Commit && run.ofTree && slices.ContainsFunc(a.Cases, func(k compare.Case) bool { return k.Verdict == compare.Unaffected || k.Reach != "" }) {
		run.Facts.Dirty = true
	}
	switch {
	case base != "" && base == run.Commit && j.Pin == "":
		j.note("%s has one commit on both sides, so it gives head's values and no ratios", run.path)
	case base == "" && j.Pin == "":
		j.note("%s does not say what its base is, so it gives no ratios; --pin names the base", run.path)
	default:
		run.Pin = cmp.Or(j.Pin, base)
	}
}

// addCase appends a measured case's points, and reports whether it has any.
func addCase(run *store.Run, k report.Case, pair *compare.Case) bool {
	b := &store.Benchmark{Identity: k.Identity, Method: k.Method.Name}
	// tare picks its way to measure anew in each run, and brings the results to one level.
	if run.Method == "paired" || run.Method == measure.Alone {
		b.Method = ""
	}
	add := func(m store.Metric, value, low, high float64) {
		b.Metrics = append(b.Metrics, m)
		run.Values, run.Low, run.High = append(run.Values, value), append(run.Low, min(low, value)), append(run.High, max(high, value))
	}
	for _, m := range k.Metrics {
		value, low, high, ok := store.Point(&m)
		if !ok || slices.ContainsFunc(k.Metrics, func(other report.Metric) bool { return m.ViewOf != "" && other.Name == m.ViewOf }) {
			continue
		}
		metric := store.Metric{Name: m.Name, Unit: m.Unit, Direction: m.Direction}
		if add(metric, value, low, high); run.Pin == "" || pair == nil || pair.Base == nil || pair.Base.Status != report.Measured {
			continue
		}
		for _, p := range pair.Metrics {
			if p.Name == m.Name && p.Change != nil && p.Base != nil && p.Base.Median > 0 {
				metric.Ratio = true
				add(metric, 1+*p.Change, 1+*cmp.Or(p.Low, p.Change), 1+*cmp.Or(p.High, p.Change))
			}
		}
	}
	if len(b.Metrics) > 0 {
		run.Benchmarks, run.Seconds = append(run.Benchmarks, b), append(run.Seconds, k.Method.Seconds)
	}
	return len(b.Metrics) > 0
}
