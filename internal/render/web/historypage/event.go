package historypage

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/sys/git"
)

// states has the one that needs attention most first.
var states = []string{"worse", "provisional", "drift", "moved", "acknowledged", "better", "steady", "short"}

// An event is a step or a drift, in words.
type event struct {
	// State is one of states.
	State   string `json:"state"`
	Verdict string `json:"verdict"`
	// From and To index the commits.
	From   int      `json:"from"`
	To     int      `json:"to"`
	Change string   `json:"change"`
	Levels string   `json:"levels"`
	Size   *float64 `json:"size,omitempty"`
	Note   string   `json:"note,omitempty"`
	Bisect string   `json:"bisect,omitempty"`
	shift  history.Shift
}

func eventsOf(h *history.History, s *history.Series, found history.Findings) (events []event) {
	describe := func(shift history.Shift, state string, from, to int) event {
		e := event{
			State: state, Verdict: shift.Verdict, From: int(s.At[max(0, from)]), To: int(s.At[to]), Size: shift.Change, shift: shift,
			Change: "from 0", Levels: figure(s, shift.Before) + " → " + figure(s, shift.After),
		}
		if shift.Change != nil {
			e.Change = render.Change(*shift.Change)
		}
		return e
	}
	for _, step := range found.Changes {
		at := pointOf(h, s, step.Index, step.To)
		e := describe(step.Shift, step.Verdict, at-1, at)
		if step.Acknowledged != "" {
			e.State, e.Note = "acknowledged", step.Acknowledged
		} else if step.Provisional {
			e.State = "provisional"
		}
		if step.Verdict == "worse" && step.Acknowledged == "" {
			e.Bisect = render.BisectCommand(s.Key, step.From, step.To, h.Table)
		}
		events = append(events, e)
	}
	for _, drift := range found.Drifts {
		events = append(events, describe(drift.Shift, "drift", pointOf(h, s, drift.Start, drift.From), pointOf(h, s, drift.End, drift.To)))
	}
	return events
}

// pointOf finds the point that a finding's index means: in a table that counts rows, and elsewhere points.
func pointOf(h *history.History, s *history.Series, index int, id string) int {
	if at, measured := slices.BinarySearch(s.At, int32(index)); measured && h.Commits[index].ID == id {
		return at
	}
	return min(index, len(s.At)-1)
}

type commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject,omitempty"`
	Date    string `json:"date,omitempty"`
}

func commitOf(c history.Commit) commit {
	return commit{c.ID, c.Subject, when(!c.Time.IsZero(), c.Time.UTC().Format(time.DateOnly))}
}

func (c commit) short() string {
	if len(c.ID) >= 40 && git.IsHash(c.ID) {
		return c.ID[:7]
	}
	return c.ID
}

// webAddress is a repository's address if it is safe to link to, without any user or password.
func webAddress(repository string) string {
	u, err := url.Parse(repository)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return ""
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimSuffix(strings.TrimRight(u.Path, "/"), ".git")}).String()
}
