// Package coverage holds the jobs cover and plan. A subject finds what its benchmarks reach,
// and package plan orders them by that.
package coverage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tare-bench/tare/internal/coverage/planfile"
	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang"
	"github.com/tare-bench/tare/internal/subject/jvm"
	"github.com/tare-bench/tare/plan"
)

// CoverOptions are those of Cover, as tare.CoverOptions describes them.
type CoverOptions struct {
	Settings job.Settings
	Go       golang.Options
	JVM      jvm.Options
	reach.Options
	Jar, File string
	Note      func(string)
}

// Cover finds the code that each benchmark of the working tree, or of a JAR, reaches.
func Cover(ctx context.Context, opts CoverOptions) (*plan.Coverage, error) {
	j := job.NewAlone(opts.Settings)
	defer j.Close()
	defer tellNotes(j, opts.Note)
	c, err := findCoverage(ctx, j, opts)
	blankCoverage(j.Blanker, c)
	return c, j.Blanker.Error(err)
}

func tellNotes(j *job.Job, tell func(string)) {
	for _, note := range j.Notes() {
		if tell != nil {
			tell(note)
		}
	}
}

// findCoverage is Cover, with names as the benchmarks have them.
func findCoverage(ctx context.Context, j *job.Job, opts CoverOptions) (*plan.Coverage, error) {
	if opts.Jar == "" {
		return cover(ctx, j, opts, jvm.Jar{})
	}
	jar, err := opts.jvmSubject(j).OpenHeadJar(opts.Jar)
	if err != nil {
		return nil, err
	}
	defer jar.Close()
	return cover(ctx, j, opts, jar)
}

func (o CoverOptions) jvmSubject(j *job.Job) *jvm.Subject {
	return &jvm.Subject{Job: j, Options: o.JVM}
}

func (o CoverOptions) goSubject(j *job.Job) (*golang.Subject, error) {
	if err := j.Validate(); err != nil {
		return nil, err
	}
	return golang.New(j, o.Go)
}

func (o CoverOptions) validate() error {
	switch dynamic := o.Source == "dynamic"; {
	case !slices.Contains([]string{"function", "line", "both"}, o.Units):
		return fmt.Errorf("unknown units of coverage %q", o.Units)
	case o.File != "":
	case o.Source == "cha" && o.Jar == "":
		return errors.New("--source cha is for JARs")
	case !slices.Contains([]string{"dynamic", "vta", "rta", "cha"}, o.Source):
		return fmt.Errorf("unknown source of coverage %q", o.Source)
	case !dynamic && (o.Units != "function" || o.Subs):
		return errors.New("only --dynamic can cover lines, sub-benchmarks and combinations of parameters")
	case dynamic && o.Each:
		return errors.New("--each is for call graphs, not for --dynamic")
	}
	return nil
}

// cover takes opts.Jar open, so that a plan parses it once.
func cover(ctx context.Context, j *job.Job, opts CoverOptions, jar jvm.Jar) (*plan.Coverage, error) {
	if opts.File != "" {
		opts.Units = cmp.Or(opts.Units, "both")
	}
	if opts.Jar != "" {
		opts.Source = cmp.Or(opts.Source, "rta")
	}
	opts.Source, opts.Units = cmp.Or(opts.Source, "vta"), cmp.Or(opts.Units, "function")
	var c *plan.Coverage
	err := opts.validate()
	switch {
	case err != nil:
	case opts.File != "":
		if c, err = readCoverage(opts.File, opts.Units); err == nil && opts.Jar != "" {
			c = jar.Adopt(c)
		}
	case opts.Jar != "":
		c, err = opts.jvmSubject(j).Cover(ctx, jar, opts.Options)
	default:
		var subject *golang.Subject
		if subject, err = opts.goSubject(j); err == nil {
			c, err = subject.Cover(ctx, opts.Options)
		}
	}
	if err != nil {
		return nil, err
	}
	incomplete := slices.DeleteFunc(slices.Clone(c.Benchmarks), func(b plan.Benchmark) bool { return b.Error == "" })
	if n := len(incomplete); n > 0 && n == len(c.Benchmarks) && len(c.Units) == 0 {
		return nil, fmt.Errorf("no benchmark could be covered; %s: %s", incomplete[0].Name, incomplete[0].Error)
	} else if n > 0 {
		j.Note(fmt.Sprintf("the coverage of %d of %d benchmarks is incomplete; %s: %s", n, len(c.Benchmarks), incomplete[0].Name, incomplete[0].Error))
	}
	return c, nil
}

func readCoverage(path, units string) (*plan.Coverage, error) {
	c, err := planfile.Coverage(path)
	if err != nil || units == "both" {
		return c, err
	}
	keep := func(u plan.Unit) bool { return (u.Line > 0) == (units == "line") }
	if len(c.Units) > 0 && !slices.ContainsFunc(c.Units, keep) {
		return nil, fmt.Errorf("%s has no units of the kind %s", path, units)
	}
	return reach.Coverage(c.Source, c.Benchmarks, reach.Unpack(c, keep)), nil
}
