package tare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tare-bench/tare/internal/coverage/planfile"
	"github.com/tare-bench/tare/plan"
)

// PlanOptions are the settings of Plan. Coverage is found as by Cover, except that with a base
// and no setting that asks for other coverage, it is that of the changed code alone.
type PlanOptions struct {
	CoverOptions
	// Order has the strategy and the budget. Plan fills in what the other settings give.
	Order plan.Options
	// Base, a revision, or BaseJar puts first what the change from it can reach.
	// With ChangedOnly, only the coverage of changed functions counts.
	Base, BaseJar string
	ChangedOnly   bool
	// Weights, Changes and Durations name files; see docs/plan.md.
	Weights, Changes, Durations string
	// Store is as in HistoryOptions. It gives the past changes and the durations that no file does.
	Store string
	// LogWeights takes 1 + log10 of each weight. Previous leaves out the changes of later versions.
	LogWeights bool
	Previous   string
	// ForkTime is added to the estimate of a JMH benchmark for each JVM that it starts.
	ForkTime time.Duration
}

func (o PlanOptions) validate() error {
	switch {
	case o.BaseJar != "" && o.Jar == "":
		return errors.New("--base-jar needs --jar")
	case o.Base != "" && o.Jar != "":
		return errors.New("--base is for Go benchmarks; a JAR's is --base-jar")
	case o.ChangedOnly && o.Base+o.BaseJar == "":
		return errors.New("--changed-only needs --base or --base-jar")
	case o.Previous != "" && o.Changes == "":
		return errors.New("--previous needs --changes FILE")
	case o.Order.Reverse && !o.Subs:
		return errors.New("--reverse needs --subs")
	}
	return nil
}

// ownCoverage reports that the coverage of the changed code alone will not do.
func (o PlanOptions) ownCoverage() bool {
	return o.Base+o.BaseJar == "" || o.File+o.Source+o.Units+o.Weights != "" || o.Each || o.NoReflection || len(o.Include) > 0 || o.Subs && o.Jar == ""
}

// Plan orders the benchmarks of the working tree, of a JAR, or of a coverage file.
func Plan(ctx context.Context, opts PlanOptions) (*plan.Plan, error) {
	blanker := newBlanker(ABOptions{Options: opts.Options})
	opts.Note = blankNotes(blanker, opts.Note)
	p, err := makePlan(ctx, opts)
	blankPlan(blanker, p, opts.Note)
	return p, blanker.Error(err)
}

func makePlan(ctx context.Context, opts PlanOptions) (*plan.Plan, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	opts.Order.Subs = opts.Subs
	if opts.Jar != "" {
		return planJar(ctx, opts)
	}
	var c *plan.Coverage
	var err error
	if opts.Base != "" {
		if c, opts.Order.Change, err = affected(ctx, opts.Options, opts.Base); err == nil && !opts.ChangedOnly {
			opts.Order.Change.Only = nil
		}
	}
	if err == nil && opts.ownCoverage() {
		// Only running them tells a benchmark's sub-benchmarks.
		if opts.Subs && opts.File == "" {
			opts.Source = cmp.Or(opts.Source, "dynamic")
		}
		c, err = findCoverage(ctx, opts.CoverOptions)
	}
	if err == nil {
		err = opts.readFiles(ctx, c)
	}
	if err != nil {
		return nil, err
	}
	return plan.Order(c, opts.Order)
}

func (o *PlanOptions) readFiles(ctx context.Context, c *plan.Coverage) (err error) {
	var unmatched []string
	warn := func(path, what string) {
		if len(unmatched) > 0 && err == nil {
			o.Note(fmt.Sprintf("%d rows of %s name no %s, such as %s", len(unmatched), path, what, unmatched[0]))
		}
	}
	if o.Weights != "" {
		o.Order.Weight, unmatched, err = planfile.Weights(o.Weights, o.LogWeights, c.Units)
		warn(o.Weights, "covered function")
	}
	if o.Changes != "" && err == nil {
		o.Order.PastChange, unmatched, err = planfile.PastChanges(o.Changes, o.Previous, c)
		warn(o.Changes, "benchmark")
	}
	if o.Durations != "" && err == nil {
		o.Order.Seconds, err = planfile.Durations(o.Durations)
	}
	if err != nil {
		return err
	}
	return o.readStore(ctx)
}
