package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/history"
	detector "github.com/tare-bench/tare/internal/history/steps"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/units"
)

// This file has the words for how a history stands, which the terminal, Markdown and the dashboard share.

// SeriesBenchmark is the same for the series that differ only in what was measured, and where.
func SeriesBenchmark(s *history.Series) string {
	switch {
	case s.Benchmark.Name == "":
		return s.Name
	case s.Suite == "":
		return s.Benchmark.ID()
	}
	return s.Suite + ": " + s.Benchmark.ID()
}

var standingOrder = history.States()

// ByStanding puts first what needs attention most, and within a state the largest change.
func ByStanding(a, b history.Standing) int {
	return cmp.Or(
		cmp.Compare(slices.Index(standingOrder, a.State), slices.Index(standingOrder, b.State)),
		cmp.Compare(b.Net.Size(), a.Net.Size()),
	)
}

// A HistoryConclusion says how many benchmarks are worse than they were. All its words are tare's own.
type HistoryConclusion struct {
	Headline string
	// Counts has the number of benchmarks in each state. A benchmark has that of its most urgent series.
	Counts map[history.State]int
	// Tone is "bad", "wary" or "good".
	Tone string
}

// ConcludeHistory sums up the standings of a history's series.
func ConcludeHistory(h *history.History, c *history.Changes) HistoryConclusion {
	leads := map[string]history.Standing{}
	undirected := false
	for i, f := range c.Series {
		id := SeriesBenchmark(&h.Series[i])
		lead, seen := leads[id]
		if len(h.Series[i].Values) > 0 && (!seen || ByStanding(f.Standing, lead) < 0) {
			leads[id] = f.Standing
		}
		undirected = undirected || f.Standing.State == history.Moved && f.IsUndirected()
	}
	counts := map[history.State]int{}
	for _, lead := range leads {
		counts[lead.State]++
	}
	worse, provisional := counts[history.Worse], counts[history.Provisional]
	lead, tone, said := "Nothing is worse than it was", "good", history.Worse
	switch {
	case worse > 0:
		lead, tone = worseThanBefore(worse, len(leads), "is", "are"), "bad"
	case provisional > 0:
		lead, tone, said = worseThanBefore(provisional, len(leads), "may be", "may be"), "wary", history.Provisional
	case counts[history.Short]+counts[history.Ended] == len(leads):
		lead, tone = "Too early to tell", "wary"
	case undirected:
		lead, tone = "Nothing is known to be worse", "wary"
	case counts[history.Acknowledged] > 0:
		lead = "Nothing is worse but what was acknowledged"
	}
	words := map[history.State]string{
		history.Provisional: "perhaps worse", history.Short: "too short", history.Ended: "no longer measured",
	}
	var parts []string
	for _, state := range standingOrder {
		if state != said && counts[state] > 0 {
			parts = append(parts, units.Grouped(counts[state])+" "+cmp.Or(words[state], string(state)))
		}
	}
	if len(parts) == 0 && len(leads) == 1 {
		parts = []string{"the only one"}
	} else if len(parts) == 0 {
		parts = []string{"all of them"}
	}
	headline := fmt.Sprintf("%s: %s, in %s.", lead, strings.Join(parts, ", "), historyLength(h))
	return HistoryConclusion{Headline: headline, Counts: counts, Tone: tone}
}

// TooShort explains the benchmarks that are short, and is "" if there are none.
func (c HistoryConclusion) TooShort() string {
	if c.Counts[history.Short] == 0 {
		return ""
	}
	return fmt.Sprintf("A series needs %d points to show a step.", detector.Fewest)
}

func worseThanBefore(n, total int, one, many string) string {
	subject := units.Grouped(n) + " of " + units.Grouped(total) + " benchmarks "
	if n == total {
		subject = count(n, "benchmark") + " "
	}
	if n == 1 {
		return subject + one + " worse than it was"
	}
	return subject + many + " worse than they were"
}

func historyLength(h *history.History) string {
	noun := "point"
	if slices.ContainsFunc(h.Commits, func(c history.Commit) bool { return git.IsHash(c.ID) }) {
		noun = "commit"
	}
	if len(h.Commits) != 1 {
		noun += "s"
	}
	return units.Grouped(len(h.Commits)) + " " + noun
}

// StandingNotes say what the two levels of a standing leave unsaid.
func StandingNotes(f *history.Findings) (notes []string) {
	net, state := f.Standing.Net, f.Standing.State
	if net == nil {
		return nil
	}
	switch {
	case net.Pinned:
		notes = append(notes, "against the pinned revision")
	case state == history.Recovered:
	case net.Drifted && net.Steps > 0:
		notes = append(notes, "by drift and "+count(net.Steps, "step"))
	case net.Drifted:
		notes = append(notes, "by drift")
	case net.Steps > 1:
		notes = append(notes, "in "+count(net.Steps, "step"))
	}
	if net.Worst != nil && state.IsLoss() {
		notes = append(notes, "partly mended: "+Change(*net.Worst)+" at its worst")
	} else if net.Worst != nil {
		notes = append(notes, "was "+Change(*net.Worst)+" at its worst")
	}
	if net.Overall != nil {
		notes = append(notes, Change(*net.Overall)+" against its first level")
	}
	if net.Rebased && f.Ratio {
		notes = append(notes, "as if the pin and the method had not changed")
	} else if net.Rebased {
		notes = append(notes, "as if the machine and the method had not changed")
	}
	if net.LessAcknowledged {
		notes = append(notes, "without what was acknowledged")
	}
	if net.Provisional {
		notes = append(notes, "latest step provisional")
	}
	if state == history.Moved && f.IsUndirected() {
		notes = append(notes, "direction unknown")
	}
	return notes
}

// ShiftWord is the verdict of a step or drift in the light of what the series did since: "mended" if it came back,
// and "eased" for a gain that leaves it worse than it was. end indexes the commit at which the shift was complete.
func ShiftWord(f *history.Findings, s history.Shift, end int) (word, note string) {
	net := f.Standing.Net
	switch {
	case s.Mended:
		return "mended", "undone by a later change"
	case s.Machine:
		return s.Verdict, "the pinned revision moved as much"
	case s.Undirected:
		return s.Verdict, "direction unknown"
	case s.Verdict == "better" && f.Standing.State.IsLoss() && end > net.Start:
		return "eased", "still " + SeriesChange(f.Key, net.Change, net.Before, net.After) + " against its best"
	}
	return s.Verdict, ""
}

// FindingCommit turns the index of a finding, which in a table counts rows and elsewhere points, into a commit's.
func FindingCommit(h *history.History, series, index int) int {
	if h.Table {
		return index
	}
	return int(h.Series[series].At[index])
}
