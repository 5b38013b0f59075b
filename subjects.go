package tare

import (
	"embed"
	"errors"
	"fmt"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/command"
	"github.com/tare-bench/tare/internal/subject/golang"
	"github.com/tare-bench/tare/internal/subject/jvm"
)

// counterSource is package bench's code for event counters. Compiled into
// package testing, it counts for ordinary benchmarks too.
//
//go:embed bench/perf.go bench/perf_linux.go bench/perf_other.go
var counterSource embed.FS

// subject picks what a job measures, and refuses the options that do not apply to that.
// Every job comes here, with the options that it has.
func (o ABOptions) subject() (job.SubjectOptions, error) {
	goFlag := o.firstGoFlag()
	switch harnessFlag := o.firstHarnessFlag(); {
	case harnessFlag != "" && (o.Base.Jar != "" || o.Head.Jar != "" || len(o.Commands) > 0):
		return nil, fmt.Errorf("--%s cannot be combined with a command or with JARs", harnessFlag)
	case o.Base.Jar != "" || o.Head.Jar != "":
		if len(o.Commands) > 0 {
			return nil, errors.New("--cmd cannot be combined with JARs")
		}
		if goFlag != "" {
			return nil, fmt.Errorf("--%s is for Go benchmarks, and cannot be combined with JARs", goFlag)
		}
		return o.jvmOptions(), nil
	case len(o.JMH) > 0:
		return nil, errors.New("--jmh needs a JAR; see --jar")
	case o.Java != "":
		return nil, errors.New("--java needs a JAR; see --jar")
	case len(o.Commands) == 0:
		return o.found()
	case goFlag != "":
		return nil, fmt.Errorf("--%s is for Go benchmarks, and cannot be combined with a command", goFlag)
	}
	var opts command.Options
	for _, c := range o.Commands {
		opts.Commands = append(opts.Commands, command.Command(c))
	}
	return opts, nil
}

// firstGoFlag returns the flag of an option that is set, and that only Go benchmarks have. It is "" if there is none.
func (o ABOptions) firstGoFlag() string {
	_, plain := o.Variants[""]
	for _, option := range []struct {
		flag string
		set  bool
	}{
		{"pkg", len(o.Packages) > 0},
		{"tag", len(o.Tags) > 0},
		{"vs", len(o.Versus) > 0},
		{"cpu", len(o.CPU) > 0},
		{"counters", o.Counters},
		{"isolate", o.Isolate},
		{"variant", len(o.Variants) > 1 || len(o.Variants) == 1 && !plain},
		{"args", len(o.Args) > 0},
		{"tags", len(o.Build.Tags) > 0},
		{"go-flags", len(o.Build.Flags) > 0},
		{"base-go", o.Base.Go != ""},
		{"head-go", o.Head.Go != ""},
		{"base-tags", len(o.Base.Build.Tags) > 0},
		{"head-tags", len(o.Head.Build.Tags) > 0},
		{"base-flags", len(o.Base.Build.Flags) > 0},
		{"head-flags", len(o.Head.Build.Flags) > 0},
	} {
		if option.set {
			return option.flag
		}
	}
	return ""
}

func (o ABOptions) goOptions() golang.Options {
	opts := golang.Options{
		Packages: o.Packages, Tags: o.Tags, Args: o.Args, Isolate: o.Isolate, Counters: o.Counters, CPU: o.CPU,
		Variants: map[string]job.Build{}, Versus: o.Versus, CounterSource: counterSource,
	}
	for name, variant := range o.Variants {
		opts.Variants[name] = job.Build(variant)
	}
	return opts
}

func (o ABOptions) jvmOptions() jvm.Options {
	return jvm.Options{Jars: [2]string{o.Base.Jar, o.Head.Jar}, JMH: o.JMH, Java: o.Java}
}
