package historypage

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tare-bench/tare/history"
	detector "github.com/tare-bench/tare/internal/history/steps"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/units"
)

// The first page stops taking groups once it has this many steps. Older ones are in the trends.
const mostMembers = 2000

// A summary is the conclusion. It is drawn here, so that it can be read without scripts.
type summary struct {
	Headline string   `json:"headline"`
	Tone     string   `json:"tone"`
	Details  []string `json:"details"`
	Groups   []group  `json:"groups"`
	// Older counts the groups that are left out.
	Older  int      `json:"older"`
	Drifts []member `json:"drifts"`
}

type group struct {
	From    commit   `json:"from"`
	To      commit   `json:"to"`
	Bisect  string   `json:"bisect,omitempty"`
	Members []member `json:"members"`
}

// A member is an event with the benchmark that has it.
type member struct {
	event
	ID    string `json:"id"`
	Name  string `json:"name"`
	Where string `json:"where,omitempty"`
}

func summarize(h *history.History, changes *history.Changes, benchmarks []*benchmark, rows []row) summary {
	s := conclude(h, rows)
	s.Groups, s.Drifts = []group{}, []member{}
	members := make([][]member, len(h.Series))
	for _, b := range benchmarks {
		for _, t := range b.tracks {
			for _, e := range t.events {
				m := member{e, b.id, b.name, words(" · ", b.note, b.what(t))}
				if members[t.index] = append(members[t.index], m); e.State == "drift" {
					s.Drifts = append(s.Drifts, m)
				}
			}
		}
	}
	slices.SortStableFunc(s.Drifts, func(a, b member) int { return cmp.Or(cmp.Compare(b.To, a.To), bySize(a, b)) })
	taken := 0
	for i, found := range changes.Groups {
		if taken >= mostMembers {
			s.Older = len(changes.Groups) - i
			break
		}
		taken += len(found.Steps)
		g, steps := group{From: commitOf(found.From), To: commitOf(found.To)}, slices.Clone(found.Steps)
		slices.SortStableFunc(steps, func(a, b history.Member) int { return bySize(members[a.Series][a.Step], members[b.Series][b.Step]) })
		for _, step := range steps {
			m := members[step.Series][step.Step]
			if g.Bisect == "" && m.Bisect != "" {
				g.Bisect = render.BisectCommand(h.Series[step.Series].Key, found.From.ID, found.To.ID, h.Table)
			}
			m.Bisect = ""
			g.Members = append(g.Members, m)
		}
		s.Groups = append(s.Groups, g)
	}
	return s
}

// bySize puts the largest first within a state.
func bySize(a, b member) int {
	size := func(m member) float64 {
		if m.Size == nil {
			return math.Inf(1)
		}
		return math.Abs(*m.Size)
	}
	return cmp.Or(cmp.Compare(slices.Index(states, a.State), slices.Index(states, b.State)), cmp.Compare(size(b), size(a)))
}

func conclude(h *history.History, rows []row) summary {
	if len(rows) == 0 {
		return summary{Headline: "No results: the history is empty.", Tone: "wary", Details: []string{"Add some with tare history add."}}
	}
	counts, changed := map[string]int{}, false
	s := summary{Tone: "good"}
	for _, r := range rows {
		counts[r.State]++
		changed = changed || r.Event != nil
		if r.State == "provisional" || r.State == "moved" || r.State == "drift" && r.Event.Verdict != "better" {
			s.Tone = "wary"
		}
	}
	var findings []string
	for _, state := range states[1:] {
		if counts[state] > 0 {
			word := cmp.Or(map[string]string{"drift": "drifted", "short": "too short"}[state], state)
			findings = append(findings, units.Grouped(counts[state])+" "+word)
		}
	}
	commits := count(len(h.Commits), "commit")
	if !slices.ContainsFunc(h.Commits, func(c history.Commit) bool { return git.IsHash(c.ID) }) {
		commits = count(len(h.Commits), "point")
	}
	lead := "No step found"
	switch {
	case counts["worse"] > 0:
		lead, s.Tone = count(counts["worse"], "benchmark")+" got worse", "bad"
	case counts["short"] == len(rows):
		lead, s.Tone = "Too early to tell", "wary"
	case changed:
		lead = count(len(rows), "benchmark")
	}
	if len(findings) == 0 {
		findings = []string{"0 steady"}
	}
	s.Headline = lead + ": " + strings.Join(append(findings, "in "+commits), ", ") + "."
	first, last := commitOf(h.Commits[0]), commitOf(h.Commits[len(h.Commits)-1])
	place := func(c commit) string { return c.short() + when(c.Date != "", " ("+c.Date+")") }
	s.Details = []string{fmt.Sprintf("From %s to %s.", place(first), place(last))}
	if changed {
		s.Details = append(s.Details, "Each benchmark counts by its latest change.")
	}
	if counts["short"] > 0 {
		s.Details = append(s.Details, fmt.Sprintf("A series needs %d points to show a step.", detector.Fewest))
	}
	return s
}

// text is the page for a reader without scripts.
func (d data) text() string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	line := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = strings.Join(strings.Fields(render.Plain(cell)), " ")
		}
		_, _ = fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	list := func(members []member) {
		for _, m := range members {
			line("", m.State, m.Change, m.Levels, words(" · ", m.Name, m.Where, m.Note))
		}
		line()
	}
	line(d.Summary.Headline)
	line(strings.Join(d.Summary.Details, " ") + " The trends need scripts.")
	line()
	for _, g := range d.Summary.Groups[:min(20, len(d.Summary.Groups))] {
		line(words(" ", g.From.short()+".."+g.To.short(), g.To.Date, g.To.Subject))
		if g.Bisect != "" {
			line(g.Bisect)
		}
		list(g.Members)
	}
	if len(d.Summary.Drifts) > 0 {
		line("Drift")
		list(d.Summary.Drifts)
	}
	line("Latest values")
	for _, r := range d.Rows {
		line("", r.State, r.Latest, words(" · ", r.Name, r.Note, r.What))
	}
	_ = w.Flush()
	return out.String()
}

func count(n int, noun string) string { return units.Grouped(n) + " " + noun + when(n != 1, "s") }
