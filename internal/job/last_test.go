package job

import (
	"testing"

	"github.com/tare-bench/tare/internal/sys/workspace"
)

func TestSeedIsCarriedOnlyToANewComparison(t *testing.T) {
	const earlier = mostSeed + 1
	for name, c := range map[string]struct {
		settings         Settings
		base             string
		edited, reverted bool
		runs             int
		carried          bool
	}{
		"an edit":              {settings: Settings{Last: true}, edited: true, runs: 1, carried: true},
		"the same base":        {base: "abc", edited: true, runs: 1, carried: true},
		"another base":         {base: "def", edited: true, runs: 1},
		"a second opinion":     {settings: Settings{Last: true}, runs: 1},
		"an edit undone":       {base: "abc", edited: true, reverted: true, runs: 1},
		"a worn seed":          {base: "abc", edited: true, runs: mostSeedRuns},
		"the user's seed now":  {settings: Settings{Seed: 7}, base: "abc", edited: true, runs: 1},
		"the user's seed then": {base: "abc", edited: true},
	} {
		j := New(c.settings)
		j.Sides[Base].commit = c.base
		latest := &workspace.Past{Base: "abc", Seed: earlier, SeedRuns: c.runs}
		j.Space = &workspace.Workspace{Recollection: &workspace.Recollection{
			Memory: workspace.Memory{Latest: latest}, Edited: c.edited, Reverted: c.reverted,
		}}
		j.carrySeed()
		if carried := j.Seed == earlier; carried != c.carried || carried && j.seedRuns != c.runs+1 {
			t.Errorf("%s: the seed is %d, in its run number %d", name, j.Seed, j.seedRuns)
		}
	}
}
