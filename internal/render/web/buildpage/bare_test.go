package buildpage

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/tare-bench/tare/builds"
	"github.com/tare-bench/tare/internal/testutil/browsertest"
)

// without saves a document as a producer would that knows none of these keys, and reads it back.
func without[D any](t *testing.T, document D, read func(string) (D, error), keys ...string) D {
	t.Helper()
	text, err := json.Marshal(document)
	check(t, err)
	var fields map[string]any
	check(t, json.Unmarshal(text, &fields))
	tables, _ := fields["comparisons"].(map[string]any)
	for _, key := range keys {
		delete(fields, key)
		delete(tables, key)
	}
	path := filepath.Join(t.TempDir(), "artifact.json")
	save(t, path, fields)
	bare, err := read(path)
	check(t, err)
	return bare
}

func TestComparisonWithoutAddedArrays(t *testing.T) {
	c := without(t, samplePair(t), builds.ReadComparison,
		"facts", "skip_change", "assert_fail_change", "fail_kind_change", "vector_drift", "unit_mismatch")
	tab := browsertest.Open(t, pageOf(t, Comparison, c))
	tab.Want(".bad h1", "3 new failures: 1 still failing, 1 fixed, 2 added, 3 removed, 5 passing.")
	tab.Want(".tabs a", "tests 15", "metrics 5", "attempts 2")
	tab.Load("#view=metrics&open=m/codec+negative")
	tab.Want(".detail p", "The artifact holds no attempts or messages of this test. The cubes do.")
	tab.Want(".detail dd", "-10 → -5, +50.0%")
}

func TestIndexWithoutAddedArrays(t *testing.T) {
	x := without(t, indexOf(t, cubesOf(sampleHistories), chain(5)...), builds.ReadIndex, "build_order", "test_stability")
	tab := browsertest.Open(t, pageOf(t, Index, x))
	tab.Want(".wary h1", "5 builds: the index holds no history of tests.")
	tab.Want(".tabs a", "compare", "lineage", "builds 5", "relations 4", "pairs 4")
	tab.Want("code", "compare-b4+b5.json")
	tab.Want(".listing")
	tab.Click(".case a")
	tab.Want(".lineage li", "b3 · changes", "b5 · changes")
	tab.Want(".listing")

	t.Log("an unknown count of failures is not shown as 0")
	tab.Load("#view=builds")
	tab.Want(".row:first-child td", "b1", "branch=main · os=linux")
}
