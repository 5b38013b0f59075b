package render

// This file has what there is to show of several candidates. Each cell is a row of that candidate's own digest.

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/input/jsonout"
)

// CandidatesJSON writes a set of candidates as its schema has it.
func CandidatesJSON(w io.Writer, set *compare.CandidateSet) error {
	head := *set
	head.Candidates = []compare.Candidate{}
	return jsonout.Write(w, head, len(set.Candidates), func(i int) any { return &set.Candidates[i] })
}

// A setDigest is the digest of a set of candidates. Its strings are not yet escaped.
type setDigest struct {
	set        *compare.CandidateSet
	candidates []shownCandidate
	// benchmarks has those that some candidate affects, the most urgent first.
	benchmarks []setBenchmark
	group      string
}

// A shownCandidate has no digest if it has no analysis.
type shownCandidate struct {
	compare.Candidate
	// label is the name, or a short one that stands for it.
	label  string
	digest *digest
	// entries are the digest's, by their IDs.
	entries map[string]entry
}

// compared is false for a candidate that is broken throughout. It has nothing to say of any one benchmark.
func (c shownCandidate) compared() bool {
	return c.digest != nil && c.digest.comparedAny()
}

// A setBenchmark is one benchmark in all candidates.
type setBenchmark struct {
	compare.CandidateRow
	name string
	// first is the most urgent of the candidates' entries.
	first entry
}

// A setRow is one metric of a benchmark.
type setRow struct {
	// name is empty in all but a benchmark's first row.
	name, metric, base string
	// cells has one for each candidate.
	cells []row
	// best is the label of the candidate that is clearly ahead of the others, if there is one.
	best string
}

func newSetDigest(set *compare.CandidateSet) *setDigest {
	s := &setDigest{set: set}
	for i, label := range candidateLabels(set.Candidates) {
		c := shownCandidate{Candidate: set.Candidates[i], label: label, entries: map[string]entry{}}
		if c.Analysis != nil {
			c.digest = newDigest(c.Analysis)
			for _, e := range c.digest.entries {
				c.entries[e.ID] = e
			}
		}
		s.candidates = append(s.candidates, c)
	}
	var identities []compare.Case
	columns := s.columns()
	for _, r := range set.Rows() {
		affected := func(i int) bool { return r.Cases[i] != nil && r.Cases[i].Verdict != compare.Unaffected }
		if slices.ContainsFunc(columns, affected) {
			s.benchmarks = append(s.benchmarks, setBenchmark{CandidateRow: r, first: s.mostUrgent(r)})
			identities = append(identities, compare.Case{Group: r.Group, Name: r.Name, Params: r.Params})
		}
	}
	names := newNamer(identities)
	s.group = names.group
	for i := range s.benchmarks {
		_, prefix, params := names.of(&identities[i])
		s.benchmarks[i].name = prefix + identities[i].Name + params
	}
	slices.SortStableFunc(s.benchmarks, func(x, y setBenchmark) int { return compareUrgency(x.first, y.first) })
	return s
}

func (s *setDigest) mostUrgent(r compare.CandidateRow) entry {
	first := entry{standing: unaffected}
	for i, c := range s.candidates {
		if r.Cases[i] != nil && c.compared() && compareUrgency(c.entries[r.Cases[i].ID], first) < 0 {
			first = c.entries[r.Cases[i].ID]
		}
	}
	return first
}

// longestLabel is the width up to which a name can head a column.
const longestLabel = 20

// candidateLabels are the names, shortened in the first way that keeps them apart, or else numbers.
func candidateLabels(candidates []compare.Candidate) (labels []string) {
	whole := func(name string) string { return name }
	ways := []func(string) string{whole, pathPart(1), pathPart(2), firstWords(1), firstWords(2), firstWords(3)}
	for _, shorten := range ways {
		labels = nil
		for _, c := range candidates {
			label := shorten(oneLine(c.Name))
			if label != "" && width(label) <= longestLabel && !slices.Contains(labels, label) {
				labels = append(labels, label)
			}
		}
		if len(labels) == len(candidates) {
			return labels
		}
	}
	labels = nil
	for i := range candidates {
		labels = append(labels, "candidate "+strconv.Itoa(i+1))
	}
	return labels
}

