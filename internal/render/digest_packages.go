package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/compare"
)

// order is that in which verdicts are counted.
var order = []compare.Verdict{
	compare.Worse, compare.Failed, compare.Unmeasured, compare.Unsure, compare.Better,
	compare.Same, compare.Added, compare.Removed, compare.Skipped, compare.Unaffected,
}

// A tally counts cases by their verdict.
type tally map[compare.Verdict]int

func tallyOf(entries []entry) tally {
	t := tally{}
	for _, e := range entries {
		t[e.Verdict]++
	}
	return t
}

// String is as in "2 worse, 10 same".
func (t tally) String() string {
	var parts []string
	for _, verdict := range order {
		if t[verdict] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", t[verdict], verdict))
		}
	}
	return strings.Join(parts, ", ")
}

// A packageCount is the tally of one package, or of those that did not get a line of their own.
type packageCount struct {
	name prose
	tally
}

// packages counts the verdicts by package, the most urgent first, in at most so many lines.
// It returns nil for a single package, whose counts the conclusion has.
func (d *digest) packages(lines int) []packageCount {
	var counts []packageCount
	places := map[string]int{}
	// affected is the number of packages that have any case which is not unaffected. Those come first.
	affected := 0
	for _, e := range d.entries {
		if _, seen := places[e.Group]; !seen {
			places[e.Group] = len(counts)
			counts = append(counts, packageCount{prose(quoted(clipped(e.pkg, widest))), tally{}})
			if e.standing != unaffected {
				affected++
			}
		}
		counts[places[e.Group]].tally[e.Verdict]++
	}
	if len(counts) < 2 || lines < 2 {
		return nil
	}
	own := min(affected, lines-1)
	if len(counts) <= own+1 {
		return counts
	}
	others := packageCount{prosef("%d others", len(counts)-own), tally{}}
	for _, p := range counts[own:] {
		for verdict, n := range p.tally {
			others.tally[verdict] += n
		}
	}
	return append(counts[:own], others)
}

// packageGrid lays packages out, with a column for each verdict that occurs. write escapes a name.
func packageGrid(packages []packageCount, write func(prose) string) (headings []string, rows [][]string) {
	headings = []string{"package"}
	for _, p := range packages {
		rows = append(rows, []string{write(p.name)})
	}
	for _, verdict := range order {
		cells := make([]string, len(packages))
		for i, p := range packages {
			if p.tally[verdict] > 0 {
				cells[i] = strconv.Itoa(p.tally[verdict])
			}
		}
		if strings.Join(cells, "") == "" {
			continue
		}
		headings = append(headings, string(verdict))
		for i := range rows {
			rows[i] = append(rows[i], cells[i])
		}
	}
	return headings, rows
}
