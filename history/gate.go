package history

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/history/steps"
)

var hash = regexp.MustCompile(`^[0-9a-fA-F]{4,}$`)

// place returns the last index of a commit. Either side may have abbreviated it.
func (h *History) place(commit string) (int, error) {
	for i, c := range slices.Backward(h.Commits) {
		if c.ID == commit {
			return i, nil
		}
	}
	found, lower := -1, strings.ToLower(commit)
	if hash.MatchString(commit) {
		for i, c := range h.Commits {
			// Few digits are more likely a table's row number than the start of a hash.
			if !strings.HasPrefix(c.ID, lower) && (len(c.ID) < 7 || !strings.HasPrefix(lower, c.ID)) {
				continue
			} else if found >= 0 && h.Commits[found].ID != c.ID {
				return 0, fmt.Errorf("%q may be %s or %s", commit, h.Commits[found].ID, c.ID)
			}
			found = i
		}
	}
	if found < 0 {
		return 0, fmt.Errorf("the history has no commit %q", commit)
	}
	return found, nil
}

type acknowledgement struct {
	at     int32
	names  *regexp.Regexp
	reason string
	// exact says that a step lies at the commit itself, so that one beside it is another commit's.
	exact bool
}

type acknowledgements []acknowledgement

// placeAcknowledgements leaves out those of commits that the history lacks, as on another branch.
func placeAcknowledgements(h *History) (placed acknowledgements, err error) {
	for _, a := range h.Acknowledged {
		names, err := regexp.Compile(a.Benchmark)
		if err != nil {
			return nil, fmt.Errorf("the acknowledgement of %s: %w", a.Commit, err)
		}
		if a.Reason == "" {
			a.Reason = "no reason was given"
		}
		if at, err := h.place(a.Commit); err == nil {
			placed = append(placed, acknowledgement{at: int32(at), names: names, reason: a.Reason})
		}
	}
	return placed, nil
}

// settle finds the acknowledgements that are exact.
func (acks acknowledgements) settle(h *History, found []Findings) {
	for i, f := range found {
		at := h.Series[i].At
		for _, step := range f.Changes {
			for k, a := range acks {
				acks[k].exact = a.exact || at[step.Index-1] < a.at && a.at <= at[step.Index] && a.names.MatchString(f.Name)
			}
		}
	}
}

// mark gives each acknowledgement to at most one finding of a series.
func (acks acknowledgements) mark(s *Series, f *Findings, limits steps.Limits) {
	if len(f.Changes)+len(f.Drifts) == 0 {
		return
	}
	for _, a := range acks {
		if !a.names.MatchString(s.Name) {
			continue
		}
		// point is the first that was measured with the commit. More points may have moved its step by one.
		point, _ := slices.BinarySearch(s.At, a.at)
		k := slices.IndexFunc(f.Changes, func(step Step) bool { return step.Index == point })
		if k < 0 && point < len(s.At) && !a.exact {
			k = slices.IndexFunc(f.Changes, func(step Step) bool { return step.Index == point-1 || step.Index == point+1 })
		}
		if k >= 0 {
			f.Changes[k].Acknowledged = a.reason
			continue
		}
		// A drift is known up to the commit, and counts again once it has gone far enough beyond.
		for i, d := range f.Drifts {
			known := d.Before + (d.After-d.Before)*float64(point-d.Start)/float64(d.End-d.Start)
			if point > d.Start && point <= d.End+1 && (point >= d.End || !s.limits(limits, d.End).Reached(known, d.After)) {
				f.Drifts[i].Acknowledged = a.reason
			}
		}
	}
}

type gate struct {
	failOn []string
	// first is the oldest commit whose findings count.
	first int32
}

func newGate(h *History, opts Options) (gate, error) {
	g := gate{failOn: opts.FailOn}
	for _, what := range opts.FailOn {
		if !slices.Contains([]string{"worse", "provisional", "drift", "none"}, what) {
			return g, fmt.Errorf("the gate cannot fail on %q", what)
		}
	}
	onlySure := slices.Contains(g.failOn, "worse") && !slices.Contains(g.failOn, "provisional")
	switch {
	case len(g.failOn) > 1 && slices.Contains(g.failOn, "none"):
		return g, errors.New("--fail-on none cannot be combined with findings")
	case opts.Last < 0:
		return g, errors.New("the number of latest commits cannot be negative")
	case len(g.failOn) == 0 && (opts.Since != "" || opts.Last > 0):
		// The gate would pass whatever the history holds.
		return g, errors.New("--since and --last narrow the gate, so they need --fail-on")
	case onlySure && opts.Last > 0 && opts.Last < steps.Settled:
		return g, fmt.Errorf("a step is provisional for %d points, so none in the last %d commits could fail the gate; "+
			"take more commits, or fail on provisional", steps.Settled-1, opts.Last)
	case opts.Last > 0:
		g.first = int32(max(0, len(h.Commits)-opts.Last))
	}
	if opts.Since != "" {
		at, err := h.place(opts.Since)
		if err != nil {
			return g, fmt.Errorf("since: %w", err)
		}
		g.first = max(g.first, int32(at+1))
	}
	return g, nil
}

func (g gate) judge(h *History, found []Findings) Gate {
	failures := []string{}
	var doubts []string
	provisional := slices.Contains(g.failOn, "provisional")
	worse, drift := provisional || slices.Contains(g.failOn, "worse"), slices.Contains(g.failOn, "drift")
	for i, f := range found {
		at := h.Series[i].At
		for _, s := range f.Changes {
			switch {
			case !worse || s.Acknowledged != "" || at[s.Index] < g.first || s.Provisional && !provisional:
			case s.Verdict == "worse":
				failures = append(failures, fmt.Sprintf("%s got worse at %s", f.Name, s.To))
			case s.Undirected:
				doubts = append(doubts, whyUndirected(f.Metric, fmt.Sprintf("%s moved at %s", f.Name, s.To)))
			}
		}
		for _, d := range f.Drifts {
			switch {
			case !drift || d.Acknowledged != "" || at[d.End] < g.first:
			case d.Verdict == "worse":
				failures = append(failures, fmt.Sprintf("%s drifted for the worse from %s to %s", f.Name, d.From, d.To))
			case d.Undirected:
				doubts = append(doubts, whyUndirected(f.Metric, fmt.Sprintf("%s drifted from %s to %s", f.Name, d.From, d.To)))
			}
		}
	}
	reasons := append(failures, doubts...)
	return Gate{Passed: len(reasons) == 0, Reasons: reasons, Inconclusive: len(failures) == 0 && len(doubts) > 0}
}
