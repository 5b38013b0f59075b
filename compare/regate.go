package compare

import "slices"

// WithFailOn returns the analysis with its gate decided anew, to fail on other verdicts. The verdicts stay,
// and so does whatever failed the gate that was no case's fault, such as a run that was stopped.
func (a *Analysis) WithFailOn(verdicts []Verdict) (*Analysis, error) {
	again := *a
	again.Policy.FailOn = verdicts
	if err := again.Policy.Validate(); err != nil {
		return nil, err
	}
	again.Policy.FailOn = again.Policy.withDefaults().FailOn

	gate := again.Policy.gate(a.Cases, a.Design)
	gate.Reasons = slices.Concat(gate.Reasons, a.GeneralReasons())
	again.Gate.Reasons = append([]string{}, gate.Reasons...)
	again.Gate.Passed = len(gate.Reasons) == 0
	again.Gate.Inconclusive = gate.Inconclusive
	return &again, nil
}

// GeneralReasons returns those of the gate's reasons that name no case.
func (a *Analysis) GeneralReasons() (general []string) {
	known := map[string]bool{}
	for i := range a.Cases {
		known[a.Cases[i].ID] = true
	}
	for _, reason := range a.Gate.Reasons {
		if _, id := SplitGateReason(reason); !known[id] {
			general = append(general, reason)
		}
	}
	return general
}
