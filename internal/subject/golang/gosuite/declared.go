package gosuite

import (
	"slices"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/input/benchtext"
)

// This file honours what a benchmark that is written with package bench asks for.

// asks reports whether either side's declaration has something.
func (m *match) asks(has func(benchtext.Declaration) bool) bool {
	return slices.ContainsFunc(m.sides[:], func(f *finding) bool { return f.ok() && has(f.declared) })
}

// declaration is head's, if it ran.
func (m *match) declaration() benchtext.Declaration {
	if m.sides[head].ok() || m.sides[base] == nil {
		return m.sides[head].declared
	}
	return m.sides[base].declared
}

func (s *Suite) limits(m *match) engine.Limits {
	d := m.declaration()
	limits := engine.Limits{
		Iterations: m.Iterations, MinLength: d.MinBatchTime, MinSamples: d.MinBatches, MaxTime: d.MaxTime,
		Diagnose: s.counts(m) || m.asks(func(d benchtext.Declaration) bool { return d.Diagnose }),
	}
	if m.asks(func(d benchtext.Declaration) bool { return d.Unsized }) {
		limits.Iterations = 1
	}
	return limits
}

func (s *Suite) wantsCounters(m *match) bool { return s.Shared.Counters || m.declaration().Counters }

// counts reports whether a benchmark's diagnostic call is to count events.
func (s *Suite) counts(m *match) bool {
	return s.wantsCounters(m) && !m.asks(func(d benchtext.Declaration) bool { return d.Uncounted })
}
