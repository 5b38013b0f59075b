package compare

import (
	"strings"

	"github.com/tare-bench/tare/report"
)

// A CandidateRow is one benchmark across a CandidateSet.
type CandidateRow struct {
	// The name of sibling benchmarks has a "*" in the place where they differ.
	report.Identity
	// Cases has an entry for each candidate, which is nil if its analysis lacks the benchmark.
	Cases []*Case
}

// Rows lines the candidates' cases up, in the order in which they first occur.
func (s *CandidateSet) Rows() []CandidateRow {
	var rows []CandidateRow
	places := map[string]int{}
	for i, candidate := range s.Candidates {
		if candidate.Analysis == nil {
			continue
		}
		for k := range candidate.Analysis.Cases {
			c := &candidate.Analysis.Cases[k]
			identity := candidate.identity(c)
			place, known := places[identity.ID()]
			if !known {
				place = len(rows)
				places[identity.ID()] = place
				rows = append(rows, CandidateRow{Identity: identity, Cases: make([]*Case, len(s.Candidates))})
			}
			rows[place].Cases[i] = c
		}
	}
	return rows
}

// identity is that of a case, with a "*" in the place of the siblings' "{old,new}".
func (c Candidate) identity(k *Case) report.Identity {
	name := k.Name
	if len(c.Siblings) > 0 {
		name = strings.Replace(name, "{"+strings.Join(c.Siblings, ",")+"}", "*", 1)
	}
	return report.Identity{Group: k.Group, Name: name, Params: k.Params}
}
