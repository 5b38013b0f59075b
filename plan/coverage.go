// Package plan orders benchmarks by what they cover, so that the most telling
// run first, and fits them into a time budget. It knows no language:
// tare.Cover or any other source gives it a Coverage, and tare ab and tare plan follow its Plan.
package plan

import (
	"fmt"
	"math"
	"slices"

	"github.com/tare-bench/tare/report"
)

// The kinds and the schema version of this package's JSON documents.
const (
	CoverageKind  = "tare.coverage"
	Kind          = "tare.plan"
	SchemaVersion = 1
)

// Coverage says which units of code each benchmark reaches.
type Coverage struct {
	Kind          string `json:"kind"`
	SchemaVersion int    `json:"schema_version"`
	Source        Source `json:"source"`
	// Notes say what is incomplete, or had no effect.
	Notes      report.Notes `json:"notes,omitempty"`
	Units      []Unit       `json:"units"`
	Benchmarks []Benchmark  `json:"benchmarks"`
}

// A Source says how a coverage is found. One that was read from another tool's file has that tool's name.
type Source string

// Dynamic runs the benchmarks. The others are algorithms for a call graph, the tightest first.
const (
	Dynamic Source = "dynamic"
	VTA     Source = "vta"
	RTA     Source = "rta"
	CHA     Source = "cha"
)

// Units says which kinds of Unit a coverage is to list.
type Units string

// The choices of units.
const (
	Functions Units = "function"
	Lines     Units = "line"
	Both      Units = "both"
)

// A Unit is a function, or one of its lines.
type Unit struct {
	// Group is the package or class, and Name the function.
	Group string `json:"group"`
	Name  string `json:"name"`
	// Signature tells overloaded functions apart.
	Signature string `json:"signature,omitempty"`
	// File and Line are set for a line.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// function returns the function that holds a line.
func (u Unit) function() Unit { return Unit{Group: u.Group, Name: u.Name, Signature: u.Signature} }

// A Benchmark is a top-level one, with all that any of its sub-benchmarks covers.
type Benchmark struct {
	report.Identity
	Declaration *Declaration `json:"declaration,omitempty"`
	Reach
	// Subs are in the order in which they run. They need not be known.
	Subs []Sub `json:"subs,omitempty"`
	// Error says why its coverage is unknown or incomplete.
	Error string `json:"error,omitempty"`
}

// A Declaration says what a benchmark's identity leaves out, in a language with classes and overloads.
type Declaration struct {
	// Class is spelt as in a Unit's Group.
	Class     string `json:"class"`
	Signature string `json:"signature,omitempty"`
	Returns   string `json:"returns,omitempty"`
	// Team names the functions that run together as one benchmark: JMH's @Group.
	Team string `json:"team,omitempty"`
}

// Values returns the values that each parameter has in Subs, in their order.
func (b *Benchmark) Values() (values map[string][]string) {
	seen := map[[2]string]bool{}
	for _, s := range b.Subs {
		for name, value := range s.Params {
			if values == nil {
				values = map[string][]string{}
			}
			if !seen[[2]string{name, value}] {
				values[name], seen[[2]string{name, value}] = append(values[name], value), true
			}
		}
	}
	return values
}

// A Sub is a sub-benchmark, or one combination of parameters.
type Sub struct {
	Name   string            `json:"name"`
	Params map[string]string `json:"params,omitempty"`
	// Reach is nil if only its parent's is known.
	*Reach
}

// A Reach lists units by their index, in rising order. The other lists are
// empty or as long as Units.
type Reach struct {
	Units []int32 `json:"units"`
	// Probability is 1 over the number of targets of the call that leads to the unit. It defaults to 1.
	Probability []float64 `json:"probability,omitempty"`
	// Depth is 1 for what the benchmark calls itself.
	Depth []int32 `json:"depth,omitempty"`
	// Counts has a line's missed and covered instructions, and its missed and covered branches. -1 is unknown.
	Counts []*[4]int32 `json:"counts,omitempty"`
}

func (r *Reach) probability(i int) float64 {
	if len(r.Probability) == 0 {
		return 1
	}
	return r.Probability[i]
}

// Validate checks the version, and that the lists fit together.
func (c *Coverage) Validate() error {
	if c.Kind != CoverageKind {
		return fmt.Errorf("%w: kind is %q, not %q", report.ErrStructure, c.Kind, CoverageKind)
	}
	if c.SchemaVersion != SchemaVersion {
		return fmt.Errorf("%w: %d (this tare knows %d)", report.ErrVersion, c.SchemaVersion, SchemaVersion)
	}
	seen := map[string]bool{}
	for _, b := range c.Benchmarks {
		id := b.ID()
		ok := b.fits(len(c.Units)) && !slices.ContainsFunc(b.Subs, func(s Sub) bool { return s.Reach != nil && !s.fits(len(c.Units)) })
		if b.Name == "" {
			return fmt.Errorf("%w: a benchmark has no name", report.ErrStructure)
		} else if seen[id] {
			return fmt.Errorf("%w: %s occurs twice", report.ErrStructure, id)
		} else if seen[id] = true; !ok {
			return fmt.Errorf("%w: the units of %s must be rising indexes, each with a probability above 0 and up to 1, or all without", report.ErrStructure, id)
		}
	}
	return nil
}

func (r *Reach) fits(units int) bool {
	last := int32(-1)
	for _, u := range r.Units {
		if u <= last {
			return false
		}
		last = u
	}
	parallel := func(n int) bool { return n == 0 || n == len(r.Units) }
	return int(last) < units && parallel(len(r.Probability)) && parallel(len(r.Depth)) && parallel(len(r.Counts)) &&
		!slices.ContainsFunc(r.Probability, func(p float64) bool { return !(p > 0 && p <= 1) })
}

func usable(x float64) bool { return x >= 0 && x < math.MaxFloat32 }
