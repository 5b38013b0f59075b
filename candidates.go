package tare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang"
)

// ErrCandidates is Open's error for a file that OpenCandidates reads.
var ErrCandidates = job.ErrCandidates

// A Candidate is one of several versions to compare with one base. It takes the place of ABOptions.Head.
type Candidate struct {
	// Name defaults to the command, the JAR or the revision, or else to "working tree".
	// If the options' Command has a Name, the default is that with the candidate's number.
	Name string
	Side
	// Command replaces the Line of the options' one Command.
	Command string
}

// ABCandidates measures each candidate against base, one after another. Without candidates, it takes
// the names in opts.Versus after the first. The candidates share AB's error rate and opts.Budget.
// All revisions and the working tree are taken as they are at the start.
//
// A candidate that is identical to base is not measured, and passes. Once any has a result, ABCandidates
// returns what is known even with an error, such as ctx's or another candidate's; the gate has then not passed.
func ABCandidates(ctx context.Context, opts ABOptions, candidates ...Candidate) (*compare.CandidateSet, error) {
	runs, err := opts.candidateRuns(candidates)
	if err != nil {
		return nil, err
	}
	return job.ABCandidates(ctx, opts.baseName(), runs)
}

func (o ABOptions) candidateRuns(candidates []Candidate) (runs []job.Candidate, err error) {
	if len(o.Versus) > 0 {
		if len(candidates) > 0 {
			return nil, errors.New("--vs compares benchmarks of one version, so it cannot be combined with several")
		}
		return o.siblingRuns()
	}
	hasRevision := func(c Candidate) bool { return c.Revision != "" }
	for i, c := range candidates {
		one := o
		one.Head = c.Side
		if c.Command != "" {
			if len(o.Commands) != 1 {
				return nil, fmt.Errorf("a candidate's own command needs one in Commands, not %d", len(o.Commands))
			}
			one.Commands = slices.Clone(o.Commands)
			one.Commands[0].BaseLine = cmp.Or(o.Commands[0].BaseLine, o.Commands[0].Line)
			one.Commands[0].Line = c.Command
			if name := o.Commands[0].Name; name != "" {
				c.Name = cmp.Or(c.Name, fmt.Sprintf("%s %d", name, i+1))
			} else if o.Base.Revision != "" || slices.ContainsFunc(candidates, hasRevision) {
				// The candidates' cases must have one name to share a row. Without revisions they have this one anyway.
				one.Commands[0].Name = "command"
			}
		}
		// The JAR of a revision has the same path in all of them.
		if o.Base.Jar != "" {
			c.Name = cmp.Or(c.Name, c.Jar)
		}
		run, err := one.candidateRun(cmp.Or(c.Name, c.Command, c.Revision, "working tree"))
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}

func (o ABOptions) siblingRuns() (runs []job.Candidate, err error) {
	for i, name := range o.Versus {
		if name == "" || slices.Contains(o.Versus[:i], name) {
			return nil, fmt.Errorf("--vs takes different names, as in --vs old,new,newer; got %q",
				strings.Join(o.Versus, ","))
		}
	}
	for _, name := range o.Versus[1:] {
		one := o
		one.Versus = []string{o.Versus[0], name}
		run, err := one.candidateRun(name)
		if err != nil {
			return nil, err
		}
		if subject, ok := run.Subject.(golang.Options); ok {
			subject.AllSiblings = o.Versus
			run.Subject = subject
		}
		runs = append(runs, run)
	}
	return runs, nil
}

func (o ABOptions) candidateRun(name string) (job.Candidate, error) {
	subject, err := o.subject()
	sharesLine := func(c Command) bool { return c.BaseLine == "" }
	twoCommands := len(o.Commands) > 0 && !slices.ContainsFunc(o.Commands, sharesLine)
	return job.Candidate{
		Name: name, Settings: o.settings(), Subject: subject, Siblings: o.Versus,
		InPlace: o.Base.Jar != "" || twoCommands && o.Base.Revision == "" && o.Head.Revision == "",
	}, err
}

// baseName is "" if only a revision tells base from the candidates.
func (o ABOptions) baseName() string {
	switch {
	case len(o.Versus) > 0:
		return o.Versus[0]
	case len(o.Commands) == 1 && o.Base.Revision == "":
		if c := o.Commands[0]; c.Name != "" && c.BaseLine != "" {
			return "base's " + c.Name
		}
		return o.Commands[0].BaseLine
	}
	return o.Base.Jar
}

// CompareCandidates compares several files or folders with opts.Base, under the error rate of one Compare.
// They take the place of opts.Head. One that cannot be read is an error, which comes with the others' results.
func CompareCandidates(opts CompareOptions, candidates ...string) (*compare.CandidateSet, error) {
	return job.CompareCandidates(opts.settings(), candidates)
}

// OpenCandidates reads a saved result of ABCandidates or CompareCandidates, as it was judged.
func OpenCandidates(path string) (*compare.CandidateSet, error) { return job.OpenCandidates(path) }
