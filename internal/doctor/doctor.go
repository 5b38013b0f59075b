// Package doctor is the job behind tare doctor. The engine surveys the working tree against
// itself, and this package says what follows from that for the runs of tare ab.
//
// It reports a problem only on evidence that a short budget cannot fake. What it lacks
// the evidence for is listed as not looked at.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/doctor"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/report"
)

// DefaultBudget is short enough to wait for.
const DefaultBudget = time.Minute

// Options are those of Run. Budget must be set.
type Options struct {
	job.Settings
	Subject job.SubjectOptions
	// WholeRuns says that the subject's benchmarks are commands or forks.
	WholeRuns bool
}

// Run examines the working tree, as tare.Doctor describes it.
func Run(ctx context.Context, opts Options) (*doctor.Result, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	limits := newLimits(opts)
	settings := opts.Settings
	settings.Itself, settings.All, settings.Timeout = true, true, limits.timeout
	j := job.New(settings)
	defer j.Close()
	result, err := examine(ctx, j, opts.Subject, limits)
	if result != nil {
		j.Blanker.Document(result)
	}
	return result, j.Blanker.Error(err)
}

func examine(ctx context.Context, j *job.Job, options job.SubjectOptions, limits limits) (*doctor.Result, error) {
	subject, err := options.New(j)
	if err != nil {
		return nil, err
	}
	defer subject.Close()
	suites, err := subject.Suites(ctx)
	if err != nil {
		return nil, err
	}
	e := &examination{limits: limits, policy: j.Policy, shorten: j.Shorten, blank: j.Blanker.Text}
	e.narrowed = j.MeasuresOnlySome()
	for _, s := range suites {
		e.benchmarks += len(s.Outline().Benchmarks)
	}
	findings, err := j.Survey(ctx, suites, e.looksNoisy)
	if err != nil {
		return nil, err
	}
	took := time.Since(j.Started)
	subject.Finish(ctx, &engine.Outcome{})
	e.take(findings)

	result := e.result()
	result.Machine.CPU = proc.CPUModel()
	result.Methods = e.methods(tryMachine(ctx))
	result.Forecast = e.forecast(readChanges(ctx, j.Repo))
	result.BuildSeconds, result.MeasureSeconds = seconds(took-findings.Measuring), seconds(findings.Measuring)
	result.BudgetSeconds, result.Seed, result.Interrupted = j.Budget.Seconds(), j.Seed, ctx.Err() != nil
	faults := e.faults(j)
	result.Notes = j.Notes()
	switch {
	case e.benchmarks == 0:
		return nil, cmp.Or(errors.Join(j.Faults()...), j.NothingSelected())
	case ctx.Err() != nil || faults != nil:
		return result, cmp.Or(ctx.Err(), faults)
	}
	return result, e.nothingMeasured()
}

// faults returns those that would end tare ab too. One that only the doctor's shorter timeout has caused is noted.
func (e *examination) faults(j *job.Job) error {
	var faults []error
	for _, fault := range j.Faults() {
		if e.cutShort(fault.Error()) {
			j.Note(report.LeftOut, "some benchmarks did not start within the time that the doctor waits, "+
				"which a larger --budget raises: %v", fault)
		} else {
			faults = append(faults, fault)
		}
	}
	if len(faults) > 0 {
		return errors.Join(faults...)
	}
	var cases []compare.Case
	for _, c := range e.cases {
		cases = append(cases, c.Case)
	}
	return errors.Join(job.FaultsIn(cases, compare.Paired)...)
}

func seconds(d time.Duration) float64 { return d.Round(time.Millisecond).Seconds() }
