package tare

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/sys/atomicfile"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/saved"
	"github.com/tare-bench/tare/report"
)

// DefaultProcesses is the default of RunOptions.Processes.
const DefaultProcesses = 10

// RunOptions are the settings of Run. A nil Policy.FailOn means Failed alone.
type RunOptions struct {
	Options
	// Processes is how many fresh ones each benchmark gets, if the budget allows.
	Processes int

	// Context has the report's Suite, Runner, Environment and Provenance. The suite
	// defaults to the module's path, and the runner to the host's name. ContextFile
	// names a JSON file with runner_id, environment and provenance, for what
	// Context leaves open. Both override what tare finds by itself.
	Context     report.Context
	ContextFile string

	// Baseline is the file or folder to compare with. It defaults to the latest
	// compatible report in .tare.
	Baseline  string
	NoCompare bool
	Compare   compare.Options

	// Output is a path that the report is written to, even with NoSave.
	Output string
	// NoSave keeps the report out of .tare.
	NoSave bool
	// Keep, if above 0, removes all but that many of the suite's reports from .tare.
	Keep int
}

// A Result is what Run or Compare found.
type Result struct {
	// Report is what Run measured, and Saved has the paths that it was written to.
	Report *report.Report
	Saved  []string
	// Comparison and Analysis are nil if the sides could not be compared.
	// Without a baseline, every case is added.
	Comparison *compare.Comparison
	Analysis   *compare.Analysis
}

// Run measures the working tree, saves a report, and compares it with a
// baseline. Once measuring has begun, it returns a Result even with an error.
func Run(ctx context.Context, opts RunOptions) (result *Result, err error) {
	if opts.Policy.FailOn == nil {
		opts.Policy.FailOn = []compare.Verdict{compare.Failed}
	}
	r := &runJob{job: newJob(ABOptions{Options: opts.Options}), opts: opts}
	defer func() { err = r.blanker.Error(err) }()
	if err := r.check(); err != nil {
		return nil, err
	}
	if err := r.open(ctx, git.OpenProject); err != nil {
		return nil, err
	}
	defer r.space.Close()
	if err := r.setUpHead(ctx); err != nil {
		return nil, err
	}
	suites, err := r.planSuites(ctx)
	if err != nil {
		return nil, err
	}
	options := engine.Options{Budget: r.Budget, Seed: r.Seed, Observer: r.observer()}
	outcome, err := engine.RunAlone(ctx, suites, cmp.Or(opts.Processes, DefaultProcesses), options)
	if err != nil && !hasResults(outcome) {
		return nil, err
	}
	return r.finish(r.repo.Root, outcome, errors.Join(err, ctx.Err()))
}

// A runJob is one call of Run. Its job has no base.
type runJob struct {
	*job
	opts     RunOptions
	supplied report.Context
	baseline *report.Report
}

// check reads the files that the user has named, so that a slip costs no measuring.
func (r *runJob) check() (err error) {
	if r.opts.Processes < 0 || r.opts.Keep < 0 {
		return errors.New("the numbers of processes and of reports to keep must be positive")
	}
	if err := errors.Join(r.validate(), r.opts.Compare.Validate()); err != nil {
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
	r.shortenPaths(outcome)
	head := report.New(r.context(), outcome.Cases[engine.Head]...)
	if len(head.Cases) == 0 {
		return nil, cmp.Or(stopped, r.nothingSelected())
	}
	head.Notes = slices.Clone(r.notes)
	r.blanker.Reports(head)
	base := r.baseline
	if base != nil {
		r.blanker.Reports(base)
		base = r.assemble(head, slices.Values([]*report.Report{base}))
	} else if !r.opts.NoCompare {
		base = r.assemble(head, r.earlier(root, head))
	}
	result := &Result{Report: head}
	saveErr := r.save(root, result)
	err := result.compare(cmp.Or(base, report.New(report.Context{})), head, r.opts.Compare, r.Policy)
	if err != nil && base != nil {
		err = fmt.Errorf("the baseline %s: %w", cmp.Or(r.opts.Baseline, base.Context.Inputs[0].Path), err)
	}
	if result.Analysis != nil {
		err = cmp.Or(r.conclude(result.Analysis, outcome, stopped), err)
		blankAnalysis(r.blanker, result.Analysis)
	}
	return result, errors.Join(saveErr, err)
}

// save fails only if the output that the user asked for cannot be written.
func (r *runJob) save(root string, result *Result) (err error) {
	var inputs []report.Input
	write := func(path string) error {
		digest := sha256.New()
		err := atomicfile.Stream(path, func(w io.Writer) error {
			_, err := format.Write(io.MultiWriter(w, digest), result.Report, format.WriteOptions{})
			return err
		})
		if err == nil {
			result.Saved = append(result.Saved, path)
			inputs = []report.Input{{Path: path, Format: "tare", SHA256: fmt.Sprintf("%x", digest.Sum(nil))}}
		}
		return err
	}
	if !r.opts.NoSave {
		path, err := saved.Path(root, saved.Report, time.Now())
		if err == nil {
			err = write(saved.Short(path))
		}
		if err != nil {
			r.note(fmt.Sprintf("the report was not saved in .tare: %v", err))
		}
	}
	if r.opts.Output != "" {
		err = write(r.opts.Output)
	}
	if result.Report.Context.Inputs = inputs; r.opts.Keep > 0 {
		r.prune(root, result.Report.Context.Suite)
	}
	return err
}

// prune leaves alone what it cannot read, which may be a newer tare's.
func (r *runJob) prune(root, suite string) {
	paths, _ := saved.List(root, saved.Report)
	kept := 0
	for _, path := range paths {
		if old, err := format.Read(format.ReadOptions{}, path); err != nil || old.Context.Suite != suite {
			continue
		}
		if kept++; kept > r.opts.Keep {
			if err := os.Remove(path); err != nil {
				r.note(fmt.Sprintf("an old report was not removed: %v", err))
			}
		}
	}
}
