package coverage

import (
	"slices"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// blankCoverage blanks the secrets in a coverage. Sub-benchmarks that differ only in one stay apart.
func blankCoverage(b *secret.Blanker, c *plan.Coverage) {
	for _, benchmark := range c.Benchmarks {
		subs := benchmark.Subs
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

// blankPlan does the same for a plan, and notes if a command can no longer be run as it is.
func blankPlan(j *job.Job, p *plan.Plan) {
	b := j.Blanker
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
		j.Note(report.LeftOut, "a JMH command has %s where a secret was; put the value back before running it",
			secret.Blank)
	}
}
