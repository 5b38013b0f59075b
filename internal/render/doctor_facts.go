package render

// This file puts the result of tare doctor into words.

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/doctor"
	"github.com/tare-bench/tare/report"
)

// doctorExamples is how many names or notes stand for a longer list, and longestExample the most bytes of one.
const doctorExamples, longestExample = 2, 200

// A doctorFact is the answer to one question.
type doctorFact struct {
	label string
	lines []prose
}

// doctorFacts has every name and note if full is set.
func doctorFacts(r *doctor.Result, full bool) []doctorFact {
	facts := []doctorFact{
		{"Methods", methodLines(r)},
		{"Resolution", resolutionLines(r, full)},
		{"Time", forecastLines(r.Forecast)},
		{"Looked at", lookedAtLines(r)},
		{"Left out", leftOutLines(r, full)},
		{"Notes", doctorNotes(r.Notes, full)},
	}
	return slices.DeleteFunc(facts, func(f doctorFact) bool { return len(f.lines) == 0 })
}

// doctorHeadline holds no text of a user's.
func doctorHeadline(r *doctor.Result) (headline, tone string) {
	cases := map[doctor.ProblemKind]int{}
	for _, p := range r.Problems {
		cases[p.Kind] += len(p.Cases)
	}
	var parts []string
	for _, kind := range []struct {
		doctor.ProblemKind
		words string
	}{
		{doctor.Broken, "broken"}, {doctor.Slow, "too slow"}, {doctor.Noisy, "too noisy"},
		{doctor.Growing, "slower with more iterations"}, {doctor.Crowded, "unable to run beside a copy"},
	} {
		if n := cases[kind.ProblemKind]; n > 0 {
			parts = append(parts, count(n, "case")+" "+kind.words)
		}
	}
	isLeftOut := func(note report.Note) bool { return note.Kind == report.LeftOut }
	unknown := namesWhere(r, func(c doctor.Case) bool { return c.Status == report.Unmeasured })
	switch {
	case len(parts) > 0:
		return "PROBLEMS: " + strings.Join(parts, ", ") + ".", "bad"
	case r.Interrupted:
		return "STOPPED: no problem was found until then.", "wary"
	case len(namesWithNoise(r, doctor.MachineNoise)) > 0:
		return "NOISY MACHINE: no benchmark is at fault, but some cannot be held to the tolerance here.", "wary"
	case r.Resolution == nil:
		return "UNSURE: no case had enough rounds to show its noise.", "wary"
	case len(namesWithNoise(r, doctor.UnprovedNoise)) > 0:
		return "UNSURE: " + count(len(namesWithNoise(r, doctor.UnprovedNoise)), "case") + " may be too noisy.", "wary"
	case r.WholeBudgetSeconds > 0 || len(unknown) > 0 || slices.ContainsFunc(r.Notes, isLeftOut):
		return fmt.Sprintf("PARTLY CHECKED: no problem so far, after calling %d of %s and measuring the noise of %s.",
			r.Benchmarks-len(r.Unseen), count(r.Benchmarks, "benchmark"), count(r.Resolution.Cases, "case")), "wary"
	}
	return "NO PROBLEMS FOUND.", "good"
}

var methodMeanings = map[doctor.MethodName]string{
	doctor.MethodName(report.SameCPU):     "pairing on one CPU",
	doctor.MethodName(report.AllCPUs):     "pairing on all CPUs",
	doctor.MethodName(report.Alternating): "alternating",
	doctor.MethodName(report.InTurn):      "one side at a time",
	doctor.Layouts:                        "varied code layouts",
	doctor.Watching:                       "watching opened files",
	doctor.Counters:                       "event counters",
}

func methodLines(r *doctor.Result) []prose {
	var available []string
	var missing []prose
	for _, m := range r.Methods {
		switch meaning := methodMeanings[m.Name]; {
		case !m.Available:
			missing = append(missing, prosef("No %s: %s.", meaning, quoted(m.Reason)))
		case m.Cases > 0:
			available = append(available, fmt.Sprintf("%s (%s)", meaning, count(m.Cases, "case")))
		default:
			available = append(available, meaning)
		}
	}
	first := prosef("This machine allows %s. It runs %s at once.",
		strings.Join(available, ", "), count(r.Machine.Lanes, "pair"))
	return append([]prose{first}, missing...)
}

