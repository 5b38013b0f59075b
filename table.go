package tare

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/history/table"
)

// LoadTable reads a history from a CSV file, or from standard input for "-". It keeps the
// columns whose titles match the regular expression bench. The notes say what was passed over.
func LoadTable(path, bench string) (h *history.History, notes []string, err error) {
	names, err := regexp.Compile(bench)
	if err != nil {
		return nil, nil, fmt.Errorf("bench: %w", err)
	}
	if h, notes, err = table.Read(path); err != nil {
		return nil, nil, err
	}
	if h.Series = slices.DeleteFunc(h.Series, func(s history.Series) bool { return !names.MatchString(s.Name) && !names.MatchString(s.Benchmark.Name) }); len(h.Series) == 0 {
		return nil, notes, fmt.Errorf("%w: no column of %s matches %q", ErrNothingMeasured, path, bench)
	}
	return h, notes, nil
}
