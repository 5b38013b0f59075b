package render

// This file says what to do next.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
)

// An advice is something that the reader can do, with the command or setting to copy.
type advice struct {
	// lead is in tare's own words, and ends where the command begins.
	lead    string
	command string
}

func (a advice) String() string { return a.lead + " " + a.command }

// nextSteps returns what to do about the outcome, the most useful first.
func (d *digest) nextSteps() []advice {
	steps := slices.Concat(d.regressionSteps(), d.breakageSteps(), d.directionSteps())
	switch {
	case d.Design != compare.Paired:
		steps = append(steps, d.pairingSteps()...)
	case d.outcome() == stopped:
		steps = append(steps, advice{"To get a verdict, let the run finish:", d.again()})
	case d.Gate.Inconclusive && len(d.directionSteps()) == 0:
		steps = append(steps, d.remedy())
	case len(d.withStanding(refused)) > 0 || d.Gate.Passed && len(d.withStanding(suspect))+len(d.tooNoisy()) > 0:
		steps = append(steps, d.decidingSteps()...)
	}
	return steps
}

func (d *digest) regressionSteps() (steps []advice) {
	if commands := d.explainCommands(); len(commands) > 0 {
		steps = append(steps, advice{explainLead, commands[0]})
	}
	if d.Design == compare.Paired && len(d.withStanding(regressed)) > 0 {
		lead := "If it is intended, accept it in tare.toml, or for one run:"
		steps = append(steps, advice{lead, d.again("--accept", "REASON")})
	}
	return steps
}

func (d *digest) breakageSteps() []advice {
	if len(d.withStanding(broken)) == 0 || d.Design != compare.Paired {
		return nil
	}
	return []advice{{"Once it is mended, measure again:", d.again()}}
}

// directionSteps say which metrics need a direction before there can be an answer.
func (d *digest) directionSteps() (steps []advice) {
	const lead = `Say which way is better, "higher" or "lower", at the top of tare.toml:`
	for _, e := range d.entries {
		if e.Undirected == "" || !e.gates() || len(steps) == mostNamed {
			continue
		}
		if step := (advice{lead, oneLine(units.DirectionSetting(e.Undirected))}); !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	return steps
}

// pairingSteps give the command that would settle what runs made at different times cannot.
func (d *digest) pairingSteps() []advice {
	isOpen := func(e entry) bool {
		return e.Verdict == compare.Unsure && e.Undirected == "" || !d.Gate.Inconclusive && d.isLeftOpen(e)
	}
	switch {
	case len(d.withStanding(regressed)) > 0:
		return []advice{{"To confirm it, measure the two versions together:", abCommand(d.Analysis)}}
	case d.outcome() == passed && slices.ContainsFunc(d.entries, isOpen):
		return []advice{{"To decide the unsure ones too, measure the two versions together:", abCommand(d.Analysis)}}
	case slices.ContainsFunc(d.entries, isOpen):
		return []advice{{"To decide, measure the two versions together:", abCommand(d.Analysis)}}
	}
	return nil
}

// decidingSteps name the budget that would decide the unsure cases.
func (d *digest) decidingSteps() []advice {
	if d.Run == nil || d.Summary.SecondsNeeded == 0 {
		return nil
	}
	budget := max(2*d.Run.Seconds, d.Run.Seconds+d.Summary.SecondsNeeded)
	return []advice{{"To decide the unsure ones too:", d.again("--budget", typedBudget(budget))}}
}

// remedy names a budget that should conclude the run, and the shards that would do so in the present one.
func (d *digest) remedy() advice {
	r := d.Run
	if r == nil {
		return advice{"To conclude, measure again with a larger --budget:", d.again()}
	}
	budget := max(1, cmp.Or(r.BudgetSeconds, r.Seconds))
	needed := d.budgetToConclude(budget)
	how := "measure for longer"
	shards := max(1, r.Merged) * int(math.Ceil(min(needed/budget, 1e6)))
	// Shards are dealt whole top-level benchmarks, and one shard cannot know the needs of the rest.
	if r.Shard == nil && shards <= r.Benchmarks {
		how += fmt.Sprintf(", or in %d shards (--shard I/%[1]d) of %s each", shards, typedBudget(budget))
	}
	lead := "To conclude, " + how + ":"
	if r.Seconds < budget/2 {
		lead = "The notes say why. If time was short, " + how + ":"
	}
	return advice{lead, d.again("--budget", typedBudget(needed))}
}

// budgetToConclude is the seconds that should do where so many have not.
// The projection is rough, and a second inconclusive run costs more than time to spare.
func (d *digest) budgetToConclude(budget float64) float64 {
	return max(2*budget, budget+1.5*d.Summary.SecondsToConclude)
}

// typedBudget rounds seconds up to a time that is easy to type.
func typedBudget(length float64) string {
	d := seconds(length)
	step := time.Second
	if d > 2*time.Minute {
		step = time.Minute
	} else if d > 20*time.Second {
		step = 10 * time.Second
	}
	return Duration((d + step - 1).Truncate(step))
}

// again is the command that repeats a paired run, with one more flag and its value, if given.
func (d *digest) again(flag ...string) string {
	var arguments []string
	if d.Run != nil {
		arguments = d.Run.Arguments
	}
	// What follows "--" is for the test binary.
	end := slices.Index(arguments, "--")
	if end < 0 {
		end = len(arguments)
	}
	own := slices.Clone(arguments[:end])
	for len(flag) > 0 && slices.Contains(own, flag[0]) {
		earlier := slices.Index(own, flag[0])
		own = slices.Delete(own, earlier, min(earlier+2, len(own)))
	}
	return explainLine(slices.Concat([]string{"tare", "ab"}, own, flag, arguments[end:]))
}
