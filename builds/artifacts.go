package builds

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tare-bench/tare/internal/sys/secret"
)

// ReadComparison reads and checks a comparison. The arrays that tare adds to
// the format may be absent.
func ReadComparison(path string) (*Comparison, error) {
	c := &Comparison{}
	wrongType, err := decode(path, codeComparisonShape, c)
	if err := cmp.Or(err, checkKind(path, codeComparisonShape, c.K, c.V, ComparisonKind), wrongType); err != nil {
		return nil, err
	} else if err := c.check(); err != nil {
		return nil, refuse(codeComparisonShape, "%s: %v", path, err)
	}
	c.fill()
	c.blank(secret.Inherited())
	return c, nil
}

// ReadIndex reads and checks an index. The arrays that tare adds to the format may be absent.
func ReadIndex(path string) (*Index, error) {
	x := &Index{}
	wrongType, err := decode(path, codeIndexShape, x)
	if err := cmp.Or(err, checkKind(path, codeIndexShape, x.K, x.V, IndexKind), wrongType); err != nil {
		return nil, err
	} else if err := x.check(); err != nil {
		return nil, refuse(codeIndexShape, "%s: %v", path, err)
	}
	if x.Order == nil {
		x.Order = newLineage(x.Builds, x.Relations).ids()
	}
	fill(&x.Tests)
	fillMeta(x.Builds)
	x.blank(secret.Inherited())
	return x, nil
}

func checkBuilds(builds []Build, relations []Relation) error {
	places := placesOf(builds)
	if _, unnamed := places[""]; unnamed || len(places) != len(builds) || len(builds) == 0 {
		return errors.New("it needs builds, each with a build_id of its own")
	} else if relations == nil {
		return errors.New("it needs the array relations")
	}
	_, err := settleRelations(relations, builds)
	return err
}

// firstBad names the first row of a table that is not valid.
func firstBad[R any](table string, rows []R, valid func(R) bool) error {
	if i := slices.IndexFunc(rows, func(row R) bool { return !valid(row) }); i >= 0 {
		return fmt.Errorf("%s[%d] lacks a field, or has one that is unknown or does not agree with the others", table, i)
	}
	return nil
}

func (c *Comparison) check() error {
	t := &c.Tables
	if len(c.Builds) != 2 {
		return fmt.Errorf("it has %d builds, not 2", len(c.Builds))
	} else if t.Statuses == nil || t.Actions == nil || t.Metrics == nil || t.MissingOrAdded == nil {
		return errors.New("it needs comparisons with the arrays case_status_change, action_fail_change, metric_delta and missing_or_added_tests")
	}
	return cmp.Or(
		checkBuilds(c.Builds, c.Relations),
		firstBad("case_status_change", t.Statuses, func(r StatusChange) bool { return r.valid(Missing) }),
		firstBad("skip_change", t.Skips, func(r StatusChange) bool { return r.valid(Skip) }),
		firstBad("action_fail_change", t.Actions, func(r ActionChange) bool { return r.named() && r.valid() }),
		firstBad("assert_fail_change", t.Asserts, func(r AssertChange) bool { return r.named() && r.valid() }),
		firstBad("fail_kind_change", t.FailKinds, func(r FailKindChange) bool { return r.named() && r.valid() }),
		firstBad("metric_delta", t.Metrics, MetricDelta.valid),
		firstBad("vector_drift", t.Drifts, func(r Drift) bool {
			return r.valid() && slices.Contains([]string{"up", "down", "same", "unsure"}, r.Drift)
		}),
		firstBad("unit_mismatch", t.Units, func(r UnitMismatch) bool { return r.named() && len(r.Baseline) > 0 && len(r.Candidate) > 0 }),
		firstBad("missing_or_added_tests", t.MissingOrAdded, func(r Presence) bool { return r.named() && (r.Category == added || r.Category == removed) }),
		firstBad("facts", c.Facts, func(r TestFacts) bool { return r.named() && r.Baseline.valid() && r.Candidate.valid() }),
		checkMeasures(c.Measures == c.measures()),
	)
}

func checkMeasures(agree bool) error {
	if !agree {
		return errors.New("its measures are absent, or are not the counts of its rows")
	}
	return nil
}

// valid takes the status that the row's table has for a test that did not run.
func (r StatusChange) valid(notRun Status) bool {
	known := func(s Status) bool { return s.ran() || s == notRun }
	return r.named() && known(r.Baseline) && known(r.Candidate) && (r.Baseline.ran() || r.Candidate.ran()) && r.Category == category(r.Baseline, r.Candidate)
}

func (f Failures) valid() bool {
	return f.Baseline >= 0 && f.Candidate >= 0 && f.Delta == f.Candidate-f.Baseline
}

func (r MetricDelta) valid() bool { return r.named() && r.Name != "" }

func (f *CaseFacts) valid() bool {
	return f == nil || checkStatus(f.Status, Pass, Fail, Skip) == nil && allValid(f.Actions) && allValid(f.Asserts) && allValid(f.Telemetry)
}

func allValid[R child](rows []R) bool {
	return !slices.ContainsFunc(rows, func(row R) bool { return row.check() != nil })
}

var states = []string{"broken", "failing", "skipped", "removed", "fixed", "stable"}

func (x *Index) check() error {
	places := placesOf(x.Builds)
	known := func(id string) bool { _, ok := places[id]; return ok }
	if x.Pairs == nil {
		return errors.New("it needs the array pairs")
	} else if x.Order != nil && !slices.Equal(slices.Sorted(slices.Values(x.Order)), slices.Sorted(maps.Keys(places))) {
		return errors.New("build_order does not hold each build once")
	}
	return cmp.Or(
		checkBuilds(x.Builds, x.Relations),
		firstBad("pairs", x.Pairs, func(p Pair) bool {
			return known(p.Baseline) && known(p.Candidate) && p.Baseline != p.Candidate && p.Artifact != ""
		}),
		firstBad("test_stability", x.Tests, func(s Stability) bool {
			_, whole := unpack(s.History, len(x.Builds))
			return s.named() && whole && slices.Contains(states, s.State) && (s.Since == "" || known(s.Since)) && (s.FirstFailing == "" || known(s.FirstFailing))
		}),
		checkMeasures(x.Measures == IndexMeasures{len(x.Builds), len(x.Pairs), len(x.Relations)}),
	)
}
