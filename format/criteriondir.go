package format

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/report"
)

// isCriterionSample knows a file of Criterion's folders by its name and its neighbours.
func isCriterionSample(path string) bool {
	return filepath.Base(path) == "sample.json" && slices.ContainsFunc([]string{"benchmark.json", "estimates.json"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(filepath.Dir(path), name))
		return err == nil
	})
}

func isCriterionByproduct(path string) bool {
	return slices.Contains([]string{"benchmark.json", "estimates.json", "tukey.json", "raw.csv"}, filepath.Base(path)) ||
		slices.Contains([]string{".html", ".svg"}, filepath.Ext(path))
}

// chooseBaseline keeps the samples of one of the runs that Criterion stores side by side.
func chooseBaseline(samples []string, name string) ([]string, error) {
	byName := map[string][]string{}
	for _, path := range samples {
		run := filepath.Base(filepath.Dir(path))
		byName[run] = append(byName[run], path)
	}
	if name == "" && len(byName) == 1 {
		return slices.Sorted(slices.Values(samples)), nil
	}
	if name = cmp.Or(name, "new"); len(byName[name]) == 0 {
		return nil, fmt.Errorf("it has no Criterion baseline %q, but %q; name one as FOLDER@NAME", name, slices.Sorted(maps.Keys(byName)))
	}
	return slices.Sorted(slices.Values(byName[name])), nil
}

// A criterionSample is one benchmark in a folder such as target/criterion, its root.
type criterionSample struct {
	report.Case
	path, root, digest string
	written            time.Time
}

// readCriterion makes a run of each root that the samples are in.
func (r *reader) readCriterion(paths []string) error {
	f := &file{options: r.ReadOptions, formatOf: r.formatOf}
	roots := map[string][]criterionSample{}
	for _, path := range paths {
		sample, err := r.readCriterionSample(f.newResultSet(criterionDir), path)
		if err != nil {
			return err
		}
		roots[sample.root] = append(roots[sample.root], sample)
	}
	for _, root := range slices.Sorted(maps.Keys(roots)) {
		s := f.newResultSet(criterionDir)
		for _, sample := range r.withoutStale(roots[root]) {
			f.path = sample.path
			// A copy would pass for a second run that agrees perfectly with the first.
			key := sample.digest + " " + sample.Name
			if first, copied := r.digests[key]; copied {
				f.warn(report.LeftOut, 0, "it is a copy of %s, and was left out", first)
				continue
			}
			r.digests[key] = sample.path
			s.add(0, sample.Case)
		}
		if part := s.report(); part != nil {
			r.parts = append(r.parts, part)
		}
	}
	r.notes = append(r.notes, f.warnings()...)
	return f.err
}

const criterionDir = "criterion-dir"

func (r *reader) readCriterionSample(s *resultSet, path string) (criterionSample, error) {
	dir := filepath.Dir(path)
	sample := criterionSample{path: path}
	// Criterion before 0.2.4 wrote no benchmark.json.
	sample.Name = filepath.Base(filepath.Dir(dir))
	var about jsontree.Value
	if _, err := os.Stat(filepath.Join(dir, "benchmark.json")); err == nil {
		if about, err = r.readJSON(s, filepath.Join(dir, "benchmark.json")); err != nil {
			return sample, err
		}
		parts := []string{about.Get("group_id").Text(), about.Get("function_id").Text(), about.Get("value_str").Text()}
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
		sample.Name = cmp.Or(about.Get("full_id").Text(), strings.Join(parts, "/"))
		// Each part of the name has a folder.
		depth := cmp.Or(len(parts), 1+strings.Count(sample.Name, "/"))
		sample.root = filepath.Join(dir, strings.Repeat("../", 1+min(depth, 3)))
	}
	v, err := r.readJSON(s, path)
	if err != nil {
		return sample, err
	}
	sample.digest = r.inputs[len(r.inputs)-1].SHA256
	if info, err := os.Stat(path); err == nil && filepath.Base(dir) == "new" {
		sample.written = info.ModTime()
	}
	sizes, totals := v.Get("iters"), v.Get("times")
	if v.Kind == jsontree.Array {
		sizes, totals = v.At(0), v.At(1)
	}
	sample.Metrics = []report.Metric{s.criterionMetric(0, "ns", sizes, totals)}
	for things, amount := range about.Get("throughput").Members() {
		sample.Metrics = appendRate(sample.Metrics, things, amount.Float())
	}
	s.count(0, &sample.Case)
	return sample, s.err
}

// longestPause is more than one benchmark takes, and more than a copy of a folder does.
const longestPause = 6 * time.Hour

// withoutStale leaves out what an earlier run has left in new/, which Criterion never clears.
// In a copy all files are of one age, and then package compare can still know them by their figures.
func (r *reader) withoutStale(samples []criterionSample) []criterionSample {
	byAge := slices.Clone(samples)
	slices.SortStableFunc(byAge, func(a, b criterionSample) int { return b.written.Compare(a.written) })
	for i := 1; i < len(byAge); i++ {
		began, before := byAge[i-1].written, byAge[i].written
		if began.Sub(before) <= longestPause {
			continue
		}
		r.notes.Addf(report.LeftOut, "%s: %d of its benchmarks, such as %q, were last run %.0f hours or more "+
			"before the others, and were left out: Criterion keeps the results of what was removed, renamed "+
			"or not run, or has panicked", byAge[i].root, len(byAge)-i, byAge[i].Name, began.Sub(before).Hours())
		return slices.DeleteFunc(samples, func(s criterionSample) bool { return s.written.Before(began) })
	}
	return samples
}

// readJSON reads and cites a file that is one JSON value.
func (r *reader) readJSON(s *resultSet, path string) (v jsontree.Value, err error) {
	f, err := os.Open(path)
	if err != nil {
		return v, ioFault(path, err)
	}
	defer func() { _ = f.Close() }()
	s.path = path
	digest, err := s.withText(f, func(in *textin.Scanner) {
		var err error
		if v, err = jsontree.NewParser(in, r.tally).Value(); err != nil {
			s.fail(report.ErrSyntax, in.Line(), "%w", err)
		}
		for len(in.Peek(1)) > 0 {
			in.Skip(len(in.Peek(1)))
		}
	})
	r.inputs = append(r.inputs, report.Input{Path: path, Format: s.format, SHA256: digest})
	return v, err
}
