package render

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/tare-bench/tare/history"
	detector "github.com/tare-bench/tare/internal/history/steps"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A changeSection is a group of steps, or all drifts. Its strings are not yet escaped.
type changeSection struct {
	// span is the range of commits, and "" for the drifts.
	span, about string
	rows        []changeRow
	commands    []string
}

type changeRow struct{ verdict, name, before, after, change, note string }

func briefCommit(id string) string {
	if len(id) >= 40 && git.IsHash(id) {
		return id[:10]
	}
	return id
}

func newChangeRow(f history.Findings, s history.Shift, acknowledged string, notes ...string) changeRow {
	show := func(value float64) string {
		if unit, factor := units.Canonical(f.Unit); f.Ratio {
			return fmt.Sprintf("×%.3f", value)
		} else if unit == units.Time || unit == units.Rate {
			return quantity(value*factor, unit)
		}
		return quantity(value, f.Unit)
	}
	r := changeRow{verdict: s.Verdict, name: f.Name, before: show(s.Before), after: show(s.After)}
	if r.before == r.after {
		r.before, r.after = fmt.Sprintf("%.10g", s.Before), fmt.Sprintf("%.10g", s.After)
	}
	if s.Change == nil {
		r.change = signedQuantity(s.After-s.Before, f.Unit)
	} else if r.change = percent(*s.Change); r.change == "0.0%" {
		r.change = fmt.Sprintf("%+.1g%%", 100**s.Change)
	}
	if s.Undirected {
		notes = append(notes, "direction unknown")
	}
	if acknowledged != "" {
		notes = append(notes, "acknowledged: "+acknowledged)
	}
	r.note = strings.Join(notes, "; ")
	return r
}

