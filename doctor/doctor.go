// Package doctor has the result of tare.Doctor, which measures the working tree against itself.
// Changes are fractions, so 0.02 is 2%.
package doctor

import (
	"strings"

	"github.com/tare-bench/tare/report"
)

// The kind and the schema version of a Result's JSON document.
const (
	Kind          = "tare.doctor"
	SchemaVersion = 1
)

// A Result says what a machine can tell of a project's benchmarks.
type Result struct {
	Kind          string `json:"kind"`
	SchemaVersion int    `json:"schema_version"`

	Machine Machine  `json:"machine"`
	Methods []Method `json:"methods"`
	// Resolution is nil if no case had enough rounds, and Forecast if nothing is known of any cost.
	Resolution *Resolution `json:"resolution"`
	Forecast   *Forecast   `json:"forecast"`
	Problems   []Problem   `json:"problems"`

	// Benchmarks counts the top-level ones. Unseen has those of them of which nothing can be said.
	Benchmarks int      `json:"benchmarks"`
	Unseen     []Unseen `json:"unseen"`
	// Cases has those of all other benchmarks.
	Cases []Case       `json:"cases"`
	Notes report.Notes `json:"notes,omitempty"`

	// BuildSeconds went into copying, preparing and compiling, for which the budget does not pay.
	BuildSeconds   float64 `json:"build_seconds"`
	MeasureSeconds float64 `json:"measure_seconds"`
	BudgetSeconds  float64 `json:"budget_seconds"`
	// WholeBudgetSeconds would probably give every case its rounds. It is 0 if they all have had them.
	WholeBudgetSeconds float64 `json:"whole_budget_seconds"`
	Seed               uint64  `json:"seed"`
	Interrupted        bool    `json:"interrupted,omitempty"`
}

// Settings returns the lines for the end of tare.toml that mend all problems.
func (r *Result) Settings() string {
	var sections []string
	for _, p := range r.Problems {
		sections = append(sections, p.Settings)
	}
	return strings.Join(sections, "\n")
}

// A Machine is the one that the result holds for.
type Machine struct {
	CPU string `json:"cpu"`
	// Lanes is the number of pairs that run at once.
	Lanes int `json:"lanes"`
	// Noise is the SD by which two wall-clock times of the same fixed work differ. It is nil after too few readings.
	Noise *float64 `json:"noise"`
}

// A MethodName is a way to pair the sides, as in report.MethodName, or one of the constants.
type MethodName string

// The methods beside the ways to pair.
const (
	// Layouts moves the code in every round, so that its luck averages out.
	Layouts MethodName = "layouts"
	// Watching sees which files a benchmark opens, for selecting benchmarks and for keeping the sides apart.
	Watching MethodName = "watching"
	// Counters are the CPU's event counts.
	Counters MethodName = "counters"
)

// A Method is something that tare has tried here.
type Method struct {
	Name      MethodName `json:"name"`
	Available bool       `json:"available"`
	// Reason says why it is not.
	Reason string `json:"reason,omitempty"`
	// Cases counts those that are paired in this way.
	Cases int `json:"cases,omitempty"`
}

// A Resolution sums up that of the cases which have one.
type Resolution struct {
	Cases int `json:"cases"`
	// Typical is the median.
	Typical   float64 `json:"typical"`
	Worst     float64 `json:"worst"`
	WorstCase string  `json:"worst_case"`
	// Threshold is the policy's. A smaller change is not reported, even where it could be proved.
	Threshold float64 `json:"threshold"`
}

// A Forecast is how long tare ab would measure, without compiling, once the problems are mended.
type Forecast struct {
	// EverythingSeconds is for a change that reaches every benchmark. Shards is how many machines that needs.
	EverythingSeconds float64 `json:"everything_seconds"`
	Shards            int     `json:"shards"`
	// TypicalSeconds is the median over the changes that Basis names, of which there are Changes.
	TypicalSeconds float64 `json:"typical_seconds"`
	Basis          Basis   `json:"basis"`
	Changes        int     `json:"changes"`
	// Guessed counts the benchmarks whose cost is not known, and is taken to be like the others'.
	Guessed int `json:"guessed"`
}

// A Basis says which changes are taken to be typical. A change to a Go package is taken to reach all benchmarks
// of the packages that import it, though tare ab leaves out those that run none of the changed functions.
type Basis string

// The bases.
const (
	// RecentCommits are those of the latest commits that reach any benchmark.
	RecentCommits Basis = "recent_commits"
	// OnePackage is a change to each Go package in turn, where there are too few such commits.
	OnePackage Basis = "one_package"
	// Everything is for projects without Go benchmarks, where any change is taken to reach them all.
	Everything Basis = "everything"
)

// A ProblemKind says what keeps a benchmark from gating well.
type ProblemKind string

// The kinds of problem.
const (
	// Broken fails, or does not build.
	Broken ProblemKind = "broken"
	// Slow hangs, or would take too long for a verdict.
	Slow ProblemKind = "slow"
	// Noisy cannot be held to the tolerance, and the machine is not to blame.
	Noisy ProblemKind = "noisy"
	// Growing takes longer for each operation, the more of them it does.
	Growing ProblemKind = "growing"
	// Crowded fails beside a second copy of itself.
	Crowded ProblemKind = "crowded"
)

// A Problem is that of a case, or of a whole family or package of them.
type Problem struct {
	Kind ProblemKind `json:"kind"`
	// Cases has their IDs. Detail is the evidence for the first.
	Cases  []string `json:"cases"`
	Detail string   `json:"detail"`
	// Settings is the section of tare.toml that mends it, with a comment.
	Settings string `json:"settings"`
	// AlsoMatches has the IDs of other cases that no section can tell from these.
	// If there are any, the section is commented out.
	AlsoMatches []string `json:"also_matches,omitempty"`
}

// An Unseen is a top-level benchmark whose first calls were not begun, or did not end.
type Unseen struct {
	Group string `json:"group"`
	Name  string `json:"name"`
	// Begun says that it was given up for taking long.
	Begun bool `json:"begun"`
}

// A Case is a benchmark with one set of parameters.
type Case struct {
	ID     string            `json:"id"`
	Group  string            `json:"group"`
	Name   string            `json:"name"`
	Status report.Status     `json:"status"`
	Method report.MethodName `json:"method,omitempty"`
	// MethodReason says why it is paired in that way.
	MethodReason string `json:"method_reason,omitempty"`
	Rounds       int    `json:"rounds"`
	// Spread is the SD of a round's log ratio. Resolution is the least slowdown that a default run of all
	// benchmarks would prove four times in five. Both are nil after too few rounds.
	Spread     *float64 `json:"spread"`
	Resolution *float64 `json:"resolution"`
	// Noise is set if the resolution looks worse than the tolerance.
	Noise Noise `json:"noise,omitempty"`
	// Seconds is what its verdict would take on one lane, without links.
	Seconds float64 `json:"seconds"`
}

// Noise says where a case's noise comes from.
type Noise string

// The sources of noise. Only OwnNoise is a Problem.
const (
	OwnNoise     Noise = "benchmark"
	MachineNoise Noise = "machine"
	// UnprovedNoise may be the chance of a few rounds.
	UnprovedNoise Noise = "unproved"
)
