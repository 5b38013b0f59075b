package jmh

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tare-bench/tare/report"
)

// A Benchmark is what JMH runs under one name: a method, or the methods of a @Group.
type Benchmark struct {
	// Group is the class as JMH spells it, with a dot for nesting. Name is the method's or the group's. It has no Params.
	report.Identity
	// Class is the class that it runs in, which may have inherited the methods.
	Class string
	// Grouped says that Name is that of a @Group.
	Grouped bool
	Methods []Method
	// Parameters are sorted by name.
	Parameters []Parameter
	// States are the classes that JMH instantiates for it: its own, its arguments', and those of their fixtures' arguments.
	States []string
	// Fixtures are the @Setup and @TearDown methods of all States.
	Fixtures []Fixture
	Settings Settings
}

// A Method is a method as its class declares it. Types are erased, and spelt as int or java.lang.String[].
type Method struct {
	Class, Name string
	Params      []string
	Returns     string
}

// A Parameter is a @Param field. One without Values needs JMH's -p.
type Parameter struct {
	Name   string
	Values []string
}

// A Fixture is a method that JMH calls around the benchmark.
type Fixture struct {
	Method
	TearDown bool
	// Level is "Trial", "Iteration" or "Invocation".
	Level string
}

// Settings say how JMH runs a benchmark. What no annotation sets has the default of the JMH version.
// Single-shot's own defaults are shown if it is the only mode.
type Settings struct {
	// Modes holds "thrpt", "avgt", "sample" and "ss", in that order.
	Modes               []string
	Forks, WarmupForks  int
	Warmup, Measurement Iterations
	// Threads is -1 for all of the machine's.
	Threads int
	// Unit is that of the results' times.
	Unit                    time.Duration
	OperationsPerInvocation int
	Timeout                 time.Duration
	JVM                     string
	// JVMArgs and its companions are those of @Fork.
	JVMArgs, JVMArgsPrepend, JVMArgsAppend []string

	implied implied
}

// Iterations are the settings of the warm-up or of the measurement.
type Iterations struct {
	Count int
	Time  time.Duration
	Batch int
}

// Combinations returns the combinations of the parameters' values in JMH's order:
// the first name varies slowest. Without parameters there is one, which is nil.
func (b Benchmark) Combinations() []map[string]string {
	all := []map[string]string{nil}
	for _, p := range b.Parameters {
		if len(p.Values) == 0 {
			continue
		}
		var longer []map[string]string
		for _, combination := range all {
			for _, value := range p.Values {
				next := map[string]string{p.Name: value}
				maps.Copy(next, combination)
				longer = append(longer, next)
			}
		}
		all = longer
	}
	return all
}

func (b Benchmark) fullName() string { return b.Group + "." + b.Name }

const mostCases = 1_000_000

// checkCases keeps Combinations from exhausting the memory.
func checkCases(benchmarks ...Benchmark) error {
	total := 0
	for _, b := range benchmarks {
		cases := 1
		for _, p := range b.Parameters {
			cases = min(cases*max(len(p.Values), 1), mostCases+1)
		}
		if total += cases; total > mostCases {
			return fmt.Errorf("the parameters of %s take the cases past the limit of a million", b.fullName())
		}
	}
	return nil
}

// inOrder sorts as JMH runs: by the first mode, then by name.
func inOrder(benchmarks []Benchmark) ([]Benchmark, error) {
	for _, b := range benchmarks {
		slices.SortFunc(b.Parameters, func(p, q Parameter) int { return cmp.Compare(p.Name, q.Name) })
	}
	first := func(b Benchmark) int { return slices.Index(modeLabels, b.Settings.Modes[0]) }
	slices.SortFunc(benchmarks, func(a, b Benchmark) int {
		return cmp.Or(first(a)-first(b), cmp.Compare(a.fullName(), b.fullName()))
	})
	if err := checkCases(benchmarks...); err != nil {
		return nil, err
	}
	return benchmarks, nil
}
