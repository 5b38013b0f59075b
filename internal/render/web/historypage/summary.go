package historypage

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/render"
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

func summarize(h *history.History, changes *history.Changes, benchmarks []*benchmark) summary {
	s := conclude(h, changes)
	s.Groups, s.Drifts = []group{}, []member{}
	members := make([][]member, len(h.Series))
	for _, b := range benchmarks {
		for _, t := range b.tracks {
			for _, e := range t.events {
				m := member{e, b.id, b.name, words(" · ", b.note, b.what(t))}
				members[t.index] = append(members[t.index], m)
				if e.Drift {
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
	urgency := cmp.Compare(slices.Index(eventStates, a.State), slices.Index(eventStates, b.State))
	return cmp.Or(urgency, cmp.Compare(size(b), size(a)))
}

func conclude(h *history.History, changes *history.Changes) summary {
	c := render.ConcludeHistory(h, changes)
	place := func(c commit) string { return c.short() + when(c.Date != "", " ("+c.Date+")") }
	first, last := commitOf(h.Commits[0]), commitOf(h.Commits[len(h.Commits)-1])
	details := []string{fmt.Sprintf("From %s to %s.", place(first), place(last))}
	if c.Counts[history.Worse]+c.Counts[history.Provisional]+c.Counts[history.Acknowledged] > 0 {
		details = append(details, "Each benchmark's present level is set against the best that it has held.")
	}
	if short := c.TooShort(); short != "" {
		details = append(details, short)
	}
	return summary{Headline: c.Headline, Tone: c.Tone, Details: details}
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
			about := append([]string{m.Name, m.Where}, m.Notes...)
			line("", m.State, m.Change, m.Before+" → "+m.After, words(" · ", about...))
		}
		line()
	}
	if d.Project != "" {
		line(d.Project)
	}
	line(d.Summary.Headline)
	line(strings.Join(d.Summary.Details, " ") + " The trends need scripts.")
	line()
	var losses []member
	for _, r := range d.Rows {
		if r.standing.State.IsLoss() {
			losses = append(losses, member{*r.Standing, r.ID, r.Name, words(" · ", r.Note, r.What)})
		}
	}
	if len(losses) > 0 {
		list(losses)
	}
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
