package forks

import (
	"maps"
	"slices"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/report"
)

const (
	base = engine.Base
	head = engine.Head
)

// A Case is a benchmark in one mode, with one combination of parameters.
type Case struct {
	report.Identity
	// Sides has nil for a side that lacks it.
	Sides       [2]*jmh.Benchmark
	Mode        string
	Combination map[string]string
	// Method, if set, keeps the sides from running at once.
	Method report.MethodName
}

// Cases lists those of a benchmark, which one side may lack. They have the identities that JMH's results are read with.
func Cases(sides [2]*jmh.Benchmark) (cases []Case) {
	for _, side := range []int{head, base} {
		b := sides[side]
		if b == nil {
			continue
		}
		for _, mode := range b.Settings.Modes {
			// JMH's defaults depend on the mode. One of its own modes cannot be refused.
			inMode, _ := b.With([]string{"-bm", mode})
			for _, combination := range b.Combinations() {
				c := Case{Identity: b.Identity, Mode: mode, Combination: combination}
				c.Params = map[string]string{}
				maps.Copy(c.Params, combination)
				if own, ok := combination["mode"]; ok {
					c.Params["@Param mode"] = own
				}
				c.Params["mode"] = mode
				i := slices.IndexFunc(cases, func(known Case) bool { return maps.Equal(known.Params, c.Params) })
				if i < 0 {
					i = len(cases)
					cases = append(cases, c)
				}
				cases[i].Sides[side] = &inMode
			}
		}
	}
	return cases
}

// Paired reports whether both sides have the case.
func (c Case) Paired() bool { return c.Sides[base] != nil && c.Sides[head] != nil }
