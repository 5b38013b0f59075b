package explain

// A Decision is something that the compiler does in one side and not in the other.
type Decision string

// The decisions, as head differs from base.
const (
	InliningLost       Decision = "inlining_lost"
	InliningGained     Decision = "inlining_gained"
	EscapeAdded        Decision = "escape_added"
	EscapeRemoved      Decision = "escape_removed"
	BoundsCheckAdded   Decision = "bounds_check_added"
	BoundsCheckRemoved Decision = "bounds_check_removed"
)

// Slows reports whether the decision is the costly one of its pair.
func (d Decision) Slows() bool {
	return d == InliningLost || d == EscapeAdded || d == BoundsCheckAdded
}

// A Finding is a decision of the compiler about one hot function, with what was measured there.
type Finding struct {
	Kind Decision `json:"kind"`
	// Function is the one that is inlined or not, or that has the escapes or checks. File and Line are its own.
	Function string `json:"function"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	// Reason is why the compiler does not inline the function on the side that calls it, if it says.
	Reason string `json:"reason,omitempty"`
	// Sites are the calls, escapes or checks that ran, the costliest first.
	Sites []Site `json:"sites"`
	// Time is the own CPU time of the function, and of the callers that it is inlined in.
	// For an escape it is that of the sites' lines, with what they call.
	Time Change `json:"time"`
	// Bytes and Allocations are those of an escape's lines.
	Bytes       *Change `json:"bytes,omitempty"`
	Allocations *Change `json:"allocations,omitempty"`
	// Measured says that one of these went the decision's way, beyond noise.
	// Other changes to the same code are in the figures too.
	Measured bool `json:"measured"`
	// Unsampled says that the function is hot, but no sample fell near the checks. They cost little, or do not run.
	Unsampled bool `json:"unsampled,omitempty"`
}

// A Site is a line to which a finding applies.
type Site struct {
	Line
	// File is relative to the repository's root, and Function has the line.
	File     string `json:"file"`
	Function string `json:"function"`
	// Detail says what escapes and by which way, or in which function a check is inlined.
	Detail string `json:"detail,omitempty"`
	// Count is the number of escapes or checks in which the sides differ here.
	Count int `json:"count,omitempty"`
}
