package compare

import "slices"

// apartAlpha is the two-sided error rate of an analysis whose sides were
// measured apart. Half of it is the chance of a false worse.
const apartAlpha = 0.05

// errorRates are the p-values up to which a case's changes are real, by their kind.
type errorRates struct{ worse, better, moved float64 }

func (r errorRates) of(m *Metric) float64 {
	if m.harmful() {
		return r.worse
	}
	return r.better
}

func (m *Metric) harmful() bool { return m.Delta != nil && *m.Delta*m.harm() > 0 }

// pairedRates were shared out before measuring, since they decide when it stops.
func pairedRates(c Case) errorRates {
	return errorRates{c.Method.ErrorShare, c.Method.ErrorShare, intervalAlpha}
}

// weights divides a case's error rate among its tests: half for the primary
// one, and half for the others. A metric that cannot err by chance takes none.
func weights(tests []*Metric) []float64 {
	weights, others := make([]float64, len(tests)), 0.0
	for i, m := range tests {
		if m.Basis != Exact && (m.Basis != "" || m.Delta == nil) {
			weights[i] = 1
			others += min(1, float64(i))
		}
	}
	for i := len(weights) - 1; i >= 0 && others > 0; i-- {
		if i > 0 {
			weights[i] /= others * (1 + weights[0])
		} else {
			weights[0] /= 2
		}
	}
	return weights
}

// ratesApart is Benjamini and Hochberg's rule, for each direction by itself.
// If nothing got worse, it is as strict as Bonferroni's, whatever got better.
// Once some cases clearly did and the gate fails anyway, it finds more of the rest.
func ratesApart(cases []Case) errorRates {
	var worse, better []float64
	count := 0.0
	for i := range cases {
		if verdict, _ := cases[i].byStatus(); verdict != "" {
			continue
		}
		tests, tested := cases[i].tests(), 0.0
		for k, weight := range weights(tests) {
			m := tests[k]
			switch tested += weight; {
			case weight == 0 || m.P == nil || !m.matters():
			case m.harmful():
				worse = append(worse, *m.P/weight)
			default:
				better = append(better, *m.P/weight)
			}
		}
		count += tested
	}
	step := apartAlpha / max(1, count)
	cut := func(values []float64) float64 {
		slices.Sort(values)
		found := len(values)
		for found > 1 && values[found-1] > step*float64(found) {
			found--
		}
		return step * float64(max(1, found))
	}
	return errorRates{cut(worse), cut(better), step}
}
