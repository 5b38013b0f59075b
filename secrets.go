package tare

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// A job works with names and messages as they are, since it must find and run what
// they name. This file has the places at which they lose their secrets: on their way
// into a comparison, to the caller's Progress, and out as a result or an error.

// newBlanker knows the variables that tare inherited, and all that the options add.
func newBlanker(o ABOptions) *secret.Blanker {
	env := slices.Concat(o.Build.Env, o.Base.Build.Env, o.Head.Build.Env)
	for _, variant := range o.Variants {
		env = append(env, variant.Env...)
	}
	return secret.Inherited(env...)
}

// startBlanking gives a new job its blanker, and puts that before the caller's Progress.
func (j *job) startBlanking() {
	j.blanker = newBlanker(j.ABOptions)
	j.Progress = blankProgress(j.blanker, j.Progress)
}

func blankProgress(b *secret.Blanker, tell func(Progress)) func(Progress) {
	return func(p Progress) {
		b.Document(&p)
		tell(p)
	}
}

func blankNotes(b *secret.Blanker, tell func(string)) func(string) {
	return func(note string) {
		if tell != nil {
			tell(b.Text(note))
		}
	}
}

func (j *job) hide(text string) string { return j.blanker.Text(text) }

// blankSides blanks two reports that are about to be compared, and returns them.
func (j *job) blankSides(base, head *report.Report) (_, _ *report.Report) {
	j.blanker.Reports(base, head)
	return base, head
}

// blankResult is deferred by AB.
func (j *job) blankResult(a **compare.Analysis, err *error) {
	blankAnalysis(j.blanker, *a)
	*err = j.blanker.Error(*err)
}

// blankDocument is deferred by a job whose result names no case twice. The result may be nil.
func blankDocument[D any](b *secret.Blanker, result **D, err *error) {
	b.Document(*result)
	*err = b.Error(*err)
}

// blankAnalysis keeps the cases apart, and their IDs in step with their names. It takes nil too.
func blankAnalysis(b *secret.Blanker, a *compare.Analysis) {
	if a == nil {
		return
	}
	cases, reasons := a.Cases, slices.Clone(a.Gate.Reasons)
	a.Cases, a.Gate.Reasons = nil, nil
	b.Document(a)
	a.Cases, a.Gate.Reasons = cases, reasons

	identities := make([]*report.Identity, len(cases))
	for i, c := range cases {
		identities[i] = &report.Identity{Group: c.Group, Name: c.Name, Params: c.Params}
	}
	b.Identities(identities)
	newIDs := make(map[string]string, len(reasons))
	for _, reason := range reasons {
		_, id, _ := strings.Cut(reason, ": ")
		newIDs[id] = ""
	}
	for i, identity := range identities {
		c, oldID := &cases[i], cases[i].ID
		c.ID, c.Group, c.Name, c.Params = "", "", "", nil
		b.Document(c)
		c.ID, c.Group, c.Name, c.Params = identity.ID(), identity.Group, identity.Name, identity.Params
		if _, isReason := newIDs[oldID]; isReason {
			newIDs[oldID] = c.ID
		}
	}
	for i, reason := range reasons {
		if verdict, id, _ := strings.Cut(reason, ": "); newIDs[id] != "" {
			reasons[i] = verdict + ": " + newIDs[id]
		} else {
			reasons[i] = b.Text(reason)
		}
	}
}

// blankCoverage keeps the sub-benchmarks apart. It takes nil too.
func blankCoverage(b *secret.Blanker, c *plan.Coverage) {
	for i := 0; c != nil && i < len(c.Benchmarks); i++ {
		subs := c.Benchmarks[i].Subs
		identities := make([]*report.Identity, len(subs))
		for k, sub := range subs {
			identities[k] = &report.Identity{Name: sub.Name, Params: sub.Params}
		}
		b.Identities(identities)
		for k, id := range identities {
			subs[k].Name, subs[k].Params = id.Name, id.Params
		}
	}
	b.Document(c)
}

// blankPlan keeps the entries apart, and says if a command can no longer be run as it is. It takes nil too.
func blankPlan(b *secret.Blanker, p *plan.Plan, note func(string)) {
	if p == nil {
		return
	}
	var identities []*report.Identity
	spoilt := false
	for _, entries := range [][]plan.Entry{p.Benchmarks, p.LeftOut} {
		for i, e := range entries {
			identities = append(identities, &entries[i].Identity)
			spoilt = spoilt || slices.ContainsFunc(e.Command, func(word string) bool { return b.Name(word) != word })
		}
	}
	for _, solution := range p.Front {
		for i := range solution.Order {
			identities = append(identities, &solution.Order[i])
		}
	}
	b.Identities(identities)
	b.Anonymous().Document(p)
	if spoilt {
		note("a JMH command has " + secret.Blank + " where a secret was; put the value back before running it")
	}
}

// commandName is what a command without a name of its own is called. Lines that differ
// only in a secret are numbered: both sides and all shards have them in the same order.
func (j *job) commandName(c Command) string {
	line := strings.TrimSpace(c.Line)
	name := j.hide(line)
	twins := 0
	for _, other := range j.Commands {
		earlier := strings.TrimSpace(other.Line)
		if earlier == line {
			break
		}
		if other.Name == "" && j.hide(earlier) == name {
			twins++
		}
	}
	if twins > 0 {
		name += " #" + strconv.Itoa(twins+1)
	}
	return name
}
