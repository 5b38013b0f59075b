// Package measure has the names of the methods, for package explain.
package measure

// The methods, by their names in a report.
const (
	SameCPU     = "same_cpu"
	Alternating = "alternating"
)
