package render

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsonout"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// PlanJSON writes a plan as its schema has it.
func PlanJSON(w io.Writer, p *plan.Plan) error {
	head := *p
	head.Benchmarks = []plan.Entry{}
	return jsonout.Write(w, head, len(p.Benchmarks), func(i int) any { return &p.Benchmarks[i] })
}

// PlanText is a plan for a terminal.
func PlanText(p *plan.Plan) []byte {
	var out strings.Builder
	var total float64
	var running, affected int
	for _, e := range p.Benchmarks {
		if p.Runs(e) {
			total, running = total+e.Seconds, running+1
		}
		if e.Affected {
			affected++
		}
	}
	if running == 0 {
		out.WriteString("Nothing to run.")
	} else {
		fmt.Fprintf(&out, "%s to run by the strategy %s, in about %s.", count(running, "benchmark"), p.Strategy, Duration(seconds(total)))
	}
	if affected < len(p.Benchmarks) {
		fmt.Fprintf(&out, " The change cannot reach %s.", count(len(p.Benchmarks)-affected, "benchmark"))
	}
	out.WriteByte('\n')
	table := func(entries []plan.Entry) {
		grid := [][]string{{"rank", "priority", "time", "benchmark", "why"}}
		for _, e := range entries {
			took := map[bool]string{true: "~"}[e.Estimated] + Duration(seconds(e.Seconds))
			grid = append(grid, []string{strconv.Itoa(e.Rank), fmt.Sprintf("%.6g", e.Priority), took, oneLine(e.Group + "." + e.Name + " " + pairs(e.Identity)), oneLine(e.Reason)})
		}
		out.WriteByte('\n')
		writeGrid(&out, grid, 0, 1, 2)
	}
	if table(p.Benchmarks); len(p.LeftOut) > 0 {
		fmt.Fprintf(&out, "\nLeft out, for a budget of %s:\n", Duration(seconds(p.BudgetSeconds)))
		table(p.LeftOut)
	}
	if len(p.Front) > 0 {
		out.WriteString("\nThe front. The chosen order is the nearest to the best of each column:\n\n")
		grid := [][]string{{"solution", "coverage", "overlap", "history", ""}}
		for i, s := range p.Front {
			figures := strings.Fields(fmt.Sprintf("%d %.3f %.3f %.3f", i+1, s.Coverage, s.Overlap, s.History))
			grid = append(grid, append(figures, map[bool]string{true: "chosen"}[s.Chosen]))
		}
		writeGrid(&out, grid, 0, 1, 2, 3)
	}
	if commands := PlanCommands(p); len(commands) > 0 {
		fmt.Fprintf(&out, "\nTo run it:\n\n%s", commands)
	}
	return []byte(out.String())
}

func pairs(id report.Identity) string {
	var all []string
	for _, key := range slices.Sorted(maps.Keys(id.Params)) {
		all = append(all, key+"="+id.Params[key])
	}
	return strings.Join(all, ",")
}

// PlanCommands has a line of shell for each benchmark that is to run.
func PlanCommands(p *plan.Plan) (out []byte) {
	for _, e := range p.Benchmarks {
		if p.Runs(e) && len(e.Command) > 0 {
			out = append(append(out, cmdline.Line(e.Command...)...), '\n')
		}
	}
	return out
}
