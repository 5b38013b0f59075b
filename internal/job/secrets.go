package job

import (
	"slices"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

// A job works with names and messages as they are, since it must find and run what
// they name. This file has the places at which they lose their secrets: on their way
// into a comparison, to the caller's Progress, and out as a result or an error.

// NewBlanker knows the variables that tare inherited, and all that the settings add.
func (s Settings) NewBlanker() *secret.Blanker { return secret.Inherited(s.addedEnv()...) }

func blankProgress(b *secret.Blanker, tell func(Progress)) func(Progress) {
	return func(p Progress) {
		b.Document(&p)
		tell(p)
	}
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
		_, id := compare.SplitGateReason(reason)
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
		if verdict, id := compare.SplitGateReason(reason); newIDs[id] != "" {
			reasons[i] = compare.GateReason(verdict, newIDs[id])
		} else {
			reasons[i] = b.Text(reason)
		}
	}
}
