package historypage

import (
	"math"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/sys/git"
)

// An event is a step, a drift, or what all of a series' come to, in words.
type event struct {
	// State is the word on its badge, and Verdict what the step or drift was by itself.
	State   string `json:"state"`
	Verdict string `json:"verdict"`
	Drift   bool   `json:"drift,omitempty"`
	// From and To index the commits.
	From   int      `json:"from"`
	To     int      `json:"to"`
	Change string   `json:"change"`
	Before string   `json:"before"`
	After  string   `json:"after"`
	Size   *float64 `json:"size,omitempty"`
	Notes  []string `json:"notes,omitempty"`
	Bisect string   `json:"bisect,omitempty"`
	// Largest is, for a standing, the To of the step or drift that did most to it.
	Largest int `json:"largest,omitempty"`
	// Adjusted says that After is not what the series measures now.
	Adjusted bool `json:"adjusted,omitempty"`
	// Pin is the revision with which a standing compares, if no step shows the change.
	Pin string `json:"pin,omitempty"`
	// distance is from the level before to the level after.
	distance float64
}

// eventStates has the one that needs attention most first.
var eventStates = []string{"worse", "provisional", "acknowledged", "eased", "better", "mended", "moved"}

func (t *track) between(change *float64, before, after float64) event {
	e := event{Size: change, distance: after - before, Change: render.SeriesChange(t.Key, change, before, after)}
	e.Before, e.After = render.SeriesLevels(t.Key, before, after)
	return e
}

// standing is nil if the series has not changed.
func (t *track) standing() *event {
	state, net := t.found.Standing.State, t.found.Standing.Net
	if net == nil {
		return nil
	}
	e := t.between(net.Change, net.Before, net.After)
	e.State, e.Verdict = string(state), string(state)
	e.From, e.To = net.Start, net.End
	e.Drift = net.Gradual
	e.Largest = t.largestShift()
	e.Adjusted = net.Rebased || net.LessAcknowledged
	e.Notes = render.StandingNotes(t.found)
	e.Pin = when(net.Pinned, net.From)
	return &e
}

// largestShift is the commit of the step or drift that did most to the track's standing.
func (t *track) largestShift() int {
	state, net := t.found.Standing.State, t.found.Standing.Net
	commit, largest := net.End, 0.0
	for _, e := range t.events {
		isExcused := e.State == "mended" || e.State == "acknowledged" && state != history.Acknowledged
		size := e.distance * math.Copysign(1, net.After-net.Before)
		if e.To > net.Start && !isExcused && size > largest {
			commit, largest = e.To, size
		}
	}
	return commit
}

// eventsIn has the steps in their order, and then the drifts.
func (t *track) eventsIn(h *history.History) (events []event) {
	describe := func(shift history.Shift, acknowledged string, from, to int) event {
		e := t.between(shift.Change, shift.Before, shift.After)
		e.From, e.To = from, to
		word, note := render.ShiftWord(t.found, shift, to)
		e.State, e.Verdict = word, shift.Verdict
		if note != "" {
			e.Notes = append(e.Notes, note)
		}
		if acknowledged != "" && word == "worse" {
			e.State = "acknowledged"
			e.Notes = append(e.Notes, acknowledged)
		} else if acknowledged != "" {
			e.Notes = append(e.Notes, "acknowledged: "+acknowledged)
		}
		return e
	}
	for _, step := range t.found.Changes {
		to := render.FindingCommit(h, t.index, step.Index)
		point, _ := slices.BinarySearch(t.At, int32(to))
		e := describe(step.Shift, step.Acknowledged, int(t.At[point-1]), to)
		if e.State == "worse" {
			e.Bisect = render.BisectCommand(t.Key, step.From, step.To, h.Table)
		}
		if step.Provisional && e.State == "worse" {
			e.State = "provisional"
			e.Notes = append(e.Notes, "worse, if the next points bear it out")
		} else if step.Provisional {
			e.Notes = append(e.Notes, "provisional")
		}
		events = append(events, e)
	}
	for _, d := range t.found.Drifts {
		from, to := render.FindingCommit(h, t.index, d.Start), render.FindingCommit(h, t.index, d.End)
		e := describe(d.Shift, d.Acknowledged, from, to)
		e.Drift = true
		events = append(events, e)
	}
	return events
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
