package jvm

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/subject/jvm/jacoco"
	"github.com/tare-bench/tare/internal/subject/jvm/jarreach"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// A Jar is a JAR with its selected benchmarks.
type Jar struct {
	*classfile.Jar
	Benchmarks []jmh.Benchmark
}

func (j *Subject) openJar(path string) (jar Jar, err error) {
	if jar.Benchmarks, err = j.findInJar(path); err == nil {
		jar.Jar, err = classfile.Open(path)
	}
	return jar, err
}

// OpenHeadJar opens a JAR that must have a benchmark that is selected.
func (j *Subject) OpenHeadJar(path string) (Jar, error) {
	jar, err := j.openJar(path)
	if err == nil && len(jar.Benchmarks) == 0 {
		jar.Close()
		return Jar{}, j.NothingSelected()
	}
	return jar, err
}

// Cover finds the code that each of a JAR's benchmarks reaches.
func (j *Subject) Cover(ctx context.Context, jar Jar, opts reach.Options) (*plan.Coverage, error) {
	var prefixes []string
	for _, prefix := range opts.Include {
		prefixes = append(prefixes, classfile.Dotted(strings.TrimSuffix(strings.TrimSpace(prefix), "*")))
		if last := classfile.Slashed(prefixes[len(prefixes)-1]); !slices.ContainsFunc(jar.Names(), func(name string) bool { return strings.HasPrefix(name, last) }) {
			j.Note("no class of " + jar.Path + " begins with " + prefix)
		}
	}
	progress := func(done, total int, current string) {
		j.Progress(job.Progress{Stage: job.Covering, Done: done, Total: total, Current: current})
	}
	if opts.Source != "dynamic" {
		c, err := jarreach.Cover(ctx, jar.Jar, jar.Benchmarks, jarreach.Options{
			Algorithm: opts.Source, Each: opts.Each, Reflection: !opts.NoReflection,
			Include:  func(class string) bool { return reach.Includes(prefixes, class) },
			Progress: func(done, total int) { progress(done, total, "") },
		})
		if err != nil {
			return nil, err
		}
		return jar.describe(c), nil
	}
	found, err := jacoco.Cover(ctx, jar.Jar, jar.Benchmarks, jacoco.Options{
		Functions: opts.Units != "line", Lines: opts.Units != "function", Subs: opts.Subs, Include: prefixes,
		JaCoCo: opts.JaCoCo, Java: j.java(), Env: j.Build.Env, Timeout: cmp.Or(j.Timeout, job.DefaultTimeout), Progress: progress,
	})
	if err != nil {
		return nil, err
	}
	return jar.describe(reach.Coverage(opts.Source, make([]plan.Benchmark, len(found)), found)), nil
}

// describe gives c's benchmarks, which are in the JAR's order, the JAR's names and combinations.
func (jar Jar) describe(c *plan.Coverage) *plan.Coverage {
	for i, b := range jar.Benchmarks {
		covered, known := &c.Benchmarks[i], map[string]*plan.Reach{}
		for _, s := range covered.Subs {
			known[report.Identity{Params: s.Params}.ID()] = s.Reach
		}
		covered.Identity, covered.Declaration, covered.Subs = b.Identity, declaration(b), nil
		for _, combination := range b.Combinations() {
			if len(combination) > 0 {
				covered.Subs = append(covered.Subs, plan.Sub{Name: b.Name, Params: combination, Reach: known[report.Identity{Params: combination}.ID()]})
			}
		}
	}
	return c
}

func declaration(b jmh.Benchmark) *plan.Declaration {
	d := &plan.Declaration{Class: b.Class}
	if b.Grouped {
		d.Team = b.Name
	} else if len(b.Methods) > 0 {
		d.Signature, d.Returns = strings.Join(b.Methods[0].Params, ","), b.Methods[0].Returns
	}
	return d
}

// Adopt looks the JAR's benchmarks up in a coverage that may be older, or bencher's.
// That lists a @Group's methods one by one, and an inherited benchmark under the class that declares it.
func (jar Jar) Adopt(c *plan.Coverage) *plan.Coverage {
	known := map[string]plan.Benchmark{}
	for _, b := range c.Benchmarks {
		known[b.ID()] = b
	}
	adopted := *c
	adopted.Benchmarks = nil
	for _, b := range jar.Benchmarks {
		own, found := known[b.ID()]
		for i := 0; i < len(b.Methods) && (b.Grouped || !found); i++ {
			member, ok := known[report.Identity{Group: strings.ReplaceAll(b.Methods[i].Class, "$", "."), Name: b.Methods[i].Name}.ID()]
			if ok && found {
				own.Reach, own.Subs = reach.Union(own.Reach, member.Reach), nil
			} else if ok {
				own, found = member, true
			}
		}
		if !found {
			own.Units, own.Error = []int32{}, "the coverage file lacks it"
		}
		adopted.Benchmarks = append(adopted.Benchmarks, own)
	}
	return jar.describe(&adopted)
}
