package job

import (
	"cmp"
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
			return nil, fmt.Errorf("%w: %s is no shard; those come from `tare ab --shard I/N`",
				report.ErrIncompatible, file)
		}
		if err := countShard(tally, a); err != nil {
			return nil, fmt.Errorf("the run of %s: %w", file, err)
		}
		first = cmp.Or(first, a)
		s := a.Run.Shard
		if s.Index < 1 || s.Index > s.Count {
			return nil, fmt.Errorf("%s: %w: there is no shard %d of %d", file, report.ErrStructure, s.Index, s.Count)
		} else if why := foreign(first, a); why != "" {
			return nil, fmt.Errorf("%w: %s and %s are of different plans: %s",
				report.ErrIncompatible, files[0], file, why)
		} else if shards[s.Index] != nil {
			return nil, fmt.Errorf("%w: shard %d of %d is repeated, in %s and %s",
				report.ErrIncompatible, s.Index, s.Count, names[s.Index], file)
		}
		shards[s.Index], names[s.Index] = a, file
	}
	const mostShown = 20 // a damaged file may claim any number of shards
	var missing []string
	count := first.Run.Shard.Count
	for i := 1; i <= count && len(missing) < mostShown; i++ {
		if shards[i] == nil {
			missing = append(missing, strconv.Itoa(i))
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("%w: missing shard %s of %d", report.ErrIncompatible, strings.Join(missing, ", "), count)
	}
	byIndex := func(a, b *compare.Analysis) int { return a.Run.Shard.Index - b.Run.Shard.Index }
	return slices.SortedFunc(maps.Values(shards), byIndex), nil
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
	return cmp.Or(
		tally.Add(limit.Cases, len(a.Cases)),
		tally.Add(limit.Metrics, metrics),
		tally.Add(limit.Samples, max(samples[Base], samples[Head])),
	)
}

// foreign says how two shards' plans differ, if they do.
func foreign(a, b *compare.Analysis) string {
	switch {
	case a.Run.Shard.Count != b.Run.Shard.Count:
		return fmt.Sprintf("one has %d shards, and the other %d", a.Run.Shard.Count, b.Run.Shard.Count)
	case a.Base.Provenance.Commit() != b.Base.Provenance.Commit():
		return fmt.Sprintf("their bases are %.10s and %.10s", a.Base.Provenance.Commit(), b.Base.Provenance.Commit())
	case a.Head.Provenance.Commit() != b.Head.Provenance.Commit():
		return fmt.Sprintf("their heads are %.10s and %.10s", a.Head.Provenance.Commit(), b.Head.Provenance.Commit())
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
