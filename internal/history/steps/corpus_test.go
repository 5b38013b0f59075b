package steps

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/tare-bench/tare/internal/testutil"
)

var usual = Limits{Threshold: 0.02, Minor: true}

func openCorpus(t testing.TB, name string) *os.File {
	f, err := os.Open(testutil.Corpus(t, name))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = f.Close() })
	return f
}

func readRows(t testing.TB, name string) [][]string {
	rows, err := csv.NewReader(openCorpus(t, name)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

func number(t testing.TB, text string) float64 {
	v, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

type labelled struct {
	Set    string
	Labels map[string][]int
	name   string
	values []float64
}

// corpus has the series of each set, by name.
type corpus map[string][]labelled

func readCorpus(t testing.TB) corpus {
	var all map[string]labelled
	if err := json.NewDecoder(openCorpus(t, "history/labels.json")).Decode(&all); err != nil {
		t.Fatal(err)
	}
	sets := corpus{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		s := all[name]
		for _, row := range readRows(t, "history/"+name) {
			s.values = append(s.values, number(t, row[1]))
		}
		s.name = name
		sets[s.Set] = append(sets[s.Set], s)
	}
	return sets
}

// half takes every other series, from the first or the second on.
func (c corpus) half(first int) corpus {
	half := corpus{}
	for set, series := range c {
		for i := first; i < len(series); i += 2 {
			half[set] = append(half[set], series[i])
		}
	}
	return half
}

func (t tuning) reports(values []float64) (indexes []int) {
	steps, _ := t.find(values, usual)
	for _, s := range steps {
		indexes = append(indexes, s.Index)
	}
	return indexes
}

func plant(values []float64, at int, factor float64) []float64 {
	values = slices.Clone(values)
	for i := at; i < len(values); i++ {
		values[i] *= factor
	}
	return values
}

type score struct {
	tcpd                              float64
	rttHits, rttReports, rttLabels    int
	perfHits, perfReports, perfLabels int
	alarms, planted, quiet            int
}

func (s score) rtt() float64 { return 2 * float64(s.rttHits) / float64(s.rttReports+s.rttLabels) }

func (s score) String() string {
	return fmt.Sprintf("rtt F1 %.3f (P %.2f, R %.2f), tcpd F1 %.3f, perf %d of %d (%d reports), false alarms %d and planted %d of %d",
		s.rtt(), float64(s.rttHits)/float64(s.rttReports), float64(s.rttHits)/float64(s.rttLabels), s.tcpd, s.perfHits, s.perfLabels, s.perfReports, s.alarms, s.planted, s.quiet)
}

func (t tuning) score(c corpus) (s score) {
	for _, series := range c["tcpd"] {
		s.tcpd += turingF1(slices.Collect(maps.Values(series.Labels)), t.reports(series.values)) / float64(len(c["tcpd"]))
	}
	total := func(set string) (found, reports, labels int) {
		for _, series := range c[set] {
			want, got := slices.Concat(slices.Collect(maps.Values(series.Labels))...), t.reports(series.values)
			found, reports, labels = found+hits(want, got), reports+len(got), labels+len(want)
		}
		return found, reports, labels
	}
	s.rttHits, s.rttReports, s.rttLabels = total("rtt")
	s.perfHits, s.perfReports, s.perfLabels = total("perf")
	for _, series := range c["quiet"] {
		s.quiet++
		s.alarms += min(1, len(t.reports(series.values)))
		s.planted += hits([]int{50}, t.reports(plant(series.values, 50, 1.05)))
	}
	return s
}

func BenchmarkCorpus(b *testing.B) {
	all := slices.Concat(slices.Collect(maps.Values(readCorpus(b)))...)
	for b.Loop() {
		for _, s := range all {
			Find(s.values, usual)
		}
	}
}
