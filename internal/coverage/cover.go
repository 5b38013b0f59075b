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
	"github.com/tare-bench/tare/report"
)

// CoverOptions are those of Cover, as tare.CoverOptions describes them.
type CoverOptions struct {
	Settings job.Settings
	Go       golang.Options
	// JVM is the subject if it has a JAR for head.
	JVM jvm.Options
	reach.Options
	File string
	Note func(report.Note)
}

func (o CoverOptions) hasJar() bool { return o.JVM.Jars[job.Head] != "" }

// Cover finds the code that each benchmark of the working tree, or of a JAR, reaches.
func Cover(ctx context.Context, opts CoverOptions) (_ *plan.Coverage, err error) {
	j := job.NewAlone(opts.Settings)
	defer finish(j, opts.Note, &err)
	var jar *jvm.Jar
	if opts.hasJar() {
		if jar, err = opts.JVM.Open(j); err != nil {
			return nil, err
		}
		defer jar.Close()
	}
	c, err := opts.coverage(ctx, j, jar)
	if err != nil {
		return nil, err
	}
	blankCoverage(j.Blanker, c)
	c.Notes = j.Notes()
	return c, nil
}

// finish closes a job, and blanks the secrets in its error. It tells the notes even
// if the job failed, since there is then no document to hold them.
func finish(j *job.Job, tell func(report.Note), err *error) {
	j.Close()
	*err = j.Blanker.Error(*err)
	if tell != nil {
		for _, note := range j.Notes() {
			tell(note)
		}
	}
}

// coverage is Cover, with no secret blanked yet. jar is nil for Go benchmarks.
func (o CoverOptions) coverage(ctx context.Context, j *job.Job, jar *jvm.Jar) (*plan.Coverage, error) {
	c, err := o.withDefaults().findOrRead(ctx, j, jar)
	if err != nil {
		return nil, err
	}
	incomplete := slices.DeleteFunc(slices.Clone(c.Benchmarks), func(b plan.Benchmark) bool { return b.Error == "" })
	if len(incomplete) == 0 {
		return c, nil
	}
	example := incomplete[0].Name + ": " + incomplete[0].Error
	if len(incomplete) == len(c.Benchmarks) && len(c.Units) == 0 {
		return nil, errors.New("no benchmark could be covered; " + example)
	}
	j.Note(report.LeftOut, "the coverage of %d of %d benchmarks is incomplete; %s",
		len(incomplete), len(c.Benchmarks), example)
	return c, nil
}

func (o CoverOptions) withDefaults() CoverOptions {
	if o.File != "" {
		o.Units = cmp.Or(o.Units, plan.Both)
	}
	if o.hasJar() {
		o.Source = cmp.Or(o.Source, plan.RTA) // vta can take minutes for a large JAR
	}
	o.Source = cmp.Or(o.Source, plan.VTA)
	o.Units = cmp.Or(o.Units, plan.Functions)
	return o
}

func (o CoverOptions) validate() error {
	switch {
	case !slices.Contains([]plan.Units{plan.Functions, plan.Lines, plan.Both}, o.Units):
		return fmt.Errorf("unknown units of coverage %q", o.Units)
	case o.File != "":
		return nil // the other options say how to find a coverage
	case o.Source == plan.CHA && !o.hasJar():
		return errors.New("--source cha is for JARs")
	case !slices.Contains([]plan.Source{plan.Dynamic, plan.VTA, plan.RTA, plan.CHA}, o.Source):
		return fmt.Errorf("unknown source of coverage %q", o.Source)
	case o.Source != plan.Dynamic && (o.Units != plan.Functions || o.Subs):
		return errors.New("only --dynamic can cover lines, sub-benchmarks and combinations of parameters")
	case o.Source == plan.Dynamic && o.Each:
		return errors.New("--each is for call graphs, not for --dynamic")
	}
	return nil
}

func (o CoverOptions) findOrRead(ctx context.Context, j *job.Job, jar *jvm.Jar) (*plan.Coverage, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	if o.File != "" {
		c, err := o.readFile(j)
		if err != nil || jar == nil {
			return c, err
		}
		return jar.Adopt(c), nil
	}
	if jar != nil {
		return jar.Cover(ctx, o.Options)
	}
	subject, err := o.goSubject(j)
	if err != nil {
		return nil, err
	}
	return subject.Cover(ctx, o.Options)
}

func (o CoverOptions) goSubject(j *job.Job) (*golang.Subject, error) {
	if err := j.Validate(); err != nil {
		return nil, err
	}
	return golang.New(j, o.Go)
}

// readFile keeps the units that are asked for. The file's notes become the job's.
func (o CoverOptions) readFile(j *job.Job) (*plan.Coverage, error) {
	c, err := planfile.Coverage(o.File)
	if err != nil {
		return nil, err
	}
	for _, note := range c.Notes {
		j.AddNote(note)
	}
	if o.Units == plan.Both {
		return c, nil
	}
	keep := func(u plan.Unit) bool { return (u.Line > 0) == (o.Units == plan.Lines) }
	if len(c.Units) > 0 && !slices.ContainsFunc(c.Units, keep) {
		return nil, fmt.Errorf("%s has no units of the kind %s", o.File, o.Units)
	}
	return reach.Coverage(c.Source, c.Benchmarks, reach.Unpack(c, keep)), nil
}