// pathPart shortens a path to its nth part from the end. It gives "" for a command.
func pathPart(n int) func(string) string {
	return func(name string) string {
		parts := strings.FieldsFunc(filepath.ToSlash(name), func(r rune) bool { return r == '/' })
		if strings.Contains(name, " ") || len(parts) == 0 {
			return ""
		}
		return parts[max(0, len(parts)-n)]
	}
}

// firstWords shortens a command.
func firstWords(n int) func(string) string {
	return func(name string) string {
		words := strings.Fields(name)
		return strings.Join(words[:min(n, len(words))], " ")
	}
}

// highlights returns the benchmarks that are among some candidate's, of which each may have so many.
func (s *setDigest) highlights(room int) []setBenchmark {
	chosen := make([]map[string]bool, len(s.candidates))
	for _, i := range s.columns() {
		chosen[i] = map[string]bool{}
		shown, _ := s.candidates[i].digest.highlights(room)
		for _, e := range shown {
			chosen[i][e.ID] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(s.benchmarks), func(b setBenchmark) bool {
		for i, c := range b.Cases {
			if c != nil && chosen[i][c.ID] {
				return false
			}
		}
		return true
	})
}

// rows has each benchmark's primary metric, and then each other that some candidate's own report would list.
func (s *setDigest) rows(benchmarks []setBenchmark) (rows []setRow) {
	for _, b := range benchmarks {
		first := len(rows)
		for _, metric := range s.listedMetrics(b) {
			rows = append(rows, s.row(b, metric))
		}
		rows[first].name = b.name
	}
	return rows
}

// listedMetrics returns at least one name, which is empty if no candidate has a figure.
func (s *setDigest) listedMetrics(b setBenchmark) (names []string) {
	for i, c := range s.candidates {
		if b.Cases[i] == nil {
			continue
		}
		e := c.entries[b.Cases[i].ID]
		for k, m := range e.Metrics {
			if (k == 0 || k == e.lead || c.digest.listed(e, k)) && !slices.Contains(names, m.Name) {
				names = append(names, m.Name)
			}
		}
	}
	if len(names) == 0 {
		return []string{""}
	}
	return names
}

func (s *setDigest) row(b setBenchmark, metric string) setRow {
	r := setRow{cells: make([]row, len(s.candidates))}
	var bases []compare.Metric
	for i, c := range s.candidates {
		if b.Cases[i] == nil {
			continue
		}
		e := c.entries[b.Cases[i].ID]
		k := slices.IndexFunc(e.Metrics, func(m compare.Metric) bool { return m.Name == metric })
		if k < 0 {
			// A verdict that comes from another metric must not stand in this one's row.
			if len(e.Metrics) == 0 || e.Verdict == compare.Failed {
				r.cells[i].verdict = e.Verdict
			}
			continue
		}
		r.cells[i] = c.digest.row(e, k)
		r.metric = r.cells[i].metric
		// A new benchmark has no change to show, but the candidates' own figures are worth a look.
		if e.Metrics[k].Base == nil {
			r.cells[i].change = r.cells[i].head
		} else {
			bases = append(bases, e.Metrics[k])
		}
	}
	// Base was measured anew beside each candidate, so its figure is the middle one.
	slices.SortFunc(bases, func(x, y compare.Metric) int { return cmp.Compare(x.Base.Median, y.Base.Median) })
	if len(bases) > 0 {
		r.base = figures(bases[len(bases)/2]).base
	}
	if best := s.set.Best(b.CandidateRow, metric); best >= 0 {
		r.best = s.candidates[best].label
	}
	return r
}

// columns returns the indexes of the candidates that are in the table.
func (s *setDigest) columns() (indexes []int) {
	anyCompared := slices.ContainsFunc(s.candidates, shownCandidate.compared)
	for i, c := range s.candidates {
		// One that does not build would have the same word in every row.
		broken := c.Status == compare.CandidateFailed && !c.compared() && anyCompared
		if c.digest != nil && !broken {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func anyBest(rows []setRow) bool {
	return slices.ContainsFunc(rows, func(r setRow) bool { return r.best != "" })
}
