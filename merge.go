package tare

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// MergeOptions are the settings of Merge. The zero values keep the shards' own policy.
type MergeOptions struct {
	// Files are the shards' analyses. A folder stands for all JSON files below it.
	Files     []string
	Threshold float64
	Tolerance float64
	// FailOn defaults to all that any shard fails on, or if that is nothing, to a Policy's default.
	FailOn []compare.Verdict
	// Accept adds to what all shards accept.
	Accept []compare.Acceptance
}

// Merge joins all shards of a plan into one analysis, with the error rate of a
// single run. It refuses a missing, repeated or foreign shard with
// report.ErrIncompatible. With any other error, it may return the analysis too.
func Merge(opts MergeOptions) (*compare.Analysis, error) {
	shards, err := openShards(opts.Files)
	if err != nil {
		return nil, err
	}
	first := shards[0]
	whole := compare.Comparison{Design: compare.Paired, Base: first.Base, Head: first.Head}
	run := compare.Run{Started: first.Run.Started, Seed: first.Run.Seed, FalseAlarmRate: compare.FalseAlarmRate}
	run.Merged = len(shards)
	var stopped, faults error
	owners := map[string]int{}
	for i, s := range shards {
		for _, c := range s.Cases {
			if other, twice := owners[c.ID]; twice {
				return nil, fmt.Errorf("%w: shards %d and %d both have %s", report.ErrIncompatible, other+1, i+1, c.ID)
			}
			owners[c.ID], c.Accepted, c.Reason = i, false, ""
			whole.Cases = append(whole.Cases, c)
		}
		whole.Notes = appendNew(whole.Notes, s.Notes)
		whole.Loosened = appendNew(whole.Loosened, s.Gate.Loosened)
		run.Faults = appendNew(run.Faults, s.Run.Faults)
		for _, fault := range s.Run.Faults {
			faults = errors.Join(faults, fmt.Errorf("shard %d: %s", i+1, fault))
		}
		if s.Run.Started.Before(run.Started) {
			run.Started = s.Run.Started
		}
		run.Seconds, run.BudgetSeconds = max(run.Seconds, s.Run.Seconds), max(run.BudgetSeconds, s.Run.BudgetSeconds)
		if run.Benchmarks += s.Run.Benchmarks; s.Run.Interrupted {
			run.Interrupted, stopped = true, errors.Join(stopped, fmt.Errorf("shard %d was stopped early", i+1))
		}
	}
	if len(whole.Cases) == 0 {
		return nil, cmp.Or(stopped, fmt.Errorf("%w: no shard has a benchmark", ErrNothingMeasured))
	}
	joinMachines(&whole, shards)
	slices.SortStableFunc(whole.Cases, func(a, b compare.Case) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(topLevel(a.Name), topLevel(b.Name)))
	})
	a, err := opts.policy(shards).Apply(&whole)
	if err != nil {
		return nil, err
	}
	a.Run = &run
	if stopped != nil {
		failGate(a, stoppedEarly)
		return a, stopped
	}
	if faults != nil {
		failGate(a, faultReason)
		return a, faults
	}
	var oneSided error
	if first.Run.Shard.MustCompare {
		oneSided = fmt.Errorf("%w: no benchmark has a result from both sides", ErrNothingMeasured)
	}
	return a, refuseEmptyPass(a, oneSided)
}

// policy takes the strictest of the shards' gates, and accepts what all of them do.
func (opts MergeOptions) policy(shards []*compare.Analysis) compare.Policy {
	p := shards[0].Policy
	p.Threshold, p.FailOn = cmp.Or(opts.Threshold, p.Threshold), nil
	p.Tolerance = cmp.Or(opts.Tolerance, p.Tolerance)
	for _, s := range shards {
		p.FailOn = appendNew(p.FailOn, s.Policy.FailOn)
		p.Accept = slices.DeleteFunc(slices.Clone(p.Accept), func(a compare.Acceptance) bool { return !slices.Contains(s.Policy.Accept, a) })
	}
	if p.Accept = appendNew(p.Accept, opts.Accept); opts.FailOn != nil {
		p.FailOn = opts.FailOn
	}
	return p
}

func topLevel(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}

