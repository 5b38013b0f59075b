package coverage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tare-bench/tare/internal/coverage/planfile"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/plan"
)

// PlanOptions are those of Plan, as tare.PlanOptions describes them.
type PlanOptions struct {
	CoverOptions
	Order                              plan.Options
	Base, BaseJar                      string
	ChangedOnly                        bool
	Weights, Changes, Durations, Store string
	LogWeights                         bool
	Previous                           string
	ForkTime                           time.Duration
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
	j := job.NewAlone(opts.Settings)
	defer j.Close()
	defer tellNotes(j, opts.Note)
	opts.Note = j.Note
	p, err := makePlan(ctx, j, opts)
	blankPlan(j.Blanker, p, j.Note)
	return p, j.Blanker.Error(err)
}

// affected is the coverage of the code that the working tree's change from the base revision touches.
func affected(ctx context.Context, opts PlanOptions) (*plan.Coverage, *plan.Change, error) {
	opts.Settings.Base.Revision = opts.Base
	j := job.New(opts.Settings)
	defer j.Close()
	defer tellNotes(j, opts.Note)
	subject, err := opts.goSubject(j)
	if err != nil {
		return nil, nil, err
	}
	return subject.Affected(ctx)
}

func makePlan(ctx context.Context, j *job.Job, opts PlanOptions) (*plan.Plan, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	opts.Order.Subs = opts.Subs
	if opts.Jar != "" {
		return planJar(ctx, j, opts)
	}
	var c *plan.Coverage
	var err error
	if opts.Base != "" {
		if c, opts.Order.Change, err = affected(ctx, opts); err == nil && !opts.ChangedOnly {
			opts.Order.Change.Only = nil
		}
	}
	if err == nil && opts.ownCoverage() {
		// Only running them tells a benchmark's sub-benchmarks.
		if opts.Subs && opts.File == "" {
			opts.Source = cmp.Or(opts.Source, "dynamic")
		}
		c, err = findCoverage(ctx, j, opts.CoverOptions)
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
