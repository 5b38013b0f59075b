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
	// Origin is nil if the input says nothing of it.
	Origin   *Origin
	Attempts []*Attempt
}

// An Attempt is one run of a test.
type Attempt struct {
	Status, Kind, Message string
	// Asserts has the message of each failed assertion.
	Asserts []string
	Figures []Figure

	item, name string
	source     source
	fromJUnit  bool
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
	cases := make([]Case, 0, len(r.seen))
	for rest := r.attempts; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].item == rest[0].item && rest[n].name == rest[0].name {
			n++
		}
		cases = append(cases, r.separate(rest[:n])...)
		rest = rest[n:]
	}
	return sortApart(cases)
}

// sortApart sorts cases, and renames any whose label has made it look like another.
func sortApart(cases []Case) []Case {
	order := func(a, b Case) int { return cmp.Or(strings.Compare(a.Item, b.Item), strings.Compare(a.Name, b.Name)) }
	for renamed := true; renamed; {
		slices.SortStableFunc(cases, order)
		renamed = false
		for i := len(cases) - 1; i > 0; i-- {
			if c := &cases[i]; order(cases[i-1], *c) == 0 {
				c.Origin = cmp.Or(c.Origin, &Origin{})
				c.Origin.Item = cmp.Or(c.Origin.Item, c.Item)
				c.Item += " [#2]"
				renamed = true
			}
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
