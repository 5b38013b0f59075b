package compare

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tare-bench/tare/report"
)

// Options are the settings of Compare.
type Options struct {
	// Strict refuses reports that differ in their set of cases.
	Strict bool
	// Override is the reason to compare reports that differ in their runner,
	// environment, CPU or method. It is recorded.
	Override string
	// Past has earlier runs, whose noise goes into the intervals of sides that were measured apart.
	Past []Past
}

// Validate refuses an override whose reason is blank.
func (o Options) Validate() error {
	if o.Override != "" && strings.TrimSpace(o.Override) == "" {
		return errors.New("an environment override needs a reason")
	}
	return nil
}

// Environment says how the places of two measurements differ.
type Environment struct {
	// ExactMatch says that both sides record their runner, and differ in nothing that they record.
	ExactMatch bool     `json:"exact_match"`
	Mismatches []string `json:"mismatches,omitempty"`
	Override   string   `json:"override,omitempty"`
}

// Check reports whether Compare would take two reports with these contexts.
// Its error matches report.ErrIncompatible.
func (o Options) Check(base, head report.Context) error {
	for i, c := range []report.Context{base, head} {
		if c.Invalid != "" {
			return fmt.Errorf("%w: %s is marked as invalid: %s", report.ErrIncompatible, sideNames[i], c.Invalid)
		}
	}
	if differ(base.Suite, head.Suite) {
		return fmt.Errorf("%w: base is of the suite %q, and head of %q", report.ErrIncompatible, base.Suite, head.Suite)
	}
	if found := mismatches(base, head); len(found) > 0 && o.Override == "" {
		return fmt.Errorf("%w: %s. To compare them anyway, give a reason with --environment-override", report.ErrIncompatible, strings.Join(found, "; "))
	}
	return nil
}

var sideNames = [2]string{"base", "head"}

func differ[T ~string](base, head T) bool { return base != "" && head != "" && base != head }

func paired(base, head report.Context) bool {
	return base.Pairing != "" && base.Pairing == head.Pairing
}

func mismatches(base, head report.Context) (found []string) {
	if paired(base, head) {
		return nil
	}
	for _, field := range [][3]string{
		{"runner", base.Runner, head.Runner},
		{"CPU", base.CPU, head.CPU},
		{"method", string(base.Method), string(head.Method)},
	} {
		if differ(field[1], field[2]) {
			found = append(found, fmt.Sprintf("the %s is %q in base and %q in head", field[0], field[1], field[2]))
		}
	}
	if base.Runner == head.Runner && strings.EqualFold(strings.TrimSpace(base.Runner), report.UnknownRunner) {
		found = append(found, "the runner is unknown on both sides")
	}
	// An empty environment is a statement only from a harness that could have said more.
	if recordsEnvironment(base) && recordsEnvironment(head) && !maps.Equal(base.Environment, head.Environment) {
		keys := slices.Concat(slices.Collect(maps.Keys(base.Environment)), slices.Collect(maps.Keys(head.Environment)))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			if base.Environment[key] != head.Environment[key] {
				found = append(found, fmt.Sprintf("the environment's %q is %q in base and %q in head", key, base.Environment[key], head.Environment[key]))
			}
		}
	}
	return found
}

func recordsEnvironment(c report.Context) bool { return c.Runner != "" || len(c.Environment) > 0 }

// noteContexts says what is not known, or has been overridden, about two reports that were made apart.
func (c *Comparison) noteContexts(o Options) {
	base, head := c.Base, c.Head
	c.Environment = &Environment{Mismatches: mismatches(base, head), Override: o.Override}
	c.Environment.ExactMatch = len(c.Environment.Mismatches) == 0 && base.Runner != "" && head.Runner != ""
	if len(c.Environment.Mismatches) > 0 {
		c.Notes.Addf(report.Confounded, "%s; compared anyway: %s",
			strings.Join(c.Environment.Mismatches, "; "), o.Override)
	}
	switch {
	case base.Runner == "" && head.Runner == "":
		c.Notes.Addf(report.Confounded, "neither side records its runner, so they may come from different machines")
	case base.Runner == "":
		c.Notes.Addf(report.Confounded, "base records no runner, so it may come from another machine")
	case head.Runner == "":
		c.Notes.Addf(report.Confounded, "head records no runner, so it may come from another machine")
	}
	if (base.Method == "") != (head.Method == "") {
		c.Notes.Addf(report.Confounded, "only one side was measured by tare, so a difference may come from the method")
	}
	for _, key := range []report.Key{
		report.ToolchainKey, report.OSKey, report.ArchKey, report.HarnessVersionKey, report.LibraryBuildTypeKey,
	} {
		if before, after := base.Provenance.Get(key), head.Provenance.Get(key); differ(before, after) {
			c.Notes.Addf(report.Confounded,
				"the %s changed from %s to %s, so a difference need not come from the code",
				strings.ReplaceAll(string(key), "_", " "), before, after)
		}
	}
	before, after := base.Provenance.Get(report.BuildKey), head.Provenance.Get(report.BuildKey)
	if before != after && base.Method == head.Method {
		c.Notes.Addf(report.Confounded, "the build settings changed from %q to %q", before, after)
	}
}
