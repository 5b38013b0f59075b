package compare

import "slices"

// CandidatesKind is the kind of a CandidateSet's JSON document.
const CandidatesKind = "tare.candidates"

// A CandidateSet holds several versions' analyses against one base. They share the error rate of a single analysis.
type CandidateSet struct {
	Kind          string  `json:"kind"`
	SchemaVersion int     `json:"schema_version"`
	Gate          SetGate `json:"gate"`
	// Base names what all candidates were compared with.
	Base       string      `json:"base"`
	Ranking    Ranking     `json:"ranking"`
	Candidates []Candidate `json:"candidates"`
}

// A SetGate joins the candidates' gates.
type SetGate struct {
	// Passed says that each candidate has passed, or is identical to base.
	Passed bool `json:"passed"`
	// Inconclusive says that some candidate has no answer, and that none has failed.
	Inconclusive bool `json:"inconclusive"`
}

// A Candidate is one of the versions in a CandidateSet.
type Candidate struct {
	// Name is unique in the set.
	Name   string          `json:"name"`
	Status CandidateStatus `json:"status"`
	// Error says what went wrong, if the status is CandidateError.
	Error string `json:"error,omitempty"`
	// Siblings has base's name and the candidate's, if they are benchmarks of one version.
	Siblings []string `json:"siblings,omitempty"`
	// Analysis is nil if nothing was measured.
	Analysis *Analysis `json:"analysis"`
}

// A CandidateStatus says how a candidate fared as a whole.
type CandidateStatus string

// The statuses. The first three are those of the candidate's gate.
const (
	CandidatePassed       CandidateStatus = "passed"
	CandidateFailed       CandidateStatus = "failed"
	CandidateInconclusive CandidateStatus = "inconclusive"
	// CandidateIdentical has base's files and settings, and was not measured.
	CandidateIdentical CandidateStatus = "identical"
	// CandidateStopped was interrupted, or had not had its turn by then.
	CandidateStopped CandidateStatus = "stopped"
	// CandidateError could not be compared, or not in full.
	CandidateError CandidateStatus = "error"
)

// Passes reports whether the status lets the set's gate pass.
func (s CandidateStatus) Passes() bool { return s == CandidatePassed || s == CandidateIdentical }

// NewCandidate gives a candidate the status of its analysis's gate.
func NewCandidate(name string, a *Analysis) Candidate {
	c := Candidate{Name: name, Status: CandidateFailed, Analysis: a}
	if a.Gate.Passed {
		c.Status = CandidatePassed
	} else if a.Gate.Inconclusive {
		c.Status = CandidateInconclusive
	}
	return c
}

// NewCandidateSet joins the candidates' gates and ranks them.
// Their analyses must have shared the error rate, as by ApplyAmong.
func NewCandidateSet(base string, candidates []Candidate) *CandidateSet {
	s := &CandidateSet{Kind: CandidatesKind, SchemaVersion: SchemaVersion, Base: base, Candidates: candidates}
	failed := slices.ContainsFunc(candidates, func(c Candidate) bool { return c.Status == CandidateFailed })
	s.Gate.Passed = !slices.ContainsFunc(candidates, func(c Candidate) bool { return !c.Status.Passes() })
	s.Gate.Inconclusive = !s.Gate.Passed && !failed
	s.Ranking = s.rank()
	return s
}

// ApplyAmong is Apply for one of n comparisons with the same base. Each gets an equal part of the error rate,
// so that a false alarm in any of them is as rare as in a single one. The intervals stay as they are.
func (p Policy) ApplyAmong(c *Comparison, n int) (*Analysis, error) {
	if n <= 1 {
		return p.Apply(c)
	}
	if c.Design == Paired {
		shared := *c
		shared.Cases = slices.Clone(c.Cases)
		for i := range shared.Cases {
			shared.Cases[i].Method.ErrorShare /= float64(n)
		}
		return p.Apply(&shared)
	}
	a, err := p.Apply(c)
	if err != nil {
		return nil, err
	}
	p = a.Policy
	rates := ratesAmong(a.Cases, float64(n))
	for i := range a.Cases {
		findings := a.Cases[i].Findings
		a.Cases[i] = p.judge(p.settled(c.Cases[i]), rates)
		a.Cases[i].Findings = findings
	}
	loosened := a.Gate.Loosened
	a.Summary = summarise(a.Cases)
	a.Gate = p.gate(a.Cases, a.Design)
	a.Gate.Loosened = loosened
	return a, nil
}

// ratesAmong is ratesApart at one nth of its error rate, which is the same as asking for p-values n times as small.
// To pool the candidates' cases instead would let one that is really slower loosen the test for all others.
func ratesAmong(cases []Case, n float64) errorRates {
	cases = slices.Clone(cases)
	for i := range cases {
		cases[i].Metrics = slices.Clone(cases[i].Metrics)
		for k, m := range cases[i].Metrics {
			if m.P != nil {
				cases[i].Metrics[k].P = new(*m.P * n)
			}
		}
	}
	rates := ratesApart(cases)
	return errorRates{rates.worse / n, rates.better / n, rates.moved / n}
}
