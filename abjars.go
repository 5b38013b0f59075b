package tare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/subject/jvm/forks"
	"github.com/tare-bench/tare/internal/subject/jvm/jarchange"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/scratch"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// jarBudget is longer than the default for Go, since a verdict takes at least sixteen JVMs.
const jarBudget = 10 * time.Minute

func (o ABOptions) hasJars() bool { return o.Base.Jar+o.Head.Jar != "" }

func (o ABOptions) withJarDefaults() ABOptions {
	if o.hasJars() {
		o.Budget = cmp.Or(o.Budget, jarBudget)
		o.Timeout = cmp.Or(o.Timeout, max(o.Budget, DefaultTimeout))
	}
	return o
}

// A jarSide is a side's private copy of its JAR, and the benchmarks that are selected in it.
type jarSide struct {
	*forks.Copy
	benchmarks []jmh.Benchmark
}

// measureJars is AB for JARs.
func (j *job) measureJars(ctx context.Context) (*compare.Analysis, error) {
	if j.Base.Jar == "" || j.Head.Jar == "" {
		return nil, errors.New("two JARs are needed, --base-jar and --jar; is a variable unset?")
	} else if j.Base.Revision+j.Head.Revision+j.Base.Go+j.Head.Go != "" || len(j.Commands)+len(j.Versus) > 0 {
		return nil, errors.New("JARs cannot be combined with revisions, commands, --vs, --base-go or --head-go")
	}
	flags, err := forks.ParseFlags(j.JMH)
	if err != nil {
		return nil, err
	} else if flags.Has("f", "wf") {
		j.note("-f and -wf of --jmh have no effect: a round is one fork of each side, and rounds go on until there is a verdict")
	}
	j.Progress(Progress{Stage: "preparing"})
	workspace.Sweep(j.CacheDir)
	dir, err := scratch.New("", "tare-jars")
	if err != nil {
		return nil, err
	}
	defer dir.Remove()
	opts := forks.Options{Flags: flags, Timeout: j.Timeout, SawJVM: j.recordJVM, Warn: func(text string) {
		j.note(text)
		j.Progress(Progress{Warning: text})
	}}
	var jars [2]jarSide
	j.sides = [2]*side{{Side: j.Base, name: "base"}, {Side: j.Head, name: "head"}}
	for i, s := range j.sides {
		if jars[i], opts.Sides[i], err = j.setUpJar(s, filepath.Join(dir.Path, s.name)); err != nil {
			return nil, err
		}
	}
	cases, err := j.chooseCases(ctx, jars)
	if err != nil {
		return nil, jars[engine.Head].Explain(jars[engine.Base].Explain(err))
	}
	opts.Options = j.pairedOptions(proc.Cores())
	outcome, err := forks.Run(ctx, cases, opts)
	for side, cases := range outcome.Cases {
		for i := range cases {
			cases[i].Message = jars[side].Shorten(cases[i].Message)
		}
	}
	j.noteVersions()
	return j.analyse(outcome, errors.Join(err, ctx.Err()))
}

func (j *job) setUpJar(s *side, dir string) (jar jarSide, place forks.Side, err error) {
	if jar.Copy, err = forks.CopyJar(s.Jar, dir); err != nil {
		return jar, place, fmt.Errorf("%s's JAR: %w", s.name, err)
	}
	if jar.benchmarks, err = j.findInJar(jar.Path); err != nil {
		return jar, place, fmt.Errorf("%s's JAR: %w", s.name, jar.Explain(err))
	}
	provenance := map[string]string{"jar": s.Jar, "jar_sha256": jar.SHA256}
	if jar.JMH != "" {
		provenance["harness_version"] = jar.JMH
	}
	if len(j.JMH) > 0 {
		provenance["jmh_flags"] = j.hide(fmt.Sprintf("%q", j.JMH))
	}
	j.describe(s, s.Jar, provenance)
	j.edits += fmt.Sprintln(jar.SHA256, jar.Libraries, provenance["jmh_flags"])
	place = forks.Side{ClassPath: jar.ClassPath, Dir: j.Dir, Env: append(j.environment(s, Build{}), "TARE_SIDE="+s.name)}
	place.Java, err = j.findJava(s)
	return jar, place, err
}

