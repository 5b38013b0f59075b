package planfile_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/coverage/planfile"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

func TestPastChangesUpToAVersion(t *testing.T) {
	c := &plan.Coverage{Benchmarks: []plan.Benchmark{{
		Identity: report.Identity{Group: "a.B.C", Name: "run"}, Subs: []plan.Sub{{Name: "run", Params: map[string]string{"n": "1", "s": "x,y"}}},
	}}}
	read := func(until string, versions ...string) (map[string]float64, error) {
		text := "id;name;function_params;perf_params;v1;v2;min;max;type\n"
		for i, size := range []string{"10", "20", "60"} {
			text += "x;a.B$C.run;;s=x,y,n=1;0;" + versions[i] + ";" + size + ";99;r\n"
		}
		path := filepath.Join(t.TempDir(), "changes.csv")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		changes, _, err := planfile.PastChanges(path, until, c)
		return changes, err
	}
	for _, test := range []struct {
		until, versions string
		want            float64
	}{
		{"", "1.10 1.2 1.9", 30}, {"1.9.0", "1.10 1.2 1.9", 40}, {"v1.5", "1.10 1.2 1.9", 20}, {"0b1", "fe3 0b1 77a", 15},
	} {
		if got, err := read(test.until, strings.Fields(test.versions)...); err != nil || !maps.Equal(got, map[string]float64{"a.B.C run n=1 s=x,y": test.want}) {
			t.Errorf("%v: %v, %v", test, got, err)
		}
	}
	if _, err := read("abc", "1", "2", "3"); err == nil || !strings.Contains(err.Error(), `no row has "abc"`) {
		t.Error(err)
	}
}
