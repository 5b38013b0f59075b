// Package testrun reads what a build's tests and benchmarks did: go test -json,
// JUnit XML, and all that package format reads. docs/cubes.md has the rules.
package testrun

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/sys/secret"
)

// The statuses, as a cube spells them.
const (
	pass = "pass"
	fail = "fail"
	skip = "skip"
)

// The kinds of failure.
const (
	kindFailure    = "failure"
	kindError      = "error"
	kindPanic      = "panic"
	kindTimeout    = "timeout"
	kindIncomplete = "incomplete"
	kindBuild      = "build"
	kindPackage    = "package"
)

// These stand in where the input has no name.
const (
	rootItem    = "(root)"
	packageCase = "(package)"
)

// A Case is all the attempts at one test, in the order of the input. Its messages
// are blanked, since they are cut to length. Its names are left to the caller.
type Case struct {
	Item, Name, Status string
	Attempts           []*Attempt
}

// An Attempt is one run of a test.
type Attempt struct {
	Status, Kind, Message string
	// Asserts has the message of each failed assertion.
	Asserts []string
	Figures []Figure

	item, name string
	// cpu is a Go benchmark's GOMAXPROCS, if that is known.
	cpu string
	// forgiven is a failure that its harness made up for with a rerun.
	forgiven bool
}

// A Figure is a scalar, or a vector if it has Values.
type Figure struct {
	Name, Unit string
	Value      float64
	Values     []float64
}

// A run gathers the attempts of all inputs.
type run struct {
	attempts []*Attempt
	seen     map[[3]string]struct{}
	warnings []string
	secrets  *secret.Blanker
	// badTime is set once an unreadable time has been warned of.
	badTime bool
}

// add takes an attempt, which its reader may still complete.
func (r *run) add(item, name string, a *Attempt) *Attempt {
	a.item, a.name = cmp.Or(item, rootItem), name
	r.attempts, r.seen[[3]string{a.item, a.name, a.cpu}] = append(r.attempts, a), struct{}{}
	return a
}

func (r *run) warn(format string, args ...any) {
	r.warnings = append(r.warnings, r.hide(fmt.Sprintf(format, args...)))
}

// cases merges the attempts, and sorts them by item and name.
func (r *run) cases() []Case {
	r.nameCPUs()
	slices.SortStableFunc(r.attempts, func(a, b *Attempt) int {
		return cmp.Or(strings.Compare(a.item, b.item), strings.Compare(a.name, b.name))
	})
	cases, first := make([]Case, 0, len(r.seen)), 0
	for i, a := range r.attempts {
		if i == 0 || a.item != r.attempts[first].item || a.name != r.attempts[first].name {
			cases, first = append(cases, Case{Item: a.item, Name: a.name, Status: skip}), i
		}
		c := &cases[len(cases)-1]
		if c.Attempts = r.attempts[first : i+1]; c.Status != fail && a.Status != skip && !a.forgiven {
			c.Status = a.Status
		}
	}
	return cases
}

// nameCPUs puts GOMAXPROCS into a name only where it tells two cases apart, so
// that builds on machines of different sizes still have the same cases.
func (r *run) nameCPUs() {
	counts := map[[2]string]int{}
	for key := range r.seen {
		if key[2] != "" {
			counts[[2]string{key[0], key[1]}]++
		}
	}
	for _, a := range r.attempts {
		if a.cpu != "" && counts[[2]string{a.item, a.name}] > 1 {
			a.name += " cpu=" + a.cpu
		}
	}
}
