package historypage

import (
	"cmp"
	"math"
	"slices"

	detector "github.com/tare-bench/tare/internal/history/steps"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/stats"
)

// A row is a benchmark in the table. Its figures are those of the series that needs attention most.
type row struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Note  string `json:"note,omitempty"`
	What  string `json:"what,omitempty"`
	State string `json:"state"`
	// Latest is the series' last value, and Event its last step or drift.
	Latest string `json:"latest"`
	Event  *event `json:"event,omitempty"`
	// Overall is what all its steps and drifts come to.
	Overall     string   `json:"overall,omitempty"`
	OverallSize *float64 `json:"overallSize,omitempty"`
	Spark       string   `json:"spark"`
	// Steps has the commits at which any of the benchmark's series has one.
	Steps []int `json:"steps,omitempty"`
	Chunk int   `json:"chunk"`
	Slot  int   `json:"slot"`
}

func (b *benchmark) row(commits int) (r row) {
	var lead *track
	var steps []int
	for _, t := range b.tracks {
		own := row{State: "steady"}
		if len(t.Values) < detector.Fewest {
			own.State = "short"
		}
		for _, e := range t.events {
			if own.Event == nil || e.supersedes(own.Event) {
				e.Bisect = ""
				own.State, own.Event = e.State, &e
			}
			if e.State != "drift" {
				steps = append(steps, e.To)
			}
		}
		if lead == nil || byUrgency(own, r) < 0 {
			lead, r = t, own
		}
	}
	slices.Sort(steps)
	r.ID, r.Name, r.Note, r.What, r.Steps = b.id, b.name, b.note, b.what(lead), slices.Compact(steps)
	r.Latest, r.Spark = lead.figure(lead.Values[len(lead.Values)-1]), lead.spark(commits)
	if size := lead.overall(); !math.IsNaN(size) && !math.IsInf(size, 0) {
		r.Overall, r.OverallSize = render.Change(size), &size
	}
	return r
}

// supersedes takes the later change, but one that does not matter never hides one that does.
func (e *event) supersedes(old *event) bool {
	if moved := e.Verdict == "moved"; moved != (old.Verdict == "moved") {
		return !moved
	}
	return e.To > old.To
}

// byUrgency puts the most recent first within a state.
func byUrgency(a, b row) int {
	if a.State != b.State || a.Event == nil {
		return cmp.Compare(slices.Index(states, a.State), slices.Index(states, b.State))
	}
	return cmp.Compare(b.Event.To, a.Event.To)
}

// overall is not finite if it is unknown.
func (t *track) overall() float64 {
	if len(t.events) == 0 {
		return math.NaN()
	}
	// The levels of two pins cannot be compared, but changes can be chained.
	if t.Ratio {
		product := 1.0
		for _, e := range t.events {
			product *= e.shift.After / e.shift.Before
		}
		return product - 1
	}
	first := slices.MinFunc(t.events, func(a, b event) int { return cmp.Compare(a.From, b.From) }).shift.Before
	last := slices.MaxFunc(t.events, func(a, b event) int { return cmp.Compare(a.To, b.To) }).shift.After
	return (last - first) / math.Abs(first)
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
