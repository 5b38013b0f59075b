package tare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tare-bench/tare/internal/coverage/planfile"
	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/plan"
)

// CoverOptions are the settings of Cover. Of Options it heeds those that choose and build benchmarks.
type CoverOptions struct {
	Options
	// Jar has JMH benchmarks to cover, instead of the working tree's.
	Jar string
	// File has a coverage to read, instead of finding one: tare's JSON, or bencher's text.
	File string
	// Source is "vta", "rta", or for a JAR "cha", for a call graph; or "dynamic" to run the benchmarks.
	// The default is "vta", and for a JAR, where that can take minutes, "rta".
	Source string
	// Each gives every benchmark a call graph of its own. NoReflection keeps a JAR's from following constant names.
	Each, NoReflection bool
	// Units is "function", "line" or "both". The default is "function", and all of a File.
	// Lines and Subs need the source "dynamic".
	Units string
	// Subs covers each sub-benchmark, or combination of parameters, by itself too.
	Subs bool
	// Include has patterns for the import paths, or prefixes of the classes, whose code is listed.
	// The default is the repository's packages, or all of the JAR but JMH.
	Include []string
	// JaCoCo is its folder, or one of its JARs. By default it is looked for in the local Maven repository.
	JaCoCo string
	// Note, if set, is told what is incomplete, or had no effect.
	Note func(string)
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

// Cover finds the code that each benchmark of the working tree, or of a JAR, reaches. One that
// fails or does not build is listed with the error, unless that is so for all.
func Cover(ctx context.Context, opts CoverOptions) (*plan.Coverage, error) {
	blanker := newBlanker(ABOptions{Options: opts.Options})
	opts.Note = blankNotes(blanker, opts.Note)
	c, err := findCoverage(ctx, opts)
	blankCoverage(blanker, c)
	return c, blanker.Error(err)
}

// findCoverage is Cover, with names as the benchmarks have them.
func findCoverage(ctx context.Context, opts CoverOptions) (*plan.Coverage, error) {
	j := newJob(ABOptions{Options: opts.Options})
	if opts.Jar == "" {
		return j.cover(ctx, opts, openJar{})
	}
	jar, err := j.openHeadJar(opts.Jar)
	if err != nil {
		return nil, err
	}
	defer jar.Close()
	return j.cover(ctx, opts, jar)
}

// cover takes opts.Jar open, so that a plan parses it once.
func (j *job) cover(ctx context.Context, opts CoverOptions, jar openJar) (*plan.Coverage, error) {
	if opts.File != "" {
		opts.Units = cmp.Or(opts.Units, "both")
	}
	if opts.Jar != "" {
		opts.Source = cmp.Or(opts.Source, "rta")
	}
	opts.Source, opts.Units = cmp.Or(opts.Source, "vta"), cmp.Or(opts.Units, "function")
	for _, note := range j.notes {
		opts.Note(note)
	}
	var c *plan.Coverage
	err := opts.validate()
	switch {
	case err != nil:
	case opts.File != "":
		if c, err = readCoverage(opts.File, opts.Units); err == nil && opts.Jar != "" {
			c = jar.adopt(c)
		}
	case opts.Jar != "":
		c, err = j.coverJar(ctx, jar, opts)
	default:
		c, err = (&runJob{job: j}).coverGo(ctx, opts)
	}
	if err != nil {
		return nil, err
	}
	incomplete := slices.DeleteFunc(slices.Clone(c.Benchmarks), func(b plan.Benchmark) bool { return b.Error == "" })
	if n := len(incomplete); n > 0 && n == len(c.Benchmarks) && len(c.Units) == 0 {
		return nil, fmt.Errorf("no benchmark could be covered; %s: %s", incomplete[0].Name, incomplete[0].Error)
	} else if n > 0 {
		opts.Note(fmt.Sprintf("the coverage of %d of %d benchmarks is incomplete; %s: %s", n, len(c.Benchmarks), incomplete[0].Name, incomplete[0].Error))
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