func appendNew[T comparable](list, more []T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// joinMachines keeps the whole from naming one shard's machine as its own.
func joinMachines(whole *compare.Comparison, shards []*compare.Analysis) {
	var runners, cpus, toolchains []string
	for _, s := range shards {
		runners, cpus = appendNew(runners, []string{s.Head.Runner}), appendNew(cpus, []string{s.Head.CPU})
		if toolchain := s.Head.Provenance["toolchain"]; toolchain != "" {
			toolchains = appendNew(toolchains, []string{toolchain})
		}
	}
	for _, c := range []*report.Context{&whole.Base, &whole.Head} {
		c.Runner, c.CPU = strings.Join(slices.Sorted(slices.Values(runners)), ", "), strings.Join(slices.Sorted(slices.Values(cpus)), ", ")
	}
	if len(toolchains) > 1 {
		whole.Notes = append(whole.Notes, "the shards were built with different toolchains: "+strings.Join(toolchains, ", "))
	}
}

// countShard adds a shard to the tally of all, since they are held together.
func countShard(tally *limit.Tally, a *compare.Analysis) error {
	metrics, samples := 0, [2]int{}
	for _, c := range a.Cases {
		metrics += len(c.Metrics)
		for _, m := range c.Metrics {
			for side, series := range []*compare.Series{m.Base, m.Head} {
				if series != nil && series.Samples != nil {
					samples[side] += series.Samples.Len()
				}
			}
		}
	}
	return cmp.Or(tally.Add(limit.Cases, len(a.Cases)), tally.Add(limit.Metrics, metrics), tally.Add(limit.Samples, max(samples[0], samples[1])))
}

// openShards returns the shards in their order.
func openShards(paths []string) ([]*compare.Analysis, error) {
	files, err := jsonFiles(paths)
	if err != nil {
		return nil, err
	}
	var first *compare.Analysis
	shards, names := map[int]*compare.Analysis{}, map[int]string{}
	tally := limit.NewTally()
	for _, file := range files {
		a, err := Open(file, compare.Policy{})
		if err != nil {
			return nil, err
		} else if a.Run == nil || a.Run.Shard == nil || a.Design != compare.Paired {
			return nil, fmt.Errorf("%w: %s is no shard; those come from `tare ab --shard I/N`", report.ErrIncompatible, file)
		}
		if err := countShard(tally, a); err != nil {
			return nil, fmt.Errorf("the run of %s: %w", file, err)
		}
		first = cmp.Or(first, a)
		s := a.Run.Shard
		if s.Index < 1 || s.Index > s.Count {
			return nil, fmt.Errorf("%s: %w: there is no shard %d of %d", file, report.ErrStructure, s.Index, s.Count)
		} else if why := foreign(first, a); why != "" {
			return nil, fmt.Errorf("%w: %s and %s are of different plans: %s", report.ErrIncompatible, files[0], file, why)
		} else if shards[s.Index] != nil {
			return nil, fmt.Errorf("%w: shard %d of %d is repeated, in %s and %s", report.ErrIncompatible, s.Index, s.Count, names[s.Index], file)
		}
		shards[s.Index], names[s.Index] = a, file
	}
	var missing []string
	count := first.Run.Shard.Count
	for i := 1; i <= count && len(missing) < 20; i++ {
		if shards[i] == nil {
			missing = append(missing, strconv.Itoa(i))
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("%w: missing shard %s of %d", report.ErrIncompatible, strings.Join(missing, ", "), count)
	}
	return slices.SortedFunc(maps.Values(shards), func(a, b *compare.Analysis) int { return a.Run.Shard.Index - b.Run.Shard.Index }), nil
}

// foreign says how two shards' plans differ, if they do.
func foreign(a, b *compare.Analysis) string {
	switch {
	case a.Run.Shard.Count != b.Run.Shard.Count:
		return fmt.Sprintf("one has %d shards, and the other %d", a.Run.Shard.Count, b.Run.Shard.Count)
	case a.Base.Provenance["commit"] != b.Base.Provenance["commit"]:
		return fmt.Sprintf("their bases are %.10s and %.10s", a.Base.Provenance["commit"], b.Base.Provenance["commit"])
	case a.Head.Provenance["commit"] != b.Head.Provenance["commit"]:
		return fmt.Sprintf("their heads are %.10s and %.10s", a.Head.Provenance["commit"], b.Head.Provenance["commit"])
	case a.Run.Shard.Plan != b.Run.Shard.Plan:
		return "they differ in uncommitted edits, in their benchmarks or in their settings"
	}
	return ""
}

func jsonFiles(paths []string) (files []string, err error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && strings.HasSuffix(strings.TrimSuffix(name, ".gz"), ".json") {
				files = append(files, filepath.Join(path, name))
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%w %s: %w", report.ErrIO, path, err)
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%w: no shard was named, nor is in a folder that was", report.ErrIncompatible)
	}
	return files, nil
}
