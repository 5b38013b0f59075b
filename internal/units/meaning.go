package units

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/report"
)

// A Meaning is what a metric's name and unit say about it.
type Meaning struct {
	// Name is the name without its unit: "decode" for "decode (ms)". A name that is only a unit stays whole.
	Name string
	// Unit is the one that was given, or else the one in the name. It may be empty.
	Unit      string
	Direction report.Direction
	Guess     report.Guess
}

// Interpret decides the unit and the direction of a metric that is to be judged. The name is the metric's, or a
// column's title, and not that of a benchmark. Either argument may be empty.
//
// A unit comes before a name, so a "score" in "ms" is a time. vocabulary.go lists the words.
//
//   - Known: a time or a size is lower when better, and a rate higher.
//   - Likely higher: a rate without its "per" (rows_s), a speed or a merit (speedup), and a yield (B/cycle).
//   - Likely lower: a rate of mishaps (errors/s), a cost (latency), and any word that says nothing (probes/op).
//   - Doubtful: a vague word (score), words that point both ways (time_saved_ms), and a rate of what
//     work uses up (allocs/s), since faster code has more of that in a second.
//
// The direction is None only with the guess Doubtful.
func Interpret(name, unit string) Meaning {
	m := Meaning{Name: name, Unit: unit}
	title := splitTitle(name)
	if unit == "" || unit == title.unit {
		m.Name = cmp.Or(title.name, name)
		m.Unit = title.unit
	}
	q := parseUnit(m.Unit)
	m.Direction, m.Guess = q.direction(words(m.Name))
	if m.Guess == "" && (q.assumed || unit == "" && title.assumed) {
		m.Guess = report.Likely
	}
	return m
}

// DirectionOfResult is for a format with one value for each name, where that may be a benchmark's ("sort/1000")
// or a metric's ("error rate"). The name counts only by the noun that ends it, and only where the unit leaves room.
func DirectionOfResult(name, unit string) (report.Direction, report.Guess) {
	m := Interpret("", unit)
	title := splitTitle(name)
	all := words(title.name)
	switch {
	case unit == "" && title.unit != "":
		m = Interpret(name, "")
		return m.Direction, cmp.Or(m.Guess, report.Likely)
	case len(all) == 0:
	case m.Guess == "":
		// "errors", "dropped frames" and "error rate" are counted, where "parse errors" may be work.
		counted := mishaps[all[0]] && (!isSingular(all[0]) || slices.Contains(all, "rate"))
		if counted && parseUnit(unit).rate {
			return report.Lower, report.Likely
		}
		// A throughput in "MB" is likely one in each second, and no size.
		if q := parseUnit(unit); q.kind == size && !q.rate && len(q.per) == 0 && speeds[all[len(all)-1]] {
			return doubtful()
		}
	case leaning(words(unit)) == "":
		noun := all[len(all)-1:]
		if vague[noun[0]] && len(all) > 1 {
			noun = all[len(all)-2:]
		}
		m.Direction, m.Guess = parseUnit(unit).direction(noun)
	}
	return m.Direction, m.Guess
}

// Secondary is the meaning of a metric that stands beside a case's primary one. Such a metric is judged only
// if its unit is a time, a size or a rate: a name alone must not make it fail the gate.
func (m Meaning) Secondary() Meaning {
	q := parseUnit(m.Unit)
	if m.Guess == report.Doubtful || m.Guess == report.Likely && !q.rate {
		m.Direction = report.None
		m.Guess = ""
	}
	return m
}

// direction weighs a unit first, and the words of the metric's name where that leaves room.
func (q quantity) direction(name []string) (report.Direction, report.Guess) {
	all := slices.Concat(name, q.words)
	switch {
	case q.rate && q.kind == duration:
		return doubtful() // a share of the time, spent well or badly
	case q.rate:
		return q.rateDirection(name)
	case q.kind != duration && budgets.endsOneOf(q.per):
		return q.yieldDirection()
	case q.kind == duration && spared.endsOneOf(name, q.label()):
		return doubtful()
	case q.kind == size && (spared.endsOneOf(name, q.label()) || speeds.endsOneOf(name, q.label())):
		return doubtful()
	case q.kind != other:
		return report.Lower, ""
	}
	// A bare "ops" or "rows" may be what was done in a second, or what had to be done.
	if word := slices.Compact(slices.Clone(all)); len(word) == 1 && countables[word[0]] && !q.divided {
		return doubtful()
	}
	// A unit such as "cycles" says more than the name of what was measured in it.
	if direction := leaning(q.words); direction != "" {
		return assume(direction)
	}
	if direction := leaning(all); direction != "" {
		return assume(direction)
	}
	// What benchmarks count is mostly a cost, and so is a bare number under the name of some work.
	// The unit "unit" is asv's for a figure that could be anything.
	if !vague.hasAny(all) && !slices.Equal(q.words, []string{"unit"}) {
		return report.Lower, report.Likely
	}
	return doubtful()
}

// rateDirection tells a rate of work from one of mishaps, and from one of what work uses up.
func (q quantity) rateDirection(name []string) (report.Direction, report.Guess) {
	counted := slices.Concat(name, q.words)
	// In "error_path (ops/s)" the name is that of the work. In "errors (ops/s)" it is what was counted.
	if operations.endsOneOf(q.words) && !slices.Contains(name, "rate") {
		counted = slices.Concat(slices.DeleteFunc(slices.Clone(name), isSingular), q.words)
	}
	switch {
	case mishaps.hasAny(counted) && negations.hasAny(slices.Concat(name, q.words)):
		return doubtful()
	case overheads.hasAny(counted), costs.endsOneOf(q.words):
		return doubtful() // faster code has more of these in a second
	case mishaps.hasAny(counted):
		return report.Lower, report.Likely
	}
	return report.Higher, ""
}

// yieldDirection is for an amount that is got for some cost.
func (q quantity) yieldDirection() (report.Direction, report.Guess) {
	unwanted := mishaps.hasAny(q.words) || overheads.hasAny(q.words) || costs.hasAny(q.words)
	if unwanted && !instructions.endsOneOf(q.words) {
		return doubtful()
	}
	return report.Higher, report.Likely
}

func isSingular(word string) bool {
	return !strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ed")
}

// leaning is the way that some words point: None if they point both ways, and "" if they point neither.
func leaning(words []string) report.Direction {
	good := speeds.hasAny(words) || merits.hasAny(words)
	bad := mishaps.hasAny(words) || overheads.hasAny(words) || costs.hasAny(words)
	switch {
	case good && bad, bad && (negations.hasAny(words) || spared.hasAny(words) || measures.hasAny(words)):
		return report.None
	case good:
		return report.Higher
	case bad:
		return report.Lower
	}
	return ""
}

func assume(direction report.Direction) (report.Direction, report.Guess) {
	if direction == report.None {
		return doubtful()
	}
	return direction, report.Likely
}

func doubtful() (report.Direction, report.Guess) { return report.None, report.Doubtful }
