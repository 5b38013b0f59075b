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

// A Jar is an open JAR with its selected benchmarks, for the jobs cover and plan.
type Jar struct {
	*classfile.Jar
	benchmarks []jmh.Benchmark
	subject    *Subject
}

// Open opens head's JAR, which must have a benchmark that is selected. The caller must close it.
func (o Options) Open(j *job.Job) (*Jar, error) {
	subject := &Subject{Job: j, Options: o}
	jar, err := subject.openJar(o.Jars[job.Head])
	if err == nil && len(jar.benchmarks) == 0 {
		jar.Close()
		return nil, j.NothingSelected()
	}
	return jar, err
}

func (s *Subject) openJar(path string) (*Jar, error) {
	benchmarks, err := s.findInJar(path)
	if err != nil {
		return nil, err
	}
	opened, err := classfile.Open(path)
	return &Jar{Jar: opened, benchmarks: benchmarks, subject: s}, err
}

// Cover finds the code that each benchmark reaches.
func (jar *Jar) Cover(ctx context.Context, opts reach.Options) (*plan.Coverage, error) {
	s := jar.subject
	prefixes := jar.classPrefixes(opts.Include)
	progress := func(done, total int, current string) {
		s.Progress(job.Progress{Stage: job.Covering, Done: done, Total: total, Current: current})
	}
	if opts.Source != plan.Dynamic {
		c, err := jarreach.Cover(ctx, jar.Jar, jar.benchmarks, jarreach.Options{
			Algorithm: opts.Source, Each: opts.Each, Reflection: !opts.NoReflection,
			Include:  func(class string) bool { return reach.Includes(prefixes, class) },
			Progress: func(done, total int) { progress(done, total, "") },
		})
		if err != nil {
			return nil, err
		}
		return jar.describe(c), nil
	}
	found, err := jacoco.Cover(ctx, jar.Jar, jar.benchmarks, jacoco.Options{
		Functions: opts.Units != plan.Lines, Lines: opts.Units != plan.Functions, Subs: opts.Subs, Include: prefixes,
		JaCoCo: opts.JaCoCo, Java: s.java(), Env: s.Build.Env, Timeout: cmp.Or(s.Timeout, job.DefaultTimeout),
		Progress: progress,
	})
	if err != nil {
		return nil, err
	}
	return jar.describe(reach.Coverage(opts.Source, make([]plan.Benchmark, len(found)), found)), nil
}

// classPrefixes reads --include, where "a/b/*" means "a.b.". It notes those that match nothing.
func (jar *Jar) classPrefixes(include []string) (prefixes []string) {
	for _, written := range include {
		prefix := classfile.Slashed(strings.TrimSuffix(strings.TrimSpace(written), "*"))
		if !slices.ContainsFunc(jar.Names(), func(name string) bool { return strings.HasPrefix(name, prefix) }) {
			jar.subject.Note(report.NoEffect, "no class of %s begins with %s", jar.Path, written)
		}
		prefixes = append(prefixes, classfile.Dotted(prefix))
	}
	return prefixes
}

// describe gives c's benchmarks, which are in the JAR's order, the JAR's names and combinations.
func (jar *Jar) describe(c *plan.Coverage) *plan.Coverage {
	for i, b := range jar.benchmarks {
		covered := plan.Benchmark{
			Identity: b.Identity, Declaration: declaration(b), Reach: c.Benchmarks[i].Reach, Error: c.Benchmarks[i].Error,
		}
		known := map[string]*plan.Reach{}
		for _, s := range c.Benchmarks[i].Subs {
			known[report.Identity{Params: s.Params}.ID()] = s.Reach
		}
		for _, params := range b.Combinations() {
			if len(params) > 0 {
				own := known[report.Identity{Params: params}.ID()]
				covered.Subs = append(covered.Subs, plan.Sub{Name: b.Name, Params: params, Reach: own})
			}
		}
		c.Benchmarks[i] = covered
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
func (jar *Jar) Adopt(c *plan.Coverage) *plan.Coverage {
	known := map[string]plan.Benchmark{}
	for _, b := range c.Benchmarks {
		known[b.ID()] = b
	}
	adopted := *c
	adopted.Benchmarks = nil
	for _, b := range jar.benchmarks {
		own, found := known[b.ID()]
		for _, m := range b.Methods {
			member, listed := known[report.Identity{Group: strings.ReplaceAll(m.Class, "$", "."), Name: m.Name}.ID()]
			if listed && !found {
				own, found = member, true
			} else if listed && b.Grouped {
				own.Reach = reach.Union(own.Reach, member.Reach)
				own.Subs = nil
			}
		}
		if !found {
			own = plan.Benchmark{Reach: plan.Reach{Units: []int32{}}, Error: "the coverage file lacks it"}
		}
		adopted.Benchmarks = append(adopted.Benchmarks, own)
	}
	return jar.describe(&adopted)
}
