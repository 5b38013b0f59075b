package testrun

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// goBenchmarks has the benchmarks of go test -json. Package format reads their
// result lines, and the events add the true names, the failures and the output.
type goBenchmarks struct {
	found  bool
	byName map[[2]string]*goTest
	order  [][2]string
	// events has those that may hold results, each on the line where the file has it.
	events []byte
	lines  int
}

func isBenchmark(name string) bool { return strings.HasPrefix(name, "Benchmark") }

func (b *goBenchmarks) named(pkg, name string) *goTest {
	key := [2]string{pkg, name}
	if b.byName == nil {
		b.byName = map[[2]string]*goTest{}
	}
	if b.byName[key] == nil {
		b.found, b.byName[key], b.order = true, &goTest{name: name, attempt: &Attempt{}}, append(b.order, key)
	}
	return b.byName[key]
}

func (b *goBenchmarks) keep(event jsontree.Value) {
	for ; b.lines < event.Line()-1; b.lines++ {
		b.events = append(b.events, '\n')
	}
	b.events = event.AppendJSON(b.events)
}

// check refuses what is kept for the end of the file, if it is too much.
func (b *goBenchmarks) check(tally *limit.Tally) error {
	// The events are copied as they grow.
	return cmp.Or(tally.Check(limit.Cases, len(b.order)), tally.Check(limit.Memory, 2*len(b.events)))
}

func (b *goBenchmarks) finish(m *meter, path string) error {
	r := m.run
	if !b.found {
		return nil
	}
	results, err := r.readBenchmarks(path, bytes.NewReader(b.events))
	if errors.Is(err, format.ErrUnknown) {
		results = &report.Report{}
	} else if err != nil {
		return err
	}
	if err := m.tally.Check(limit.Facts, countSamples(results)); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	shown := map[*goTest]bool{}
	for _, c := range results.Cases {
		if c.Name == packageCase {
			continue
		}
		name, a := r.benchmark(c, eachValue)
		// A failure after the first call is reported under the name with its suffix.
		stem, whole := b.byName[[2]string{c.Group, name}], b.byName[[2]string{c.Group, c.Source}]
		if stem == nil && whole != nil {
			name, a.cpu = c.Source, "1" // the end of "size-8" was no suffix
		}
		for _, t := range []*goTest{stem, whole} {
			if t != nil && t.attempt.Status != "" && (t.attempt.Status == a.Status || t.attempt.Status == fail) {
				shown[t] = true
				t.explain(r, a)
			}
		}
		if a.Message == "" && a.Status != pass && stem != nil {
			a.Message = r.message(stem.output.String())
		}
		r.add(c.Group, name, a)
	}
	for _, key := range b.order {
		if t := b.byName[key]; t.attempt.Status != "" && !shown[t] {
			t.explain(r, r.add(key[0], t.name, &Attempt{}))
		}
	}
	return nil
}

// countSamples counts the figures that eachValue makes of single values.
func countSamples(results *report.Report) (n int) {
	for _, c := range results.Cases {
		for i := range c.Metrics {
			n += c.Metrics[i].Samples.Len()
		}
	}
	return n
}

// explain gives an attempt what the events say of a benchmark that failed or was skipped.
func (t *goTest) explain(r *run, a *Attempt) {
	if a.Status = t.attempt.Status; a.Status == fail {
		a.Kind = cmp.Or(t.attempt.Kind, kindFailure)
	}
	a.Message = cmp.Or(t.attempt.Message, r.message(t.output.String()), a.Message)
}
