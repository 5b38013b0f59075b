package report

import "slices"

// Direction says which way a metric is better.
type Direction string

// The directions. A metric with None is shown but has no verdict.
const (
	Lower  Direction = "lower"
	Higher Direction = "higher"
	None   Direction = "none"
)

// A Guess says how far a direction is to be trusted. It is empty if the harness, the unit or a setting gives it.
type Guess string

// The guesses.
const (
	// Likely is a direction that was assumed from a name. The metric is judged by it, with a note.
	Likely Guess = "likely"
	// Doubtful goes with None, where a name such as "score" could mean either way.
	// A primary metric that moved then leaves the result inconclusive.
	Doubtful Guess = "doubtful"
)

// A Role marks a further metric that someone asked for, and that is shown even if it did not change.
type Role string

// The roles. A Diagnostic has no direction, unless a policy gives it one.
const (
	Secondary  Role = "secondary"
	Diagnostic Role = "diagnostic"
)

// A Metric is one measured quantity of a case.
type Metric struct {
	Name      string    `json:"name"`
	Unit      string    `json:"unit"`
	Direction Direction `json:"direction"`
	Guess     Guess     `json:"direction_guess,omitempty"`
	Role      Role      `json:"role,omitempty"`
	// ViewOf names the metric that this one is computed from, as MB/s is from
	// time. The two are one test.
	ViewOf string `json:"view_of,omitempty"`
	// Exact says that the harness counts it without noise.
	Exact bool `json:"exact,omitempty"`
	// Truncated says that the harness cut each value down to a whole number.
	Truncated bool `json:"truncated,omitempty"`
	// Stats is filled in when a report is written, for those who read the file.
	Stats *Stats `json:"stats,omitempty"`
	// Summary stands in for samples that the harness did not keep.
	Summary *Summary `json:"summary,omitempty"`
	Samples Samples  `json:"samples,omitzero"`
	// Pace is how long a fixed piece of work took, in ns, on the machine as it
	// was during the run. It is 0 unless the metric is a time that depends on it.
	Pace float64 `json:"pace,omitempty"`
	// Scale is the factor by which pinned samples were brought to the level of
	// a plain run. Both sides have the same one. It is 0 if none was applied.
	Scale float64 `json:"scale,omitempty"`
	// Plain holds the values of the plain runs behind Scale.
	Plain []float64 `json:"plain,omitempty"`
}

// A Summary is a harness's own account of its samples. A nil number is unknown.
type Summary struct {
	Median *float64 `json:"median,omitempty"`
	// Mean also holds a lone value of which nothing more is known.
	Mean *float64 `json:"mean,omitempty"`
	SD   *float64 `json:"sd,omitempty"`
	// Error is the standard error of Mean, or of Median if there is no Mean.
	Error *float64 `json:"error,omitempty"`
	// Count is the number of samples, or 0.
	Count int `json:"count,omitempty"`
}

// Samples are a metric's values in run order. They are held in columns, since
// there can be millions. Each other column is empty or as long as Value.
type Samples struct {
	Value []float64 `json:"value,omitempty"`
	// Weight is how often the value occurred, as in a histogram. It defaults to 1.
	Weight []uint32 `json:"weight,omitempty"`
	// Iterations is the number of operations that the value is the mean of, or 0 if that is unknown or does not fit.
	Iterations []uint32 `json:"iterations,omitempty"`

	// Instance, Trial, Process and Batch say where a value came from, from the
	// outside in: the machine, the run of the harness, its process or fork, and
	// the stretch of time that a histogram covers. Values that share one are not
	// independent of each other.
	Instance []uint32 `json:"instance,omitempty"`
	Trial    []uint32 `json:"trial,omitempty"`
	Process  []uint32 `json:"process,omitempty"`
	Batch    []uint32 `json:"batch,omitempty"`

	// Round counts from 1, and is 0 for a sample that has no partner. The nth
	// sample of a round is paired with the other side's nth of that round.
	Round []uint32 `json:"round,omitempty"`
	// Layout is the seed of the code layout, and 0 for the linker's own.
	Layout []uint32 `json:"layout,omitempty"`
}

// A Sample is one row of Samples. A Weight of 0 is taken as 1.
type Sample struct {
	Value                           float64
	Weight                          uint32
	Iterations                      uint32
	Instance, Trial, Process, Batch uint32
	Round, Layout                   uint32
}

// Len is the number of rows.
func (s *Samples) Len() int { return len(s.Value) }

// IsZero lets JSON leave out samples that have no rows.
func (s *Samples) IsZero() bool { return s == nil || len(s.Value) == 0 }

// At returns a row.
func (s *Samples) At(i int) Sample {
	return Sample{
		Value: s.Value[i], Weight: max(1, cell(s.Weight, i)), Iterations: cell(s.Iterations, i),
		Instance: cell(s.Instance, i), Trial: cell(s.Trial, i), Process: cell(s.Process, i), Batch: cell(s.Batch, i),
		Round: cell(s.Round, i), Layout: cell(s.Layout, i),
	}
}

func cell[T any](column []T, i int) (value T) {
	if len(column) > 0 {
		value = column[i]
	}
	return value
}

// Add appends a row. A column stays empty for as long as it has only its default.
func (s *Samples) Add(x Sample) {
	n := len(s.Value)
	s.Value = append(s.Value, x.Value)
	extend(&s.Weight, n, max(1, x.Weight), 1)
	extend(&s.Iterations, n, x.Iterations, 0)
	extend(&s.Instance, n, x.Instance, 0)
	extend(&s.Trial, n, x.Trial, 0)
	extend(&s.Process, n, x.Process, 0)
	extend(&s.Batch, n, x.Batch, 0)
	extend(&s.Round, n, x.Round, 0)
	extend(&s.Layout, n, x.Layout, 0)
}

func extend[T comparable](column *[]T, rows int, value, usual T) {
	if len(*column) > 0 {
		*column = append(*column, value)
	} else if value != usual {
		*column = append(slices.Repeat([]T{usual}, rows), value)
	}
}