// findJava lets a side's own JAVA_HOME come first, so that two JVMs can be compared.
func (j *job) findJava(s *side) (string, error) {
	java := j.java()
	home := gotool.Getenv(s.Build.Env, "JAVA_HOME")
	if home == "" && j.Java == "" {
		home = gotool.Getenv(j.Build.Env, "JAVA_HOME")
	}
	if home != "" {
		java = filepath.Join(home, "bin", "java")
	}
	path, err := exec.LookPath(java)
	if err != nil {
		return "", fmt.Errorf("%s's java command: %w; install a JDK, or name one with --java", s.name, err)
	}
	return filepath.Abs(path)
}

func (j *job) recordJVM(side int, version string) {
	j.sides[side].context.Provenance["toolchain"] = version
}

func (j *job) noteVersions() {
	for _, v := range [][2]string{{"toolchain", "the JVM"}, {"harness_version", "JMH"}} {
		before, after := j.sides[engine.Base].context.Provenance[v[0]], j.sides[engine.Head].context.Provenance[v[0]]
		if before != after && before != "" && after != "" {
			j.note(fmt.Sprintf("%s changed from %s to %s, so a difference need not come from the code", v[1], before, after))
		}
	}
}

// chooseCases returns this shard's cases that the change can reach, in the order of a plan.
func (j *job) chooseCases(ctx context.Context, jars [2]jarSide) ([]forks.Case, error) {
	var units []unit
	pairs := map[unit][2]*jmh.Benchmark{}
	for _, side := range []int{engine.Head, engine.Base} {
		for i, b := range jars[side].benchmarks {
			u := unit{b.Group, b.Name}
			pair, known := pairs[u]
			if pair[side] = &jars[side].benchmarks[i]; !known {
				units = append(units, u)
			}
			pairs[u] = pair
		}
	}
	entries, err := j.planJars(ctx, jars)
	if err != nil {
		return nil, err
	} else if len(units) == 0 {
		return nil, j.nothingSelected()
	}
	// Places count up to 0, which is also that of what only base has.
	places, reasons, skipped := map[unit]int{}, map[unit]string{}, map[unit]bool{}
	for i, e := range entries {
		u := unit{e.Group, e.Name}
		places[u], reasons[u], skipped[u] = i-len(entries), e.Reason, !e.Affected
	}
	slices.SortStableFunc(units, func(a, b unit) int { return places[a] - places[b] })
	var cases []forks.Case
	var measured, unaffected []unit
	j.choice.reasons = map[string]map[unit]string{}
	for _, u := range units {
		for _, c := range forks.Cases(pairs[u]) {
			// Reasons are looked up by variant, which here is a parameter like any other.
			j.choice.reasons[c.Params["variant"]] = reasons
			if c.Method = j.rulesFor(u.Group).of(u.Name).Method; !skipped[u] || !c.Paired() {
				cases, measured = append(cases, c), append(measured, u)
				continue
			}
			k := report.Case{Identity: c.Identity, Status: report.Unaffected}
			j.choice.unaffected, unaffected = append(j.choice.unaffected, k), append(unaffected, u)
		}
	}
	own := j.deal(measured, unaffected)
	j.choice.unaffected = slices.DeleteFunc(j.choice.unaffected, func(c report.Case) bool { return !own[unit{c.Group, c.Name}] })
	return slices.DeleteFunc(cases, func(c forks.Case) bool { return !own[unit{c.Group, c.Name}] }), nil
}

// planJars returns no entries if the JARs' code cannot tell what to measure.
func (j *job) planJars(ctx context.Context, jars [2]jarSide) ([]plan.Entry, error) {
	base, head := jars[engine.Base], jars[engine.Head]
	switch {
	case j.All || !j.builtAlike() || len(head.benchmarks) == 0:
		return nil, nil
	case !slices.Equal(base.Libraries, head.Libraries):
		j.note("the libraries in the JARs' Class-Path differ, so all benchmarks are measured")
		return nil, nil
	case base.SHA256 == head.SHA256:
		return nil, fmt.Errorf("%w: %s and %s have the same bytes. Pass --all to measure them anyway", ErrIdentical, j.Base.Jar, j.Head.Jar)
	}
	j.Progress(Progress{Stage: "analysing"})
	var opened [2]*classfile.Jar
	for i, jar := range jars {
		var err error
		if opened[i], err = classfile.Open(jar.Path); err != nil {
			return nil, err
		}
		defer opened[i].Close()
	}
	coverage, change, err := jarchange.Analyse(ctx, opened[engine.Base], opened[engine.Head], base.benchmarks, head.benchmarks)
	if err != nil {
		return nil, err
	}
	p, err := plan.Order(coverage, plan.Options{Change: change})
	if err != nil {
		return nil, err
	}
	return p.Benchmarks, nil
}
