package history

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/history/store"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// read turns a file into runs.
func (j *addJob) read(path string) error {
	var data []byte
	info, err := os.Stat(path)
	if path == "-" || err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		// An analysis is read twice, which a pipe does not bear.
		if data, err = readText(path); err != nil {
			return fmt.Errorf("%w %s: %w", report.ErrIO, path, err)
		}
		path = "-"
	}
	reports, err := format.ReadRuns(format.ReadOptions{Stdin: bytes.NewReader(data)}, path)
	if err != nil {
		return err
	}
	var a *compare.Analysis
	inputs := reports[0].Context.Inputs
	if slices.ContainsFunc(inputs, func(in report.Input) bool { return in.Format == "tare" }) {
		if len(inputs) > 1 {
			return fmt.Errorf("%s would become one run, but holds runs of tare's; "+
				"name them one by one, or join shards with `tare merge`", path)
		}
		if path != "-" {
			data, err = readText(inputs[0].Path)
		}
		if err == nil {
			a, err = j.decode(data)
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
		if err := j.addRun(path, r, a); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

func readText(path string) ([]byte, error) {
	if path != "-" {
		return textin.ReadFile(path)
	}
	text, err := textin.Clean(os.Stdin)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(text)
}

// addRun adds the run of a report. If that is the head of an analysis, a is not nil.
func (j *addJob) addRun(path string, r *report.Report, a *compare.Analysis) error {
	if r.Context.Invalid != "" {
		return fmt.Errorf("%w: it is marked as invalid: %s", report.ErrIncompatible, r.Context.Invalid)
	}
	if err := r.Validate(); err != nil {
		return err
	}
	if pooled := r.Context.PooledCommits; len(pooled) > 0 && j.Commit == "" {
		return fmt.Errorf("%w: it has results of several commits, such as %.40q and %.40q; "+
			"add each commit's by themselves, or name one for all with --commit",
			report.ErrIncompatible, pooled[0], pooled[len(pooled)-1])
	}
	j.notes.Add(r.Notes...)
	run := j.newRun(path, r.Context)
	if a != nil && a.Design == compare.Paired {
		j.pin(run, a)
	}
	missing := addCases(run.Run, r.Cases, a)
	j.noteGuesses(run.Benchmarks)
	// Stores have JMH's CSV of one thread under no method, and those series must go on.
	if slices.ContainsFunc(r.Context.Inputs, func(in report.Input) bool { return in.Format == "csv" }) {
		for _, b := range run.Benchmarks {
			if b.Method == "1 thread" {
				b.Method = ""
			}
		}
	}
	switch {
	case len(run.Values) == 0 && missing > 0 && !run.archived:
		return fmt.Errorf("%w: none of its benchmarks was measured to the end", format.ErrUnknown)
	case len(run.Values) == 0:
		j.notes.Addf(report.LeftOut, "%s gives no point: its benchmarks were unaffected or skipped", path)
		return nil
	case missing > 0:
		j.notes.Addf(report.LeftOut,
			"%s: %d of its benchmarks failed or were not measured to the end, and give no point", path, missing)
	}
	j.runs = append(j.runs, run)
	// All runs are held until the last is read. A point has its metric, and its share of a benchmark's identity.
	const bytesPerPoint = 400
	j.points += len(run.Values)
	return limit.NewTally().Check(limit.Memory, bytesPerPoint*j.points)
}

// noteGuesses tells of the first few directions that were assumed, and that no rule sets.
func (j *addJob) noteGuesses(benchmarks []*store.Benchmark) {
	const most = 5
	for _, b := range benchmarks {
		for _, m := range b.Metrics {
			isSet := j.Metrics[m.Name].Direction != "" || j.Metrics[m.Unit].Direction != ""
			if m.Guess == "" || isSet || j.guessed[m.Name] || len(j.guessed) == most {
				continue
			}
			j.guessed[m.Name] = true
			if m.Guess == report.Likely {
				j.notes.Add(units.AssumedNote(m.Name, m.Direction))
			} else {
				j.notes.Addf(report.Assumed, "it is not known which way %q is better, so its steps get no verdict; "+
					"set that in tare.toml: %s", m.Name, units.DirectionSetting(m.Name))
			}
		}
	}
}

// newRun returns a run without points, which says what the file and the options say of it.
func (j *addJob) newRun(path string, c report.Context) *fileRun {
	facts := c.Provenance
	head := store.Head{
		Commit: facts.Commit(), Branch: facts.Get(report.BranchKey), Time: c.Time.UTC(),
		Suite: c.Suite, CPU: c.CPU, Method: c.Method,
		Runner: cmp.Or(strings.TrimSpace(j.Runner), c.Runner), Environment: map[string]string{},
		Facts: store.Facts{
			Repository: git.WebAddress(facts.Get(report.RepositoryKey)), Subject: facts.Get(report.CommitSubjectKey),
			Dirty: facts.IsDirty(), MarksGuesses: true,
		},
	}
	maps.Copy(head.Environment, c.Environment)
	maps.Copy(head.Environment, j.Environment)
	if head.Branch == "(detached head)" || head.Branch == "HEAD" {
		head.Branch = "" // pytest-benchmark's and git's words for none
	}
	if t, err := time.Parse(time.RFC3339, facts.Get(report.CommitTimeKey)); err == nil {
		head.Facts.CommitTime = t.UTC()
	}
	ofTree := facts.IsWorkingTree() && facts.Get(report.DirtyKey) == ""
	return &fileRun{Run: &store.Run{Head: head}, path: path, archived: len(c.Inputs) == 0, ofTree: ofTree}
}

// pin names the base of a paired run's ratios, if they say how its commit differs from another.
func (j *addJob) pin(run *fileRun, a *compare.Analysis) {
	// A side that was built in a way of its own is not comparable with a usual one. Only its label says so.
	for key, side := range map[string]report.Context{"base_build": a.Base, "build": a.Head} {
		_, extras, _ := strings.Cut(strings.TrimPrefix(side.Label, "merge base with "), " with ")
		if extras != "" && side.Provenance.Commit() != "" && run.Environment[key] == "" {
			run.Environment[key] = extras
		}
	}
	// If a change was found within one commit, it was an edit, whatever the working tree holds by now.
	base := a.Base.Provenance.Commit()
	sawChange := func(k compare.Case) bool { return k.Verdict == compare.Unaffected || k.Reach != "" }
	if base == run.Commit && run.ofTree && slices.ContainsFunc(a.Cases, sawChange) {
		run.Facts.Dirty = true
	}
	switch {
	case j.Pin != "":
		run.Pin = j.Pin
	case base == "":
		j.notes.Addf(report.LeftOut, "%s does not say what its base is, so it gives no ratios; --pin names the base",
			run.path)
	case base == run.Commit:
		j.notes.Addf(report.LeftOut, "%s has one commit on both sides, so it gives head's values and no ratios",
			run.path)
	default:
		run.Pin = base
	}
}
