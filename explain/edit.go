package explain

// An Edit is a run of changed lines in a function.
type Edit struct {
	Function string `json:"function"`
	// File is relative to the repository's root.
	File string `json:"file"`
	// Cost is that of base's lines and of head's, with all that they call.
	Cost Change `json:"cost"`
	// Rest is that of the function's unchanged lines. If it went the other way, time has moved between lines.
	Rest Change `json:"rest"`
	// Lines has base's and then head's, without those that hold no code.
	Lines []Line `json:"lines"`
}

// A Line is a line of one side's source.
type Line struct {
	// Side is "base" or "head".
	Side   string `json:"side"`
	Number int    `json:"line"`
	Source string `json:"source"`
	// Cost includes what the line calls. It is 0 if the line has too few samples for a figure.
	Cost float64 `json:"cost,omitempty"`
	// Margin is half the width of Cost's 95% interval.
	Margin float64 `json:"margin,omitempty"`
}
