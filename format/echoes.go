package format

import (
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/dotted"
	"github.com/tare-bench/tare/report"
)

// lesserForms end the names of the formats in which a harness repeats what its main one has, the fullest first.
var lesserForms = []string{"-csv", "-text", "-markdown"}

// formOf returns a format's harness, and its rank among that harness's formats. The fullest has 0.
func formOf(format string) (harness string, rank int) {
	switch format {
	case criterionDir, "cargo-criterion":
		return "criterion", 0
	case "jmh-csv": // it has only the scores, where the log has the iterations
		return "jmh", len(lesserForms)
	}
	for i, ending := range lesserForms {
		if harness, ok := strings.CutSuffix(format, ending); ok {
			return harness, i + 1
		}
	}
	return format, 0
}

// dropEchoes keeps a run's log or table from counting as a second run beside its JSON, with which it would agree
// perfectly. What only the lesser form has is kept, above all that a benchmark has failed.
func (r *reader) dropEchoes() {
	byRank := slices.Clone(r.parts)
	rank := func(part *report.Report) int {
		_, rank := formOf(r.formatOf[part])
		return rank
	}
	slices.SortStableFunc(byRank, func(a, b *report.Report) int { return rank(a) - rank(b) })
	if len(byRank) == 0 || rank(byRank[0]) == rank(byRank[len(byRank)-1]) {
		return
	}
	// fuller has the cases of the ranks that are done, by harness and name.
	fuller := map[[2]string][]*report.Case{}
	contexts := map[string]report.Context{}
	done := 0
	for i, part := range byRank {
		for ; done < i && rank(byRank[done]) < rank(part); done++ {
			earlier := byRank[done]
			harness, _ := formOf(r.formatOf[earlier])
			contexts[harness] = earlier.Context
			for k := range earlier.Cases {
				key := [2]string{harness, earlier.Cases[k].Name}
				fuller[key] = append(fuller[key], &earlier.Cases[k])
			}
		}
		harness, _ := formOf(r.formatOf[part])
		before := len(part.Cases)
		part.Cases = slices.DeleteFunc(part.Cases, func(c report.Case) bool {
			return absorb(fuller[[2]string{harness, c.Name}], &c, harness)
		})
		if len(part.Cases) < before {
			part.Context = contexts[harness]
			r.notes.Addf(report.LeftOut, "results in the %s format are also there in a fuller one, "+
				"and were not counted as another run", r.formatOf[part])
		}
	}
	r.parts = slices.DeleteFunc(r.parts, func(part *report.Report) bool { return len(part.Cases) == 0 })
}

// absorb reports whether one of some namesakes is the same benchmark as c, and hands it c's failure.
func absorb(namesakes []*report.Case, c *report.Case, harness string) bool {
	i := slices.IndexFunc(namesakes, func(full *report.Case) bool { return echoes(c, full) })
	if i < 0 {
		return false
	}
	// hyperfine's log only warns of the exit statuses, which its JSON has.
	knowsBetter := harness == "hyperfine" && namesakes[i].Params[report.ExitStatusParam] != ""
	if c.Status == report.Failed && !knowsBetter {
		namesakes[i].Status, namesakes[i].Message = c.Status, c.Message
	}
	return true
}

// echoes allows for what a log leaves out, such as a test's module or a command's parameters.
func echoes(c, full *report.Case) bool {
	if !dotted.Shortens(c.Group, full.Group) {
		return false
	}
	threads, fullThreads := c.Trait(report.ThreadsTrait), full.Trait(report.ThreadsTrait)
	if threads != "" && fullThreads != "" && threads != fullThreads {
		return false
	}
	// Criterion's folder has no targets: one benchmark overwrites another of its name.
	for key, value := range c.Undistinguished(report.ThreadsTrait, report.TargetTrait, report.CrateTrait).Params {
		if full.Params[key] != value {
			return false
		}
	}
	return true
}
