package render

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A changeSection is the series that are worse than they were, a group of steps, or all drifts.
// Only its heading is tare's own text. The other strings are not yet escaped.
type changeSection struct {
	heading string
	// span is a group's range of commits.
	span, about string
	rows        []changeRow
	// more counts the rows that are left out.
	more     int
	commands []string
}

type changeRow struct{ verdict, name, before, after, change, note string }

func briefCommit(id string) string {
	if len(id) >= 40 && git.IsHash(id) {
		return id[:10]
	}
	return id
}

// newChangeRow describes a step or a drift that was complete at the commit with the index end.
func newChangeRow(f *history.Findings, s history.Shift, end int, acknowledged string, notes ...string) changeRow {
	word, note := ShiftWord(f, s, end)
	r := changeRow{verdict: word, name: f.Name, change: SeriesChange(f.Key, s.Change, s.Before, s.After)}
	r.before, r.after = SeriesLevels(f.Key, s.Before, s.After)
	if note != "" {
		notes = append(notes, note)
	}
	if acknowledged != "" {
		notes = append(notes, "acknowledged: "+acknowledged)
	}
	r.note = strings.Join(notes, "; ")
	return r
}

// mostLosses keeps the latest steps near the top. The dashboard and the JSON have all.
const mostLosses = 20

// lossSection has the series that are worse than they were, the largest loss first.
func lossSection(c *history.Changes) changeSection {
	var losses []*history.Findings
	for i, f := range c.Series {
		if f.Standing.State.IsLoss() {
			losses = append(losses, &c.Series[i])
		}
	}
	slices.SortStableFunc(losses, func(a, b *history.Findings) int { return ByStanding(a.Standing, b.Standing) })
	section := changeSection{heading: "Now, against the best level", more: max(0, len(losses)-mostLosses)}
	for _, f := range losses[:len(losses)-section.more] {
		net := f.Standing.Net
		since := net.To
		if net.Gradual || net.Pinned {
			since = net.From
		}
		notes := append([]string{"since " + briefCommit(since)}, StandingNotes(f)...)
		r := changeRow{verdict: string(f.Standing.State), name: f.Name, note: strings.Join(notes, "; ")}
		r.before, r.after = SeriesLevels(f.Key, net.Before, net.After)
		r.change = SeriesChange(f.Key, net.Change, net.Before, net.After)
		section.rows = append(section.rows, r)
	}
	return section
}

// changeSections gives the commands that it suggests a --store, unless store is empty.
func changeSections(h *history.History, c *history.Changes, store string) (sections []changeSection) {
	if losses := lossSection(c); len(losses.rows) > 0 {
		sections = append(sections, losses)
	}
	for _, g := range c.Groups {
		from, to := briefCommit(g.From.ID), briefCommit(g.To.ID)
		section := changeSection{span: from + ".." + to, about: g.To.Subject}
		if !g.To.Time.IsZero() {
			section.about = strings.TrimSpace(g.To.Time.Format("2006-01-02") + " " + g.To.Subject)
		}
		var worst *history.Findings
		largest := -1.0
		gates := false
		for _, member := range g.Steps {
			f := &c.Series[member.Series]
			step, notes := f.Changes[member.Step], []string(nil)
			if step.Provisional {
				notes = append(notes, "provisional")
			}
			if step.From != g.From.ID || step.To != g.To.ID {
				notes = append(notes, "in "+briefCommit(step.From)+".."+briefCommit(step.To))
			}
			end := FindingCommit(h, member.Series, step.Index)
			section.rows = append(section.rows, newChangeRow(f, step.Shift, end, step.Acknowledged, notes...))
			size := 0.0
			if step.Change != nil {
				size = max(*step.Change, -*step.Change)
			}
			if step.Verdict != "worse" || step.Acknowledged != "" {
				continue
			}
			// A step that was mended needs no search, but it gates until it is acknowledged.
			gates = gates || !step.Mended || !c.Gate.Passed
			if !step.Mended && size > largest {
				worst, largest = f, size
			}
		}
		// The history has only the commits that were measured, so there may be others between any two.
		if worst != nil {
			if command := BisectCommand(worst.Key, g.From.ID, g.To.ID, h.Table); command != "" {
				section.commands = append(section.commands, command)
			}
		}
		if gates && !h.Table {
			section.commands = append(section.commands, ackCommand(to, store))
		}
		sections = append(sections, section)
	}
	drifts := changeSection{heading: "Drifts, which no one commit explains"}
	for i := range c.Series {
		f := &c.Series[i]
		for _, d := range slices.Backward(f.Drifts) {
			over := "over " + briefCommit(d.From) + ".." + briefCommit(d.To)
			drifts.rows = append(drifts.rows, newChangeRow(f, d.Shift, FindingCommit(h, i, d.End), d.Acknowledged, over))
		}
	}
	if len(drifts.rows) > 0 {
		sections = append(sections, drifts)
	}
	rank := map[string]int{"eased": 1, "better": 2, "mended": 3, "moved": 4}
	for _, section := range sections {
		slices.SortStableFunc(section.rows, func(a, b changeRow) int { return rank[a.verdict] - rank[b.verdict] })
	}
	return sections
}

func ackCommand(commit, store string) string {
	words := []string{"tare", "history", "ack", commit}
	if store != "" {
		words = append(words, "--store", store)
	}
	return cmdline.Line(append(words, "--reason", "…")...)
}

// A Go benchmark has no small letter after its prefix, and no space.
var goName = regexp.MustCompile(`^[^\p{Ll}\s]\S*$`)

