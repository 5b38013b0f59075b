package report

// A MethodName says how samples were taken. It is one of the constants, or else
// what another harness says of its settings.
type MethodName string

// The methods of a case, from the one that pairs the sides most tightly.
const (
	// SameCPU runs the sides in lock step on one CPU.
	SameCPU MethodName = "same_cpu"
	// AllCPUs runs them in lock step on the whole machine.
	AllCPUs MethodName = "all_cpus"
	// Alternating keeps both alive, and gives each whole calls.
	Alternating MethodName = "alternating"
	// InTurn ends one side's process before the other's starts.
	InTurn MethodName = "in_turn"
	// Alone is the method of a side that is measured by itself, and of its Context.
	Alone MethodName = "alone"
)

// Paired is the method of a Context whose cases were measured together with another side's.
const Paired MethodName = "paired"

// ForcibleMethods lists the names that a setting may force. The tighter methods
// do not suit every benchmark, so only tare chooses them.
func ForcibleMethods() []string { return []string{string(Alternating), string(InTurn)} }
