package compare

import (
	"math"
	"slices"
	"time"

	"github.com/tare-bench/tare/report"
)

// An Analysis is a Comparison with verdicts, and the policy that gave them.
type Analysis struct {
	Kind          string         `json:"kind"`
	SchemaVersion int            `json:"schema_version"`
	Design        Design         `json:"design"`
	Gate          Gate           `json:"gate"`
	Summary       Summary        `json:"summary"`
	Base          report.Context `json:"base"`
	Head          report.Context `json:"head"`
	Environment   *Environment   `json:"environment,omitempty"`
	Policy        Policy         `json:"policy"`
	// Run is set if tare took the samples itself.
	Run *Run `json:"run,omitempty"`
	// Notes concern the whole analysis.
	Notes report.Notes `json:"notes,omitempty"`
	Cases []Case       `json:"cases"`
}

// A Summary counts the verdicts.
type Summary struct {
	Counts map[Verdict]int `json:"counts"`
	// Decided counts worse, better and same; Undecided counts unsure and unmeasured.
	Decided   int `json:"decided"`
	Undecided int `json:"undecided"`
	// Unstable counts the cases with findings.
	Unstable int `json:"unstable,omitempty"`
	// GeomeanChange is the geometric mean change of the measurements' primary
	// metrics that both sides have. Rates count by their inverse, so above 0 is worse.
	GeomeanChange *float64 `json:"geomean_change"`
	// SecondsNeeded estimates how much more budget would decide the rest. It is 0 if unknown.
	SecondsNeeded float64 `json:"seconds_needed,omitempty"`
	// SecondsToConclude is the part of that which an inconclusive run lacks.
	SecondsToConclude float64 `json:"seconds_to_conclude,omitempty"`
}

// A Run records how samples were gathered.
type Run struct {
	Started       time.Time `json:"started"`
	Seconds       float64   `json:"seconds"`
	BudgetSeconds float64   `json:"budget_seconds"`
	Seed          uint64    `json:"seed"`
	// Benchmarks counts the plan's top-level benchmarks, each of which has an
	// equal share of FalseAlarmRate.
	Benchmarks     int     `json:"benchmarks"`
	FalseAlarmRate float64 `json:"false_alarm_rate"`
	Interrupted    bool    `json:"interrupted,omitempty"`
	// Faults are those of the surroundings, which kept some benchmarks from being compared.
	Faults []string `json:"faults,omitempty"`
	// Arguments are those of a tare ab that measures the same again, if they are known.
	Arguments []string `json:"arguments,omitempty"`
	// Shard is set if the run took only a part of the plan.
	Shard *Shard `json:"shard,omitempty"`
	// Merged is the number of shards that the run was joined from, if it was.
	Merged int `json:"merged,omitempty"`
}

// A Shard is one of the parts of a plan.
type Shard struct {
	// Index counts from 1 to Count.
	Index int `json:"index"`
	Count int `json:"count"`
	// Plan is a digest of what was compared and how. It is equal in shards that belong together.
	Plan string `json:"plan"`
	// MustCompare says that the sides were named as two benchmarks or commands,
	// so that results of one side alone are no pass.
	MustCompare bool `json:"must_compare,omitempty"`
}

// Apply judges a comparison, and leaves it unchanged.
func (p Policy) Apply(c *Comparison) (*Analysis, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	p = p.withDefaults()
	a := &Analysis{
		Kind: AnalysisKind, SchemaVersion: SchemaVersion, Design: c.Design,
		Base: c.Base, Head: c.Head, Environment: c.Environment, Policy: p, Notes: slices.Clone(c.Notes), Cases: make([]Case, len(c.Cases)),
	}
	for i := range c.Cases {
		a.Cases[i] = p.settled(c.Cases[i])
	}
	if c.Design == Paired {
		// A pair's two sides share their noise, so the spread of either says nothing.
		for i, k := range a.Cases {
			a.Cases[i] = p.conclude(p.judge(k, pairedRates(k)))
		}
	} else {
		rates := ratesApart(a.Cases)
		for i, k := range a.Cases {
			a.Cases[i] = p.judge(k, rates)
			a.Cases[i].Findings = p.findings(&a.Cases[i])
		}
	}
	a.Notes.Add(guessNotes(a.Cases)...)
	a.Summary = summarise(a.Cases)
	a.Gate = p.gate(a.Cases, c.Design)
	a.Gate.Loosened = slices.Clone(c.Loosened)
	return a, nil
}

func summarise(cases []Case) Summary {
	s := Summary{Counts: map[Verdict]int{}}
	var harm, compared float64
	for _, c := range cases {
		s.Counts[c.Verdict]++
		s.Unstable += min(1, len(c.Findings))
		tests := c.tests()
		if verdict, _ := c.byStatus(); verdict != "" || !report.Gates(c.Tags) || len(tests) == 0 {
			continue
		}
		if m := tests[0]; m.Change != nil && !m.doubtful() && m.Base.level() > 0 && *m.Change > -1 {
			harm += m.harm() * math.Log1p(*m.Change)
			compared++
		}
	}
	s.GeomeanChange = finite(math.Expm1(harm / compared))
	s.SecondsNeeded, s.SecondsToConclude = secondsNeeded(cases)
	s.Decided = s.Counts[Worse] + s.Counts[Better] + s.Counts[Same]
	s.Undecided = s.Counts[Unsure] + s.Counts[Unmeasured]
	return s
}
