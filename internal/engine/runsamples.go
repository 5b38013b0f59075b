package engine

// This file turns a Program's rounds into samples.

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// mostSamples are kept of one run. They share its process, so more would add little.
const mostSamples = 100

// observe takes one case of a run. It keeps only plain values, and few of them.
func observe(run SideRun, result report.Case, process int) Observation {
	o := Observation{Use: run.Use, Process: uint32(process), cost: run.Cost, result: &result}
	result.Metrics = slices.Clone(result.Metrics)
	for i := range result.Metrics {
		m := &result.Metrics[i]
		m.Samples = report.Samples{Value: pick(valuesOf(*m), mostSamples)}
		m.Summary, m.Stats, m.Plain = nil, nil, nil
		m.Pace, m.Scale = 0, 0
		if o.cost == 0 && i == 0 && m.Samples.Len() > 0 {
			o.cost = math.Abs(stats.Median(m.Samples.Value))
		}
	}
	return o
}

// valuesOf gives a histogram or a summary as one value.
func valuesOf(m report.Metric) []float64 {
	s := &m.Samples
	switch {
	case s.Len() == 0 && m.Summary != nil:
		return []float64{*cmp.Or(m.Summary.Mean, m.Summary.Median)}
	case s.Weight == nil && s.Batch == nil:
		return s.Value
	}
	weights := make([]float64, s.Len())
	for i := range weights {
		weights[i] = float64(s.At(i).Weight)
	}
	return []float64{stat.Mean(s.Value, weights)}
}

// pick returns up to count values, evenly spaced. That keeps their distribution, as means of stretches would not.
func pick(values []float64, count int) []float64 {
	picked := make([]float64, min(count, len(values)))
	for i := range picked {
		picked[i] = values[(2*i+1)*len(values)/(2*len(picked))]
	}
	return picked
}

func indexOf(metrics []report.Metric, name string) int {
	return slices.IndexFunc(metrics, func(m report.Metric) bool { return m.Name == name })
}

// runMetrics is metrics for a program's case.
func (c *caseState) runMetrics(side int, rounds []round) []report.Metric {
	metrics := pooled(rounds, side)
	if len(c.series.checks) == 0 || len(c.series.rounds) == 0 {
		return metrics
	}
	// What a shared CPU would distort, such as a count for each second, comes only from the plain runs.
	plain := pooled(c.series.checks, side)
	for _, m := range plain {
		if m.Direction == report.None && indexOf(metrics, m.Name) < 0 {
			metrics = append(metrics, m)
		}
	}
	if c.benchmark.program.CPUTime {
		both := func(p pair) float64 { return p.sides[Base].cost + p.sides[Head].cost }
		primary := &metrics[0]
		primary.Scale = stats.Median(each(c.series.checks, both)) / stats.Median(each(rounds, both))
		primary.Plain = plain[0].Samples.Value
		for i := range primary.Samples.Value {
			primary.Samples.Value[i] *= primary.Scale
		}
	}
	return metrics
}

// pooled joins a side's runs. Paired runs give equally many values, and those without a partner get no round.
func pooled(rounds []round, side int) (metrics []report.Metric) {
	for number, rd := range rounds {
		for _, p := range rd.pairs {
			own, other := p.sides[side], cmp.Or(p.sides[1-side].result, &report.Case{})
			for _, m := range own.result.Metrics {
				values, sample := m.Samples.Value, report.Sample{Process: own.Process}
				if i := indexOf(other.Metrics, m.Name); i >= 0 {
					values = pick(values, other.Metrics[i].Samples.Len())
					sample.Round = uint32(number + 1)
				}
				if indexOf(metrics, m.Name) < 0 {
					m.Samples = report.Samples{}
					metrics = append(metrics, m)
				}
				pool := &metrics[indexOf(metrics, m.Name)]
				factor, convertible := units.Factor(m.Unit, pool.Unit)
				for i := 0; convertible && i < len(values); i++ {
					sample.Value = factor * values[i]
					pool.Samples.Add(sample)
				}
			}
		}
	}
	return metrics
}
