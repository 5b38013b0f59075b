package table

import (
	"math"

	"github.com/tare-bench/tare/internal/history/steps"
	"github.com/tare-bench/tare/internal/input/columns"
	"github.com/tare-bench/tare/internal/stats"
)

// setsLevel reports a column that changes back and forth, and with which the value jumps. Where each row
// has a time of its own and the rows come in no fixed order, nothing else shows that it names the benchmarks.
func (r *reader) setsLevel(c *columns.Column, known []*columns.Column) bool {
	// A jump is so many times the usual difference between two rows that agree in the column.
	const jump = 5
	type reading struct {
		cell  string
		value float64
	}
	latest := map[string]reading{}
	latestAlike := map[[2]string]float64{}
	var across, within []float64
	for _, row := range r.rowsByDate() {
		figure, ok := r.figure(r.layout.Primary(), row)
		if !ok {
			continue
		}
		benchmark := columns.Key(known, row.cells)
		now := reading{c.Cell(row.cells), figure.Value}
		if before, ok := latest[benchmark]; ok && before.cell != now.cell {
			across = append(across, math.Abs(now.value-before.value))
		}
		alike := [2]string{benchmark, now.cell}
		if before, ok := latestAlike[alike]; ok {
			within = append(within, math.Abs(now.value-before))
		}
		latest[benchmark] = now
		latestAlike[alike] = now.value
	}
	// A compiler or a machine that is replaced now and then never comes back, and its steps are to be found.
	returns := len(across) - (len(latestAlike) - len(latest))
	return returns >= steps.Fewest && len(within) > 0 && stats.Median(across) > jump*stats.Median(within)
}
