package history

import "github.com/tare-bench/tare/report"

// Changes is what Find finds.
type Changes struct {
	Kind          string `json:"kind"`
	SchemaVersion int    `json:"schema_version"`
	Gate          Gate   `json:"gate"`
	// Groups has the most recent first.
	Groups []Group `json:"groups"`
	// Series has an entry for each of the history's, in its order.
	Series []Findings `json:"series"`
	// Notes say which directions were assumed, and which are needed.
	Notes report.Notes `json:"notes,omitempty"`
}

// A Gate is the one answer that a CI check needs.
type Gate struct {
	Passed  bool     `json:"passed"`
	Reasons []string `json:"reasons"`
	// Inconclusive says that it did not pass only because of findings that are Undirected.
	Inconclusive bool `json:"inconclusive,omitempty"`
}

// Findings are those of one series, the oldest first.
type Findings struct {
	Name string `json:"name"`
	Key
	// Direction is the one by which the series was judged. Guess is empty unless it was assumed, or is in doubt.
	Direction report.Direction `json:"direction,omitempty"`
	Guess     report.Guess     `json:"direction_guess,omitempty"`
	Standing  Standing         `json:"standing,omitzero"`
	Changes   []Step           `json:"changes"`
	Drifts    []Drift          `json:"drifts,omitempty"`
	Pins      []Pin            `json:"pins,omitempty"`
}

// A Shift is a move from one level to another.
type Shift struct {
	// Change is (After − Before) / |Before|, and nil if Before is 0.
	Change *float64 `json:"change"`
	Before float64  `json:"before"`
	After  float64  `json:"after"`
	// Verdict is "worse", "better", or "moved" if the series has no direction, the shift is
	// below its threshold, or the paired ratios of the same runs do not show it.
	Verdict string `json:"verdict"`
	// Undirected marks a shift of a primary metric that is only "moved" because its direction is in doubt.
	Undirected bool `json:"undirected,omitempty"`
	// Machine marks a shift that is "moved" because the paired ratios of the same runs do not show it.
	Machine bool `json:"machine,omitempty"`
	// Mended marks a shift for the worse from which the series came back later.
	Mended bool `json:"mended,omitempty"`
	// From is the last commit measured at the old level, and To the first at the new.
	From string `json:"from"`
	To   string `json:"to"`
}

// A Step is a shift between two neighbouring points.
type Step struct {
	// Index is the first point of the new level, from 0. In a table it is the row, counting those where the series is blank.
	Index int `json:"index"`
	Shift
	// Provisional says that too few points have followed for it to be sure.
	Provisional bool `json:"provisional,omitempty"`
	// Acknowledged is the reason that was given.
	Acknowledged string `json:"acknowledged,omitempty"`
}

// A Drift is a slow shift from the point Start to the point End, which no one commit explains.
// Its After and Change leave out any steps between the two.
type Drift struct {
	Start int `json:"start"`
	End   int `json:"end"`
	Shift
	// Acknowledged is the reason that was given.
	Acknowledged string `json:"acknowledged,omitempty"`
}

// A Group holds the steps that one commit after From, up to To, could all explain.
type Group struct {
	From  Commit   `json:"from"`
	To    Commit   `json:"to"`
	Steps []Member `json:"steps"`
}

// A Member indexes Changes.Series, and that one's Changes.
type Member struct {
	Series int `json:"series"`
	Step   int `json:"step"`
}
