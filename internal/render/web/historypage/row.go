package historypage

import (
	"math"
	"slices"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/report"
)

// A row is a benchmark in the table. Its figures are those of the series that needs attention most.
type row struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Note  string `json:"note,omitempty"`
	What  string `json:"what,omitempty"`
	State string `json:"state"`
	// Latest is the series' last value, and Standing what its steps and drifts come to.
	Latest   string `json:"latest"`
	Standing *event `json:"standing,omitempty"`
	// Loss is the size of the standing's change, and negative for a gain, whichever way is better.
	Loss *float64 `json:"loss,omitempty"`
	// Printed is the name as a harness prints it, for the search: what precedes Name, Name, and what follows.
	Printed [3]string `json:"printed"`
	Spark   string    `json:"spark"`
	// Steps has the commits at which any of the benchmark's series has one.
	Steps []int `json:"steps,omitempty"`
	Chunk int   `json:"chunk"`
	Slot  int   `json:"slot"`

	standing history.Standing
}

func (b *benchmark) row(commits int) row {
	lead := b.lead()
	r := row{
		ID: b.id, Name: b.name, Note: b.note, What: b.what(lead), Printed: printedName(lead.Benchmark, b.name),
		State: string(lead.found.Standing.State), Standing: lead.standing(), standing: lead.found.Standing,
		Latest: render.SeriesFigure(lead.Key, lead.Values[len(lead.Values)-1]), Spark: lead.spark(commits),
	}
	if size := min(r.standing.Net.Size(), math.MaxFloat64); r.standing.State.IsLoss() {
		r.Loss = &size
	} else if r.standing.State == history.Better {
		r.Loss = new(-size)
	}
	for _, t := range b.tracks {
		for _, e := range t.events {
			if !e.Drift {
				r.Steps = append(r.Steps, e.To)
			}
		}
	}
	slices.Sort(r.Steps)
	r.Steps = slices.Compact(r.Steps)
	return r
}

// printedName gives a Go benchmark back its package, its prefix and its number of CPUs.
func printedName(id report.Identity, name string) [3]string {
	cpus := id.Params["cpu"]
	if id.Params[report.HarnessParam] != "" {
		return [3]string{id.Group + " ", name, ""}
	}
	return [3]string{id.Group + ".Benchmark", name, when(cpus != "", "-"+cpus)}
}

const (
	sparkWidth = 40
	// A sparkline is at least this share of its level high, so that noise stays small.
	sparkSpan = 0.2
)

// spark has a letter from a to z for the median of each stretch of commits. A stretch
// without points has a space, and a bar stands before one where the pin moves.
func (t *track) spark(commits int) string {
	width := min(sparkWidth, commits)
	place := func(point int) int { return int(t.At[point]) * width / commits }
	medians := map[int]float64{}
	for start, end := 0, 0; start < len(t.At); start = end {
		for end < len(t.At) && place(end) == place(start) {
			end++
		}
		medians[place(start)] = stats.Median(t.Values[start:end])
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, m := range medians {
		low, high = min(low, m), max(high, m)
	}
	middle := low/2 + high/2
	half := max(high/2-low/2, sparkSpan/2*math.Abs(middle), math.SmallestNonzeroFloat64)
	moves := map[int]bool{}
	for _, at := range t.moves() {
		moves[at*width/commits] = true
	}
	var letters []byte
	for i := range width {
		if moves[i] {
			letters = append(letters, '|')
		}
		letter := byte(' ')
		if m, ok := medians[i]; ok {
			letter = 'a' + byte(min(25, max(0, math.Round(12.5+12.5*((m-middle)/half)))))
		}
		letters = append(letters, letter)
	}
	return string(letters)
}

// moves has the commits at which the pin moves.
func (t *track) moves() (commits []int) {
	for _, pin := range t.Pins {
		if pin.Index > 0 {
			commits = append(commits, int(t.At[pin.Index]))
		}
	}
	return commits
}
