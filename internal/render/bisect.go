package render

import (
	"fmt"
	"math"
	"strings"

	"github.com/tare-bench/tare/bisect"
	"github.com/tare-bench/tare/compare"
)

// mostSkips is how many of the commits that were stepped over get a line.
const mostSkips = 8

var spanHeadings = []string{"commits", "", "change", "95% interval", "", "last subject"}

// BisectText is a bisection for a terminal.
func BisectText(r *bisect.Result, colour bool) []byte {
	out := terminal{colour: colour}
	mood := wary.Bold(true)
	if r.Confirmed {
		mood = good
	}
	headline, advice := bisectConclusion(r)
	out.printf("%s\n%s\n\n", out.paint(mood, headline), advice)
	for _, fact := range bisectFacts(r) {
		fmt.Fprintln(&out.Builder, out.paint(faint, fmt.Sprintf("%-9s", fact[0])), "", oneLine(fact[1]))
	}
	if rows := spanRows(r, oneLine); len(rows) > 0 {
		out.printf("\n")
		out.grid(spanHeadings, rows, 1, 2)
	}
	if len(r.Explain) > 0 {
		out.printf("\n%s\n\n    %s\n", explainLead, explainLine(r.Explain))
	}
	return []byte(out.String())
}

// BisectMarkdown is a bisection in GitHub's dialect.
func BisectMarkdown(r *bisect.Result) []byte {
	var out markdown
	headline, advice := bisectConclusion(r)
	out.printf("### %s\n\n%s\n\n", headline, advice)
	for _, fact := range bisectFacts(r) {
		out.printf("- %s: %s\n", fact[0], out.code(fact[1]))
	}
	if rows := spanRows(r, out.code); len(rows) > 0 {
		out.printf("\n")
		out.grid(spanHeadings, "|:--|--:|--:|:--|:--|:--|", rows)
	}
	if len(r.Explain) > 0 {
		out.printf("\n%s %s\n", explainLead, out.code(explainLine(r.Explain)))
	}
	return []byte(out.String())
}

// bisectConclusion holds no text of a user's.
func bisectConclusion(r *bisect.Result) (headline, advice string) {
	switch c := r.Culprit; r.Outcome {
	case bisect.Found:
		return fmt.Sprintf("FOUND: %.7s made it worse.", c.Commit), "A fresh measurement against its parent confirms it."
	case bisect.Partial:
		return fmt.Sprintf("PARTLY FOUND: %.7s made it worse, but no single commit explains the change.", c.Commit),
			fmt.Sprintf("A fresh measurement against its parent confirms about %.0f%% of the change. The table shows where the rest lies.", 100*c.Share)
	case bisect.Spread:
		return "NOT FOUND: no single commit explains the change.", "It came in several smaller steps, or as a slow climb."
	case bisect.Hidden:
		return fmt.Sprintf("NOT FOUND: the culprit is one of %s, which cannot be told apart.", count(r.Range.Commits, "commit")),
			"The benchmark gives no result at the commits between the range's ends."
	case bisect.Diverged:
		return "NOT FOUND: the good commit's own branch got better.",
			fmt.Sprintf("The bad commit lacks an improvement in %.7s..%.7s.", r.Range.To, r.Range.From)
	case bisect.Unconfirmed:
		return "NOT CONFIRMED: the search ended at a suspect that a fresh measurement could not confirm.", "A larger --budget or a quieter machine may settle it."
	case bisect.Stopped:
		headline = "STOPPED: the search ended early."
		if r.Interrupted {
			headline = "STOPPED: the search was interrupted."
		}
		if r.Range == nil {
			return headline, "It is not yet known whether the bad commit is worse."
		}
		return headline, fmt.Sprintf("The range is not confirmed. To go on, bisect from %.12s to %.12s.", r.Range.From, r.Range.To)
	}
	switch r.Verdict {
	case compare.Unaffected:
		advice = "What differs between them cannot reach the benchmark; --all measures it anyway."
	case compare.Better:
		advice = "It is better."
	case compare.Same:
		advice = "They are the same, within the threshold."
	default:
		return "NOT SEARCHED: tare is unsure whether the bad commit is worse than the good one.", "A larger --budget or a narrower --bench may settle it."
	}
	return "NOT SEARCHED: the bad commit is not worse than the good one.", advice
}

