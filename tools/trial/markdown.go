package main

import (
	"fmt"
	"slices"
	"strings"
)

// none fills a cell that has no value.
const none = "–"

// A table is a heading and rows.
type table struct {
	heading []string
	rows    [][]string
}

func newTable(heading ...string) table { return table{heading: heading} }

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

// markdown is empty for a table without rows.
func (t table) markdown() string {
	if len(t.rows) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("\n")
	rule := slices.Repeat([]string{"---"}, len(t.heading))
	for _, cells := range append([][]string{t.heading, rule}, t.rows...) {
		for _, cell := range cells {
			fmt.Fprintf(&out, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
		}
		out.WriteString("|\n")
	}
	return out.String()
}

func seconds(s float64) string { return fmt.Sprintf("%.0f s", s) }

func percent(change *float64) string {
	if change == nil {
		return none
	}
	return fmt.Sprintf("%+.1f%%", 100**change)
}

func fraction(hits, all int) string {
	if all == 0 {
		return none
	}
	return fmt.Sprintf("%d/%d", hits, all)
}
