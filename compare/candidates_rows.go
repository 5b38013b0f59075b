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
	paired := s.pairedSiblings()
	for i, candidate := range s.Candidates {
		if candidate.Analysis == nil {
			continue
		}
		for k := range candidate.Analysis.Cases {
			c := &candidate.Analysis.Cases[k]
			// Of Sort, FastSort and SlowSort, the run of the first two takes the third for a Sort without a partner.
			if c.Head == nil && paired[candidate.siblingID(c, baseSide)] ||
				c.Base == nil && paired[candidate.siblingID(c, headSide)] {
				continue
			}
			identity := candidate.identity(c, "*")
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

// pairedSiblings has the siblingID of each candidate's benchmark that was compared with base's.
func (s *CandidateSet) pairedSiblings() map[string]bool {
	paired := map[string]bool{}
	for _, candidate := range s.Candidates {
		if candidate.Analysis == nil || len(candidate.Siblings) != 2 {
			continue
		}
		for k := range candidate.Analysis.Cases {
			if c := &candidate.Analysis.Cases[k]; c.Base != nil && c.Head != nil {
				paired[candidate.siblingID(c, headSide)] = true
			}
		}
	}
	return paired
}

// siblingID stands for the benchmark that one side of a case runs. It is "" unless the sides are siblings.
func (c Candidate) siblingID(k *Case, side int) string {
	if len(c.Siblings) != 2 {
		return ""
	}
	// The sibling "old" is also found in ParseOld.
	return strings.ToLower(c.identity(k, c.Siblings[side]).ID())
}

// identity is that of a case, with part in the place of the siblings' "{old,new}".
func (c Candidate) identity(k *Case, part string) report.Identity {
	name := k.Name
	if len(c.Siblings) > 0 {
		name = strings.Replace(name, "{"+strings.Join(c.Siblings, ",")+"}", part, 1)
	}
	return report.Identity{Group: k.Group, Name: name, Params: k.Params}
}