// changeSections gives the commands that it suggests a --store, unless store is empty.
func changeSections(h *history.History, c *history.Changes, store string) (sections []changeSection) {
	for _, g := range c.Groups {
		from, to := briefCommit(g.From.ID), briefCommit(g.To.ID)
		section := changeSection{span: from + ".." + to, about: g.To.Subject}
		if !g.To.Time.IsZero() {
			section.about = strings.TrimSpace(g.To.Time.Format("2006-01-02") + " " + g.To.Subject)
		}
		var worst *history.Findings
		largest := -1.0
		for _, member := range g.Steps {
			f := &c.Series[member.Series]
			step, notes := f.Changes[member.Step], []string(nil)
			if step.Provisional {
				notes = append(notes, "provisional")
			}
			if step.From != g.From.ID || step.To != g.To.ID {
				notes = append(notes, "in "+briefCommit(step.From)+".."+briefCommit(step.To))
			}
			section.rows = append(section.rows, newChangeRow(*f, step.Shift, step.Acknowledged, notes...))
			size := 0.0
			if step.Change != nil {
				size = max(*step.Change, -*step.Change)
			}
			if step.Verdict == "worse" && step.Acknowledged == "" && size > largest {
				worst, largest = f, size
			}
		}
		// The history has only the commits that were measured, so there may be others between any two.
		if worst != nil {
			if command := BisectCommand(worst.Key, g.From.ID, g.To.ID, h.Table); command != "" {
				section.commands = append(section.commands, command)
			}
		}
		if worst != nil && !h.Table {
			section.commands = append(section.commands, ackCommand(to, store))
		}
		sections = append(sections, section)
	}
	var drifts changeSection
	for _, f := range c.Series {
		for _, d := range slices.Backward(f.Drifts) {
			drifts.rows = append(drifts.rows, newChangeRow(f, d.Shift, d.Acknowledged, "over "+briefCommit(d.From)+".."+briefCommit(d.To)))
		}
	}
	if len(drifts.rows) > 0 {
		sections = append(sections, drifts)
	}
	rank := map[string]int{"better": 1, "moved": 2}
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

// changeConclusion returns the headline, the lines below it, and whether anything got worse. All are tare's own words.
func changeConclusion(h *history.History, c *history.Changes) (headline string, lines []string, worse bool) {
	tally := map[string]int{}
	for i, f := range c.Series {
		for _, step := range f.Changes {
			if step.Undirected {
				tally["undirected"]++
			}
			if tally[step.Verdict]++; step.Verdict == "worse" && step.Acknowledged != "" {
				tally["acknowledged"]++
			} else if step.Verdict == "worse" && step.Provisional {
				tally["provisional"]++
			}
		}
		for _, d := range f.Drifts {
			if tally["drift"]++; d.Verdict == "worse" {
				tally["worse drift"]++
			}
		}
		if len(h.Series[i].Values) < detector.Fewest {
			tally["short"]++
		}
	}
	var parts, aside []string
	for _, state := range []string{"provisional", "acknowledged"} {
		if tally[state] > 0 {
			aside = append(aside, fmt.Sprint(tally[state], " ", state))
		}
	}
	if n := tally["worse"]; len(aside) > 0 {
		parts = append(parts, count(n, "worse step")+" ("+strings.Join(aside, ", ")+")")
	} else if n > 0 {
		parts = append(parts, count(n, "worse step"))
	}
	for _, kind := range [][2]string{{"better", "better step"}, {"moved", "other step"}, {"drift", "drift"}} {
		if tally[kind[0]] > 0 {
			parts = append(parts, count(tally[kind[0]], kind[1]))
		}
	}
	if n := tally["worse drift"]; n > 0 {
		parts[len(parts)-1] += fmt.Sprintf(" (%d worse)", n)
	}
	points := map[bool]string{true: "row", false: "commit"}[h.Table]
	headline = fmt.Sprintf("%s in %d series over %s.", cmp.Or(strings.Join(parts, ", "), "No step or drift"), len(c.Series), count(len(h.Commits), points))
	if c.Gate.Inconclusive {
		lines = append(lines, "Inconclusive: a metric moved, and it is not known which way is better.")
	} else if !c.Gate.Passed {
		lines = append(lines, "The gate failed on "+count(len(c.Gate.Reasons), "finding")+".")
	}
	if n := tally["short"]; n == len(c.Series) {
		headline = fmt.Sprintf("Too early to tell: a series needs %d points to show a step, and none has them.", detector.Fewest)
	} else if n > 0 {
		lines = append(lines, fmt.Sprintf("Too short to show a step, with fewer than %d points: %d series.", detector.Fewest, n))
	}
	return headline, lines, tally["worse"] > tally["acknowledged"] || tally["undirected"] > 0 ||
		tally["worse drift"] > 0 || tally["short"] == len(c.Series)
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

const driftHeading = "Drifts, which no one commit explains"

// ChangesText is a history's changes for a terminal, the latest first.
// store is the --store that an acknowledgement needs, or empty.
func ChangesText(h *history.History, c *history.Changes, store string, colour bool) []byte {
	out := terminal{colour: colour}
	headline, lines, worse := changeConclusion(h, c)
	mood := good
	if !c.Gate.Passed {
		mood = bad
	} else if worse {
		mood = wary.Bold(true)
	}
	fmt.Fprintln(&out.Builder, strings.Join(append([]string{out.paint(mood, headline)}, lines...), "\n"))
	for _, setting := range neededSettings(c) {
		fmt.Fprintln(&out.Builder, "Set it in tare.toml:", oneLine(setting))
	}
	moods := map[string]lipgloss.Style{"worse": bad, "better": good}
	for _, section := range changeSections(h, c, store) {
		out.printf("\n%s\n", strings.TrimSpace(out.paint(bold, cmp.Or(oneLine(section.span), driftHeading))+"  "+oneLine(section.about)))
		var grid [][]string
		for _, r := range section.rows {
			grid = append(grid, []string{"  " + out.paint(moods[r.verdict], r.verdict), oneLine(r.name), r.before, "→", r.after, r.change, oneLine(r.note)})
		}
		writeGrid(&out.Builder, grid, 2, 4, 5)
		for _, command := range section.commands {
			fmt.Fprintln(&out.Builder, " ", out.paint(faint, oneLine(command)))
		}
	}
	return []byte(out.String())
}

// ChangesMarkdown is a history's changes in GitHub's dialect. All text that users wrote goes into code spans.
func ChangesMarkdown(h *history.History, c *history.Changes, store string) []byte {
	var out markdown
	headline, lines, _ := changeConclusion(h, c)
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
	for _, section := range changeSections(h, c, store) {
		out.printf("\n#### %s\n\n", strings.TrimSpace(cmp.Or(optional(section.span), driftHeading)+" "+optional(section.about)))
		var rows [][]string
		for _, r := range section.rows {
			if r.verdict == "worse" {
				r.verdict = "**worse**"
			}
			rows = append(rows, []string{r.verdict, out.code(r.name), r.before, r.after, r.change, optional(r.note)})
		}
		out.grid([]string{"verdict", "series", "before", "after", "change", "notes"}, "|:--|:--|--:|--:|--:|:--|", rows)
		for _, command := range section.commands {
			out.printf("\n%s\n", out.code(command))
		}
	}
	return []byte(out.String())
}
