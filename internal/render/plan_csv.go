package render

import (
	"cmp"
	"encoding/csv"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/coverage/covtext"
	"github.com/tare-bench/tare/plan"
)

// PlanCSV writes bencher's table of ranks.
func PlanCSV(w io.Writer, p *plan.Plan) error {
	rows := [][]string{{"benchmark", "params", "perf_params", "rank", "total", "prio"}}
	total := strconv.Itoa(len(p.Benchmarks) + len(p.LeftOut))
	for _, e := range p.Benchmarks {
		rows = append(rows, append(entryCells(e), strconv.Itoa(e.Rank), total, covtext.Double(e.Priority)))
	}
	return writeTable(w, rows)
}

// FrontCSV writes bencher's table of a search: each order of the front in full.
func FrontCSV(w io.Writer, p *plan.Plan) error {
	cells := map[string][]string{}
	for _, e := range slices.Concat(p.Benchmarks, p.LeftOut) {
		cells[e.ID()] = entryCells(e)
	}
	rows := [][]string{{"benchmark", "params", "perf_params", "solution", "rank", "total", "prio"}}
	for k, s := range p.Front {
		scores := covtext.Double(s.Coverage) + "," + covtext.Double(s.Overlap) + "," + covtext.Double(s.History)
		for place, id := range s.Order {
			if _, out := slices.BinarySearch(s.LeftOut, place); !out {
				rows = append(rows, slices.Concat(cells[id.ID()], []string{strconv.Itoa(k + 1), strconv.Itoa(place + 1), strconv.Itoa(len(s.Order)), scores}))
			}
		}
	}
	return writeTable(w, rows)
}

func entryCells(e plan.Entry) []string {
	d := cmp.Or(e.Declaration, &plan.Declaration{Class: e.Group})
	var values []string
	for _, name := range slices.Sorted(maps.Keys(e.Values)) {
		for _, value := range e.Values[name] {
			values = append(values, name+"="+value)
		}
	}
	cells := []string{d.Class + "." + e.Name, d.Signature, cmp.Or(pairs(e.Identity), strings.Join(values, ","))}
	for i, cell := range cells {
		// A spreadsheet would run a cell that begins like a formula.
		if strings.IndexAny(cell, "=+-@\t\r") == 0 {
			cells[i] = "'" + cell
		}
	}
	return cells
}

func writeTable(w io.Writer, rows [][]string) error {
	table := csv.NewWriter(w)
	table.Comma = ';'
	return table.WriteAll(rows)
}
