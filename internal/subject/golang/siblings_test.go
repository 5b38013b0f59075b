package golang

import (
	"testing"

	"github.com/tare-bench/tare/internal/engine"
)

func TestSiblingNames(t *testing.T) {
	for _, c := range [][4]string{
		{"old", "new", "Parse/old", "Parse/{old,new}"},
		{"old", "new", "Parse/impl=old/big", "Parse/impl={old,new}/big"},
		{"old", "new", "ParseOld/big", "Parse{old,new}/big"},
		{"old", "new", "Parse_old", "Parse_{old,new}"},
		{"old", "new", "Parse/new", "excluded"},
		{"old", "new", "Threshold", "parent"},
		{"BenchmarkSort", "BenchmarkFastSort", "Sort", "{BenchmarkSort,BenchmarkFastSort}"},
		{"Sort", "FastSort", "FastSort", "excluded"},
	} {
		d := (&Subject{Options: Options{Versus: c[:2]}}).sibling(engine.Base, c[2])
		if d.Exclude {
			d.Name = "excluded"
		} else if d.ParentOnly {
			d.Name = "parent"
		}
		if d.Name != c[3] {
			t.Errorf("--vs %s,%s on %s: %s, want %s", c[0], c[1], c[2], d.Name, c[3])
		}
	}
}
