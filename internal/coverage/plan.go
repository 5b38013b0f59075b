package coverage

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/tare-bench/tare/internal/coverage/planfile"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// PlanOptions are those of Plan, as tare.PlanOptions describes them.
type PlanOptions struct {
	CoverOptions
	Order                              plan.Options
	Base, BaseJar                      string
	ChangedOnly, LogWeights            bool
	Weights, Changes, Durations, Store string
	Previous                           string
	ForkTime                           time.Duration
}

func (o PlanOptions) hasBase() bool { return o.Base != "" || o.BaseJar != "" }

func (o PlanOptions) validate() error {
	switch {
	case o.BaseJar != "" && !o.hasJar():
		return errors.New("--base-jar needs --jar")
	case o.Base != "" && o.hasJar():
		return errors.New("--base is for Go benchmarks; a JAR's is --base-jar")
	case o.ChangedOnly && !o.hasBase():
		return errors.New("--changed-only needs --base or --base-jar")
	case o.Previous != "" && o.Changes == "":
		return errors.New("--previous needs --changes FILE")
	case o.Order.Reverse && !o.Subs:
		return errors.New("--reverse needs --subs")
	}
	return nil
}

// needsFullCoverage reports whether the coverage of the changed code alone, which comes with a base, will not do.
func (o PlanOptions) needsFullCoverage() bool {
	asksForCoverage := o.File != "" || o.Source != "" || o.Units != "" || o.Each || o.NoReflection || len(o.Include) > 0
	return !o.hasBase() || asksForCoverage || o.Weights != "" || o.Subs && !o.hasJar()
}

// Plan orders the benchmarks of the working tree, of a JAR, or of a coverage file.
func Plan(ctx context.Context, opts PlanOptions) (_ *plan.Plan, err error) {
	j := job.NewAlone(opts.Settings)
	defer finish(j, opts.Note, &err)
	if err := opts.validate(); err != nil {
		return nil, err
	}
	opts.Order.Subs = opts.Subs
	order := opts.planGo
	if opts.hasJar() {
		order = opts.planJar
	}
	p, err := order(ctx, j)
	if err != nil {
		return nil, err
	}
	blankPlan(j, p)
	p.Notes = j.Notes()
	return p, nil
}

// planGo also takes a coverage file by itself, whatever its language.
func (o PlanOptions) planGo(ctx context.Context, j *job.Job) (_ *plan.Plan, err error) {
	var c *plan.Coverage
	if o.Base != "" {
		if c, o.Order.Change, err = o.affected(ctx, j.AddNote); err != nil {
			return nil, err
		}
	}
	if o.needsFullCoverage() {
		if o.Subs {
			o.Source = cmp.Or(o.Source, plan.Dynamic) // only running a benchmark tells its sub-benchmarks
		}
		if c, err = o.coverage(ctx, j, nil); err != nil {
			return nil, err
		}
	}
	if err := o.completeOrder(ctx, j, c); err != nil {
		return nil, err
	}
	return plan.Order(c, o.Order)
}

// affected analyses the working tree's change from the base revision. That takes a job of its own, with two sides.
func (o PlanOptions) affected(
	ctx context.Context, note func(report.Note),
) (_ *plan.Coverage, _ *plan.Change, err error) {
	o.Settings.Base.Revision = o.Base
	j := job.New(o.Settings)
	defer finish(j, note, &err)
	subject, err := o.goSubject(j)
	if err != nil {
		return nil, nil, err
	}
	return subject.Affected(ctx)
}

func (o PlanOptions) planJar(ctx context.Context, j *job.Job) (*plan.Plan, error) {
	jar, err := o.JVM.Open(j)
	if err != nil {
		return nil, err
	}
	defer jar.Close()
	var c *plan.Coverage
	if o.needsFullCoverage() {
		o.Subs = o.Subs && o.Source == plan.Dynamic // the JAR itself tells the combinations
		if c, err = o.coverage(ctx, j, jar); err != nil {
			return nil, err
		}
	}
	if o.BaseJar != "" {
		if c, o.Order.Change, err = jar.ChangeFrom(ctx, o.BaseJar, c); err != nil {
			return nil, err
		}
	}
	if err := o.completeOrder(ctx, j, c); err != nil {
		return nil, err
	}
	return jar.Order(c, o.Order, o.ForkTime)
}

// completeOrder fills o.Order in from the other options, the files that they name, and the history.
func (o *PlanOptions) completeOrder(ctx context.Context, j *job.Job, c *plan.Coverage) (err error) {
	if o.hasBase() && !o.ChangedOnly {
		o.Order.Change.Only = nil
	}
	var unmatched []string
	noteUnmatched := func(path, what string) {
		if len(unmatched) > 0 {
			j.Note(report.NoEffect, "%d rows of %s name no %s, such as %s", len(unmatched), path, what, unmatched[0])
		}
	}
	if o.Weights != "" {
		if o.Order.Weight, unmatched, err = planfile.Weights(o.Weights, o.LogWeights, c.Units); err != nil {
			return err
		}
		noteUnmatched(o.Weights, "covered function")
	}
	if o.Changes != "" {
		if o.Order.PastChange, unmatched, err = planfile.PastChanges(o.Changes, o.Previous, c); err != nil {
			return err
		}
		noteUnmatched(o.Changes, "benchmark")
	}
	if o.Durations != "" {
		if o.Order.Seconds, err = planfile.Durations(o.Durations); err != nil {
			return err
		}
	}
	return o.readHistory(ctx, j)
}
