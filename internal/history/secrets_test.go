package history

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/internal/history/store"
	"github.com/tare-bench/tare/report"
)

func TestASeriesGoesOnAcrossItsBlanking(t *testing.T) {
	dir := t.TempDir()
	place := filepath.Join(dir, "store") + "/"
	s, err := store.Open(place)
	if err != nil {
		t.Fatal(err)
	}
	var c store.Contents
	// The first is as an older release stored it.
	for i, name := range []string{"DB/pg://me:Hush@h", "DB/pg://me:…@h"} {
		benchmark := &store.Benchmark{
			Identity: report.Identity{Name: name}, Metrics: []store.Metric{{Name: "time", Unit: "ns/op", Direction: report.Lower}},
		}
		one := []float64{1}
		c.Runs = append(c.Runs, &store.Run{
			Head:       store.Head{Commit: strings.Repeat("c", i+1), Time: time.Unix(int64(i+1), 0).UTC()},
			Benchmarks: []*store.Benchmark{benchmark}, Columns: store.Columns{Values: one, Low: one, High: one, Seconds: one},
		})
	}
	if _, err := s.Add(t.Context(), c); err != nil {
		t.Fatal(err)
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	h, err := Load(t.Context(), LoadOptions{Dir: dir, Store: place})
	if err != nil {
		t.Fatal(err)
	}
	if len(h.Series) != 1 || len(h.Series[0].Values) != 2 || strings.Contains(h.Series[0].Name, "Hush") {
		t.Errorf("the series are %+v", h.Series)
	}
}