// BisectCommand finds the commit of a step. It is "" for what tare cannot find by itself, between two commits.
func BisectCommand(key history.Key, from, to string, table bool) string {
	if !git.IsHash(from) || !git.IsHash(to) {
		return ""
	}
	words := []string{"tare", "bisect", briefCommit(from), briefCommit(to)}
	switch name, harness := key.Benchmark.Name, key.Benchmark.Params[report.HarnessParam]; {
	case harness != "":
		words = append(words, "--harness", harness, "--bench", "^"+regexp.QuoteMeta(key.Benchmark.Group+" "+name)+"$")
	case goName.MatchString(name):
		words = append(words, "--bench", cmdline.ExactPattern("Benchmark"+strings.TrimPrefix(name, "Benchmark")))
	default:
		return ""
	}
	if !table && key.Metric != "time" && key.Metric != "" {
		words = append(words, "--metric", key.Metric)
	}
	return cmdline.Line(words...)
}

// changeLines go below the headline. All are tare's own words.
func changeLines(c *history.Changes, conclusion HistoryConclusion) (lines []string) {
	if c.Gate.Inconclusive {
		lines = append(lines, "Inconclusive: a metric moved, and it is not known which way is better.")
	} else if !c.Gate.Passed {
		lines = append(lines, "The gate failed on "+count(len(c.Gate.Reasons), "finding")+".")
		if conclusion.Counts[history.Worse]+conclusion.Counts[history.Provisional] == 0 {
			lines = append(lines, "It also counts what was mended or is no longer measured; see --since and --last.")
		}
	}
	if short := conclusion.TooShort(); short != "" {
		lines = append(lines, short)
	}
	return lines
}

func (s changeSection) leftOut() string {
	return fmt.Sprintf("and %d more series, which --format json and the dashboard have", s.more)
}

// neededSettings are the lines of tare.toml that would let an inconclusive gate decide.
func neededSettings(c *history.Changes) (settings []string) {
	const most = 5
	for _, f := range c.Series {
		if !c.Gate.Inconclusive || len(settings) == most {
			break
		}
		if f.IsUndirected() && !slices.Contains(settings, units.DirectionSetting(f.Metric)) {
			settings = append(settings, units.DirectionSetting(f.Metric))
		}
	}
	return settings
}

// ChangesText is a history's changes for a terminal, the latest first.
// store is the --store that an acknowledgement needs, or empty.
func ChangesText(h *history.History, c *history.Changes, store string, colour bool) []byte {
	out := terminal{colour: colour}
	conclusion := ConcludeHistory(h, c)
	headline, lines := conclusion.Headline, changeLines(c, conclusion)
	mood := good
	if !c.Gate.Passed || conclusion.Tone == "bad" {
		mood = bad
	} else if conclusion.Tone == "wary" {
		mood = wary.Bold(true)
	}
	fmt.Fprintln(&out.Builder, strings.Join(append([]string{out.paint(mood, headline)}, lines...), "\n"))
	for _, setting := range neededSettings(c) {
		fmt.Fprintln(&out.Builder, "Set it in tare.toml:", oneLine(setting))
	}
	moods := map[string]lipgloss.Style{"worse": bad, "provisional": wary, "better": good}
	for _, section := range changeSections(h, c, store) {
		heading := out.paint(bold, cmp.Or(oneLine(section.span), section.heading))
		out.printf("\n%s\n", strings.TrimSpace(heading+"  "+oneLine(section.about)))
		var grid [][]string
		for _, r := range section.rows {
			grid = append(grid, []string{
				"  " + out.paint(moods[r.verdict], r.verdict), oneLine(r.name),
				oneLine(r.before), "→", oneLine(r.after), oneLine(r.change), oneLine(r.note),
			})
		}
		writeGrid(&out.Builder, grid, 2, 4, 5)
		if section.more > 0 {
			fmt.Fprintln(&out.Builder, " ", section.leftOut())
		}
		for _, command := range section.commands {
			fmt.Fprintln(&out.Builder, " ", out.paint(faint, oneLine(command)))
		}
	}
	return []byte(out.String())
}

// plainFigure matches a figure whose unit, which a user may have written, means nothing in Markdown.
var plainFigure = regexp.MustCompile(`^[-+×÷0-9.,e]+[%kMG]?( [\p{L}/]+)?$`)

// ChangesMarkdown is a history's changes in GitHub's dialect. All text that users wrote goes into code spans.
func ChangesMarkdown(h *history.History, c *history.Changes, store string) []byte {
	var out markdown
	conclusion := ConcludeHistory(h, c)
	headline, lines := conclusion.Headline, changeLines(c, conclusion)
	out.printf("### %s\n", strings.Join(append([]string{headline}, lines...), "\n\n"))
	for _, setting := range neededSettings(c) {
		out.printf("\nSet it in `tare.toml`: %s\n", out.code(setting))
	}
	optional := func(text string) string {
		if text == "" {
			return ""
		}
		return out.code(text)
	}
	figure := func(text string) string {
		if plainFigure.MatchString(text) {
			return text
		}
		return out.code(text)
	}
	for _, section := range changeSections(h, c, store) {
		heading := cmp.Or(optional(section.span), section.heading)
		out.printf("\n#### %s\n\n", strings.TrimSpace(heading+" "+optional(section.about)))
		var rows [][]string
		for _, r := range section.rows {
			if r.verdict == "worse" {
				r.verdict = "**worse**"
			}
			rows = append(rows, []string{
				r.verdict, out.code(r.name), figure(r.before), figure(r.after), figure(r.change), optional(r.note),
			})
		}
		out.grid([]string{"verdict", "series", "before", "after", "change", "notes"}, "|:--|:--|--:|--:|--:|:--|", rows)
		if section.more > 0 {
			out.printf("\n… %s.\n", section.leftOut())
		}
		for _, command := range section.commands {
			out.printf("\n%s\n", out.code(command))
		}
	}
	return []byte(out.String())
}
