package format

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// asvKind matches the last part of a name, where asv finds a benchmark's kind.
var asvKind = regexp.MustCompile(`^(?:(time|timeraw|mem|peakmem|track)_|(Time|Timeraw|Mem|PeakMem|Track)[A-Z_])`)

func (s *resultSet) asvMetric(name string, b asvBenchmark, described func() map[string]string) report.Metric {
	function := name[strings.LastIndex(name, ".")+1:]
	var kind string
	if match := asvKind.FindStringSubmatch(function); match != nil {
		kind = strings.ToLower(match[1] + match[2])
	}
	// A benchmark can set its own name, and only times have statistics.
	if kind == "" && cmp.Or(b.column("stats_repeat"), b.column("stats")).Kind != jsontree.Null {
		kind = "time"
	}
	switch kind {
	case "time", "timeraw":
		return primary("s/op")
	case "mem":
		return report.Metric{Name: "memory", Unit: "B", Direction: report.Lower, Exact: true}
	case "peakmem":
		return report.Metric{Name: "peak memory", Unit: units.Peak, Direction: report.Lower}
	}
	title := strings.TrimPrefix(function, "track_")
	switch unit := described()[name]; unit {
	case "", "unit":
		// The latter is asv's default. What is counted could be a cost or a gain, so only the name can tell.
		m := s.guessTitled(title, "count")
		m.Name, m.Unit = function, ""
		return m
	case "seconds":
		return s.guessTitled(title, "s")
	default:
		return s.guessTitled(title, unit)
	}
}

// asvUnits reads each benchmark's unit from the benchmarks.json of the results folder, if that is there.
func (s *resultSet) asvUnits() map[string]string {
	found := map[string]string{}
	for _, folder := range []string{"..", "."} {
		list := s.aside()
		list.path = filepath.Join(filepath.Dir(s.path), folder, "benchmarks.json")
		if info, err := os.Lstat(list.path); err != nil || !info.Mode().IsRegular() || !s.isOnDisk() {
			continue
		}
		source, err := os.Open(list.path)
		if err != nil {
			continue
		}
		_, err = list.withText(source, func(in *textin.Scanner) {
			v, _ := jsontree.NewParser(in, s.options.tally).Value()
			for name, benchmark := range v.Members() {
				found[name] = benchmark.Get("unit").Text()
			}
		})
		_ = source.Close()
		if err == nil && len(found) > 0 {
			return found
		}
	}
	s.warn(report.Assumed, 0, "the units of asv's track_ benchmarks are unknown without the results' benchmarks.json")
	return nil
}

// isOnDisk is false for standard input, which has no neighbours.
func (f *file) isOnDisk() bool {
	info, err := os.Stat(f.path)
	return err == nil && info.Mode().IsRegular()
}
