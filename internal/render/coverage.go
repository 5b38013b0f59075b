package render

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/input/jsonout"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// CoverageJSON writes a coverage as its schema has it.
func CoverageJSON(w io.Writer, c *plan.Coverage) error {
	head := *c
	head.Benchmarks = []plan.Benchmark{}
	return jsonout.Write(w, head, len(c.Benchmarks), func(i int) any { return &c.Benchmarks[i] })
}

// CoverageText lists each benchmark's units, the nearest first. For a large JAR that is millions of
// lines, so each unit and each pair of figures is spelt only once.
func CoverageText(w io.Writer, c *plan.Coverage) error {
	out, labels := bufio.NewWriterSize(w, 1<<16), make([]string, len(c.Units))
	for i, u := range c.Units {
		labels[i] = unitLabel(u)
	}
	figures := map[[2]uint64]string{}
	_, _ = fmt.Fprintf(out, "The coverage of %s has %s of code (%s).\n", count(len(c.Benchmarks), "benchmark"), count(len(c.Units), "unit"), oneLine(string(c.Source)))
	list := func(group, name string, r *plan.Reach, problem string) {
		_, _ = fmt.Fprintf(out, "\n%s: %s\n", oneLine(group+"."+name), count(len(r.Units), "unit"))
		if problem != "" {
			_, _ = fmt.Fprintf(out, "  incomplete: %s\n", oneLine(problem))
		}
		// The depth goes above the place, since plain numbers sort several times faster.
		order, static := make([]int64, len(r.Units)), len(r.Depth) > 0 && len(r.Probability) > 0
		for i := range order {
			order[i] = int64(reach.At(r.Depth, i, 0))<<32 | int64(i)
		}
		if slices.Sort(order); static {
			_, _ = out.WriteString("  depth  probability  function\n")
		}
		for _, packed := range order {
			i := uint32(packed)
			if static {
				key := [2]uint64{uint64(r.Depth[i]), math.Float64bits(r.Probability[i])}
				text, known := figures[key]
				if !known {
					text = fmt.Sprintf("  %5d  %11.2g", r.Depth[i], r.Probability[i])
					figures[key] = text
				}
				_, _ = out.WriteString(text)
			}
			_, _ = out.WriteString(labels[r.Units[i]])
		}
	}
	for _, b := range c.Benchmarks {
		list(b.Group, b.Name, &b.Reach, b.Error)
		for _, s := range b.Subs {
			if s.Reach != nil {
				list(b.Group, strings.TrimSpace(s.Name+" "+pairs(report.Identity{Params: s.Params})), s.Reach, "")
			}
		}
	}
	return out.Flush()
}

func unitLabel(u plan.Unit) (label string) {
	if u.Name != "" {
		label = "  " + oneLine(u.Group+"."+u.Name)
	}
	if u.Signature != "" {
		label += "(" + oneLine(u.Signature) + ")"
	}
	if u.Line > 0 {
		label += fmt.Sprintf("  %s:%d", oneLine(u.File), u.Line)
	}
	return label + "\n"
}