func bisectFacts(r *bisect.Result) (facts [][2]string) {
	add := func(name, format string, args ...any) {
		facts = append(facts, [2]string{name, fmt.Sprintf(format, args...)})
	}
	sized := func(f bisect.Figure) string {
		change, interval := figureCells(f, r.Benchmark.Unit)
		return strings.TrimSuffix(change+" ("+interval+")", " ()")
	}
	if c := r.Culprit; c != nil {
		role := "suspect"
		if r.Confirmed {
			role = "culprit"
		}
		add(role, "%.12s %s (%s)", c.Commit, c.Subject, c.Author)
		add("change", "%s against its parent %.7s", sized(c.Figure), c.Parent)
	}
	if s := r.Range; s != nil && r.Outcome == bisect.Diverged {
		add("range", "%.12s..%.12s, %s: %s without them", s.To, s.From, count(s.Commits, "commit"), sized(s.Figure))
	} else if s != nil {
		add("range", "%.12s..%.12s, %s: %s", s.From, s.To, count(s.Commits, "commit"), sized(s.Figure))
	}
	if r.Benchmark != nil {
		add("benchmark", "%s, %s", strings.TrimPrefix(r.Benchmark.ID, `"" `), r.Benchmark.Metric)
		add("in all", "%s from %.7s to %.7s", sized(*r.Total), r.Good, r.Bad)
	}
	free := 0
	for _, m := range r.Measurements {
		if m.Purpose == bisect.Unaffected {
			free++
		}
	}
	work := fmt.Sprintf("%s in %s", count(len(r.Measurements)-free, "measurement"), Duration(seconds(r.Seconds)))
	if free > 0 {
		work += fmt.Sprintf("; %s needed none", count(free, "step"))
	}
	add("search", "%s", work)
	for _, s := range r.Skipped[:min(mostSkips, len(r.Skipped))] {
		reason := []rune(oneLine(s.Reason))
		if len(reason) > 160 {
			reason = append(reason[:160], '…')
		}
		add("skipped", "%.7s %s", s.Commit, string(reason))
	}
	if more := len(r.Skipped) - mostSkips; more > 0 {
		add("skipped", "%d more", more)
	}
	for _, note := range r.Notes {
		add("note", "%s", note)
	}
	return facts
}

// spanRows shows what each stretch adds, unless one commit is the whole answer. quote sets off a user's text.
func spanRows(r *bisect.Result, quote func(string) string) (rows [][]string) {
	if r.Outcome == bisect.Found || r.Outcome == bisect.Diverged || len(r.Contributions) < 2 {
		return nil
	}
	for _, s := range r.Contributions {
		change, interval := figureCells(s.Figure, r.Benchmark.Unit)
		name, confirmed := fmt.Sprintf("%.7s..%.7s", s.From, s.To), ""
		if s.Commits == 1 {
			name = fmt.Sprintf("%.7s", s.To)
		}
		if s.Confirmed {
			confirmed = "confirmed"
		}
		rows = append(rows, []string{name, fmt.Sprint(s.Commits), change, interval, confirmed, quote(s.Subject)})
	}
	return rows
}

func figureCells(f bisect.Figure, unit string) (change, interval string) {
	change = signedQuantity(*f.Delta, unit)
	if f.Change != nil {
		change = percent(*f.Change)
	}
	switch {
	case f.DeltaLow == nil || f.DeltaHigh == nil:
	case *f.DeltaHigh-*f.DeltaLow <= 1e-9*math.Abs(*f.Delta):
		interval = "exact"
	case f.Low != nil && f.High != nil:
		interval = percent(*f.Low) + " … " + percent(*f.High)
	default:
		interval = signedQuantity(*f.DeltaLow, unit) + " … " + signedQuantity(*f.DeltaHigh, unit)
	}
	return change, interval
}
