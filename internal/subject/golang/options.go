package golang

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/internal/sys/cmdline"
)

// Options are those that only Go benchmarks have, as package tare's describe them.
type Options struct {
	Packages, Tags, Args []string
	Isolate, Counters    bool
	CPU                  []int
	Variants             map[string]job.Build
	Versus               []string
	// AllSiblings has all the names of a --vs with several candidates, of which Versus has two.
	AllSiblings []string
	// CounterSource has package bench's files for event counters.
	CounterSource fs.FS
}

const allPackages = "./..."

func (o Options) withDefaults() Options {
	if len(o.Packages) == 0 {
		o.Packages = []string{allPackages}
	}
	if len(o.Variants) == 0 {
		o.Variants = map[string]job.Build{"": {}}
	}
	return o
}

// ownFlags are those of the test binary that tare sets.
var ownFlags = []string{"test.bench", "test.benchtime", "test.count", "test.cpu", "test.run"}

// validate finds what is wrong before any time is spent.
func (o Options) validate(settings job.Settings) error {
	if _, err := gobench.TopLevelMatcher(settings.Bench); err != nil {
		return err
	}
	for _, tag := range o.Tags {
		if name := strings.TrimPrefix(tag, "!"); name == "" || strings.ContainsAny(name, " \t\n,!") {
			return fmt.Errorf("--tag %q is not a tag, or a tag after a \"!\"", tag)
		}
	}
	if n := len(o.Versus); n != 0 && (n != 2 || o.Versus[0] == o.Versus[1] || slices.Contains(o.Versus, "")) {
		return fmt.Errorf("--vs takes two different names, as in --vs old,new; got %q", strings.Join(o.Versus, ","))
	}
	if len(o.Versus) > 0 && settings.Base.Revision != "" && settings.Head.Revision != "" {
		return errors.New("--vs compares two benchmarks of one commit, so it takes at most one revision")
	}
	if len(o.Versus) > 0 && settings.Last {
		return errors.New("--vs compares two benchmarks of one version, so it cannot be combined with --last")
	}
	if slices.ContainsFunc(o.CPU, func(n int) bool { return n < 1 }) {
		return errors.New("CPU and iteration counts must be at least 1")
	}
	for _, arg := range o.Args {
		name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if arg != name && slices.Contains(ownFlags, name) {
			return fmt.Errorf("tare sets -%s itself; see --bench, --cpu and --budget", name)
		}
	}
	builds := []job.Build{settings.Build, settings.Base.Build, settings.Head.Build}
	for _, b := range slices.AppendSeq(builds, maps.Values(o.Variants)) {
		if err := gotool.CheckFlags(b.Flags); err != nil {
			return err
		}
	}
	return nil
}

// New implements job.SubjectOptions.
func (o Options) New(j *job.Job) (job.Subject, error) {
	s, err := New(j, o)
	if err != nil {
		return nil, err
	}
	j.Scope.ExplainArguments = s.explainArguments
	return s, nil
}

// Only implements job.SubjectOptions.
func (o Options) Only(c compare.Case, anyGroup bool) (job.SubjectOptions, string) {
	// A group with an "@" shares its import path with another.
	if !anyGroup && !strings.Contains(c.Group, "@") {
		o.Packages = []string{c.Group}
	}
	if cpu, err := strconv.Atoi(c.Params["cpu"]); err == nil && len(o.CPU) > 1 {
		o.CPU = []int{cpu}
	}
	variant := c.Params["variant"]
	o.Variants = map[string]job.Build{variant: o.Variants[variant]}
	// A level of the name that differs between the sides holds a value from the code, which any version may change.
	levels := strings.Split(cmdline.BenchPattern(c.Head.Source), "/")
	for i, inBase := range strings.Split(cmdline.BenchPattern(c.Base.Source), "/") {
		if i < len(levels) && levels[i] != inBase {
			levels[i] = "."
		}
	}
	return o, strings.Join(levels, "/")
}