func sizeOfChange(fraction float64) string {
	if fraction >= 0.0995 {
		return fmt.Sprintf("%.0f%%", 100*fraction)
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", max(0.1, 100*fraction)), ".0") + "%"
}

func resolutionLines(r *doctor.Result, full bool) []prose {
	lines := []prose{"Not known, since no case had enough rounds."}
	if sum := r.Resolution; sum != nil {
		lines[0] = prosef("A default run can prove a slowdown of %s in a typical case, and of %s in the worst (%s). "+
			"The threshold for reporting one is %s.", sizeOfChange(sum.Typical), sizeOfChange(sum.Worst),
			quoted(clipped(sum.WorstCase, longestExample)), sizeOfChange(sum.Threshold))
	}
	if noise := r.Machine.Noise; noise != nil {
		lines = append(lines, prosef("Without pairing, two timings of the same work differ by %s on this machine.",
			sizeOfChange(*noise)))
	}
	if names := namesWithNoise(r, doctor.MachineNoise); len(names) > 0 {
		lines = append(lines, prosef("That noise keeps %s beyond the tolerance (%s). "+
			"Try a quieter machine before you change any setting.", count(len(names), "case"), examplesOf(names, full)))
	}
	if names := namesWithNoise(r, doctor.UnprovedNoise); len(names) > 0 {
		lines = append(lines, prosef("%s may be too noisy (%s). Narrow the run with %s for enough rounds to tell.",
			count(len(names), "case"), examplesOf(names, full), quoted("--bench")))
	}
	return lines
}

func namesWithNoise(r *doctor.Result, noise doctor.Noise) []string {
	return namesWhere(r, func(c doctor.Case) bool { return c.Noise == noise })
}

func namesWhere(r *doctor.Result, holds func(doctor.Case) bool) (names []string) {
	for _, c := range r.Cases {
		if holds(c) {
			names = append(names, c.Name)
		}
	}
	return names
}

func examplesOf(names []string, full bool) string {
	var shown []string
	for i, name := range names {
		if i == doctorExamples && !full {
			return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-i)
		}
		shown = append(shown, quoted(clipped(name, longestExample)))
	}
	return strings.Join(shown, ", ")
}

// roughly writes a forecast no more exactly than it is known.
func roughly(length float64) string {
	d := seconds(length)
	switch {
	case d >= 2*time.Minute:
		d = d.Round(time.Minute)
	case d >= 20*time.Second:
		d = d.Round(10 * time.Second)
	}
	return Duration(d)
}

func forecastLines(f *doctor.Forecast) []prose {
	if f == nil {
		return nil
	}
	everything := prosef("A change that reaches every benchmark takes about %s, without compiling.",
		roughly(f.EverythingSeconds))
	if f.Shards > 1 {
		everything += prosef(" Split that into %d shards (%s).", f.Shards, quoted(fmt.Sprintf("--shard I/%d", f.Shards)))
	}
	if f.Guessed > 0 {
		everything += prosef(" The cost of %s is a guess.", count(f.Guessed, "benchmark"))
	}
	if f.TypicalSeconds == f.EverythingSeconds {
		return []prose{everything + " A typical change may take as long."}
	}
	changes := "edits to one package"
	if f.Basis == doctor.RecentCommits {
		changes = count(f.Changes, "recent commit")
	}
	typical := prosef("A typical change takes up to %s. That is the median of %s, "+
		"with all benchmarks of the packages that use the changed ones.", roughly(f.TypicalSeconds), changes)
	return []prose{typical, everything}
}

func lookedAtLines(r *doctor.Result) []prose {
	rounds := namesWhere(r, func(c doctor.Case) bool { return c.Spread != nil })
	return []prose{prosef("Called %d of %s, with %s, and measured the noise of %d. That took %s, after %s of building.",
		r.Benchmarks-len(r.Unseen), count(r.Benchmarks, "benchmark"), count(len(r.Cases), "case"), len(rounds),
		Duration(seconds(r.MeasureSeconds)), Duration(seconds(r.BuildSeconds)))}
}

func leftOutLines(r *doctor.Result, full bool) (lines []prose) {
	add := func(format, noun string, names []string) {
		if len(names) > 0 {
			lines = append(lines, prosef(format, count(len(names), noun), examplesOf(names, full)))
		}
	}
	unseen := map[bool][]string{}
	for _, b := range r.Unseen {
		unseen[b.Begun] = append(unseen[b.Begun], b.Name)
	}
	withStatus := func(status report.Status) []string {
		return namesWhere(r, func(c doctor.Case) bool { return c.Status == status })
	}
	add("Called, but not waited for: %s (%s).", "benchmark", unseen[true])
	add("Not called: %s (%s).", "benchmark", unseen[false])
	add("Noise not measured: %s (%s).", "case",
		namesWhere(r, func(c doctor.Case) bool { return c.Status == report.Measured && c.Spread == nil }))
	add("Skipped themselves: %s (%s).", "case", withStatus(report.Skipped))
	add("Gave no result when run again: %s (%s).", "case", withStatus(report.Unmeasured))
	if r.WholeBudgetSeconds > 0 {
		lines = append(lines, prosef("To look at all, add %s. To look at a part, use %s. %s lists every name.",
			quoted("--budget "+Duration(seconds(r.WholeBudgetSeconds))), quoted("--bench"), quoted("--full")))
	}
	return lines
}

func doctorNotes(notes report.Notes, full bool) (lines []prose) {
	for i, note := range notes {
		if i == doctorExamples && !full {
			return append(lines, prosef("%s shows %s.", quoted("--full"), count(len(notes)-i, "more note")))
		}
		lines = append(lines, prose(quoted(note.Text)))
	}
	return lines
}
