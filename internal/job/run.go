package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/sys/atomicfile"
	"github.com/tare-bench/tare/report"
)

const (
	// DefaultProcesses are enough for an interval that a few odd processes do not decide.
	DefaultProcesses = 10
	// DefaultRunBudget holds those processes for about a hundred quick benchmarks.
	DefaultRunBudget = 2 * time.Minute
)

// RunSettings are those of Run alone, as tare.RunOptions describes them.
type RunSettings struct {
	Processes   int
	Context     report.Context
	ContextFile string
	Baseline    string
	NoCompare   bool
	Compare     compare.Options
	Output      string
	NoSave      bool
	Keep        int
	// Notes are the caller's, for the analysis if there is a baseline.
	Notes report.Notes
}

// A Result is what Run or Compare found, as tare.Result describes it.
type Result struct {
	Report     *report.Report
	Saved      []string
	Comparison *compare.Comparison
	Analysis   *compare.Analysis
}

// Run measures head by itself, saves a report, and compares it with a
// baseline. Once measuring has begun, it returns a Result even with an error.
func Run(ctx context.Context, settings Settings, options SubjectOptions, opts RunSettings) (*Result, error) {
	if settings.Policy.FailOn == nil {
		settings.Policy.FailOn = []compare.Verdict{compare.Failed}
	}
	settings.Budget = cmp.Or(settings.Budget, DefaultRunBudget)
	r := &runJob{Job: NewAlone(settings), opts: opts}
	r.remembersTree = !opts.NoSave
	defer r.Close()
	result, err := r.run(ctx, options)
	return result, r.Blanker.Error(err)
}

func (r *runJob) run(ctx context.Context, options SubjectOptions) (*Result, error) {
	if err := r.check(); err != nil {
		return nil, err
	}
	subject, err := options.New(r.Job)
	if err != nil {
		return nil, err
	}
	defer subject.Close()
	suites, err := subject.Suites(ctx)
	if err != nil {
		return nil, err
	}
	measuring := engine.Options{Budget: r.Budget, Seed: r.Seed, Observer: r.observer()}
	outcome, err := engine.RunAlone(ctx, suites, cmp.Or(r.opts.Processes, DefaultProcesses), measuring)
	if err != nil && !hasResults(outcome) {
		return nil, err
	}
	subject.Finish(ctx, &outcome)
	result, err := r.finish(r.Repo.Root, outcome, errors.Join(err, ctx.Err()))
	if err == nil {
		r.rememberTree(ctx, result.Analysis)
	}
	return result, err
}

// A runJob is one call of Run. Its job has no base.
type runJob struct {
	*Job
	opts     RunSettings
	supplied report.Context
	baseline *report.Report
}

// check reads the files that the user has named, so that a slip costs no measuring.
func (r *runJob) check() (err error) {
	if r.opts.Processes < 0 || r.opts.Keep < 0 {
		return errors.New("the numbers of processes and of reports to keep must be positive")
	}
	if r.Policy.Precision != 0 {
		return errors.New("a run measures one side, so it has no interval to narrow; the precision is for ab")
	}
	if err := errors.Join(r.Validate(), r.opts.Compare.Validate()); err != nil {
		return err
	}
	if r.supplied, err = suppliedContext(r.opts.Context, r.opts.ContextFile); err != nil {
		return err
	}
	if r.opts.Baseline != "" && !r.opts.NoCompare {
		if r.baseline, err = format.Read(format.ReadOptions{}, r.opts.Baseline); err != nil {
			return fmt.Errorf("the baseline: %w", err)
		}
	}
	if r.opts.Output != "" {
		return atomicfile.Check(r.opts.Output)
	}
	return nil
}

func (r *runJob) finish(root string, outcome engine.Outcome, stopped error) (*Result, error) {
	head := report.New(r.aloneContext(), r.complete(outcome.Cases[Head])...)
	if len(head.Cases) == 0 {
		return nil, cmp.Or(stopped, r.NothingSelected())
	}
	head.Notes = r.Notes()
	r.Blanker.Reports(head)
	base := r.baseline
	if base != nil {
		r.Blanker.Reports(base)
		base = r.assemble(head, slices.Values([]*report.Report{base}))
	} else if !r.opts.NoCompare {
		base = r.assemble(head, r.earlier(root, head))
	}
	if base != nil {
		base.Notes.Add(r.opts.Notes...)
	}
	result := &Result{Report: head}
	saveErr := r.save(root, result)
	err := result.compare(cmp.Or(base, report.New(report.Context{})), head, r.opts.Compare, r.Policy)
	if err != nil && base != nil && hasResults(outcome) {
		err = fmt.Errorf("the baseline %s: %w", cmp.Or(r.opts.Baseline, base.Context.Inputs[0].Path), err)
	}
	if result.Analysis != nil {
		err = cmp.Or(r.conclude(result.Analysis, outcome, stopped), err)
		blankAnalysis(r.Blanker, result.Analysis)
	}
	return result, errors.Join(saveErr, err)
}
