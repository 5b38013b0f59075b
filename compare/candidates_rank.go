package compare

import (
	"slices"

	"github.com/tare-bench/tare/report"
)

// A Ranking says which of the candidates that pass the gate is best, as far as their intervals show.
//
// In a metric, one candidate is ahead of another if their intervals do not meet, and at least
// one of the two has proved better or worse than base. It beats the other if it is ahead
// in some metric of some benchmark, and behind in none.
type Ranking struct {
	Outcome RankingOutcome `json:"outcome"`
	// Leaders names the candidates that no other has beaten. It is empty if the outcome is NoneBetter.
	Leaders []string `json:"leaders"`
}

// A RankingOutcome says how far candidates could be ranked.
type RankingOutcome string

// The outcomes.
const (
	// NoneBetter says that no candidate both passes the gate and has proved better than base.
	NoneBetter RankingOutcome = "none_better"
	// OneBest has a single leader, which beats all others.
	OneBest RankingOutcome = "best"
	// Tied leaders differ by no more than the noise.
	Tied RankingOutcome = "tied"
	// TradeOff has leaders of which one is ahead in some things, and another in others.
	TradeOff RankingOutcome = "trade_off"
)

// A span is the interval of a candidate's change in one metric, with the sign that makes positive worse.
type span struct {
	low, high float64
	// relative is false for a difference from a base of 0.
	relative bool
	// proved says that the verdict is better or worse. Only that is held to the shared error rate.
	proved bool
}

// ahead takes nil for a candidate of which nothing is known.
func (s *span) ahead(other *span) bool {
	if s == nil || other == nil || !s.proved && !other.proved {
		return false
	}
	unchanged := *s == span{} || *other == span{}
	return (unchanged || s.relative == other.relative) && s.high < other.low
}

// spans has an entry for each candidate.
func (s *CandidateSet) spans(row CandidateRow, metric string) []*span {
	spans := make([]*span, len(s.Candidates))
	for i, c := range row.Cases {
		switch {
		case s.Candidates[i].Status == CandidateIdentical, c != nil && c.Verdict == Unaffected:
			spans[i] = &span{}
		case c != nil:
			spans[i] = c.span(metric)
		}
	}
	return spans
}

// span returns nil unless the metric has an interval that can be trusted.
func (c *Case) span(metric string) *span {
	m := c.metric(metric)
	if m == nil || !slices.Contains([]Verdict{Worse, Better, Same, Unsure}, c.Verdict) {
		return nil
	}
	withheld := c.Method.Partial || c.Method.Doubt != "" && m.Verdict == Unsure
	if withheld || m.doubtful() || !m.hasInterval() {
		return nil
	}
	low, high := *m.DeltaLow, *m.DeltaHigh
	relative := m.Low != nil && m.High != nil
	if relative {
		low, high = *m.Low, *m.High
	}
	if m.harm() < 0 {
		low, high = -high, -low
	}
	return &span{low: low, high: high, relative: relative, proved: m.Verdict == Worse || m.Verdict == Better}
}

// Changed names the gating metrics in which some candidate has proved better or worse.
func (r CandidateRow) Changed() (metrics []string) {
	for _, c := range r.Cases {
		if c == nil || c.Verdict == Unmeasured {
			continue
		}
		for _, m := range c.tests() {
			if (m.Verdict == Worse || m.Verdict == Better) && !slices.Contains(metrics, m.Name) {
				metrics = append(metrics, m.Name)
			}
		}
	}
	return metrics
}

// Best returns the candidate that has proved better than base in a metric, and is ahead of each
// other that has a result for the benchmark. It returns -1 if there is none, or no other.
// It takes no account of the gate.
func (s *CandidateSet) Best(row CandidateRow, metric string) int {
	spans := s.spans(row, metric)
	for i, own := range spans {
		best := own != nil && own.proved && own.high < 0
		rivals := 0
		for k, other := range spans {
			absent := other == nil && (row.Cases[k] == nil || row.Cases[k].Verdict == Failed)
			if k != i && !absent {
				rivals++
				best = best && own.ahead(other)
			}
		}
		if best && rivals > 0 {
			return i
		}
	}
	return -1
}

// standings says where the candidates differ, by their indexes.
type standings struct {
	// ahead[i][k] says that i is ahead of k in some metric.
	ahead [][]bool
	// improved[i] says that i has proved better than base in some metric.
	improved []bool
}

func (s *CandidateSet) standings() standings {
	n := len(s.Candidates)
	t := standings{improved: make([]bool, n)}
	for range n {
		t.ahead = append(t.ahead, make([]bool, n))
	}
	for _, row := range s.Rows() {
		if slices.ContainsFunc(row.Cases, func(c *Case) bool { return c != nil && !report.Gates(c.Tags) }) {
			continue
		}
		for _, metric := range row.Changed() {
			spans := s.spans(row, metric)
			for i, own := range spans {
				for k, other := range spans {
					t.ahead[i][k] = t.ahead[i][k] || own.ahead(other)
				}
				if c := row.Cases[i]; c != nil && c.metric(metric) != nil && c.metric(metric).Verdict == Better {
					t.improved[i] = true
				}
			}
		}
	}
	return t
}

// unbeaten returns the candidates that none of the rivals beats.
func (t standings) unbeaten(candidates, rivals []int) []int {
	return slices.DeleteFunc(slices.Clone(candidates), func(i int) bool {
		return slices.ContainsFunc(rivals, func(k int) bool { return t.ahead[k][i] && !t.ahead[i][k] })
	})
}

func (s *CandidateSet) rank() Ranking {
	var passing []int
	for i, c := range s.Candidates {
		if c.Status.Passes() {
			passing = append(passing, i)
		}
	}
	t := s.standings()
	// To beat is not transitive, so a candidate is out only if one of the unbeaten beats it.
	leaders := t.unbeaten(passing, t.unbeaten(passing, passing))
	if !slices.ContainsFunc(leaders, func(i int) bool { return t.improved[i] }) {
		return Ranking{Outcome: NoneBetter, Leaders: []string{}}
	}
	ranking := Ranking{Outcome: Tied}
	if len(leaders) == 1 {
		ranking.Outcome = OneBest
	}
	for _, i := range leaders {
		ranking.Leaders = append(ranking.Leaders, s.Candidates[i].Name)
		if slices.ContainsFunc(leaders, func(k int) bool { return t.ahead[i][k] }) {
			ranking.Outcome = TradeOff
		}
	}
	return ranking
}
