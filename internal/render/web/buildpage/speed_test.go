package buildpage

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/tare-bench/tare/builds"
	"github.com/tare-bench/tare/internal/testutil/browsertest"
)

// largeCube has 100,000 timed tests, of which 1 in 100 fails.
func largeCube(build uint64) *builds.Cube {
	levels, random := rand.New(rand.NewPCG(0, 0)), rand.New(rand.NewPCG(build, 1))
	results := make([]result, 100_000)
	for i := range results {
		outcome := byte('p')
		if random.IntN(100) == 0 {
			outcome = 'f'
		}
		seconds := math.Exp(2*levels.NormFloat64() + 0.1*random.NormFloat64())
		results[i] = ran(fmt.Sprint("TestDecode/case_", i), outcome, elapsed(math.Round(1000*seconds)/1000))
	}
	return cubeOf(fmt.Sprint("b", build), results...)
}

// largeIndex has a chain of 1,000 builds of 5,000 tests. One test in 10 fails in 1 build in 20.
func largeIndex(t testing.TB) *builds.Index {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	for b := 1; b <= 1000; b++ {
		results := make([]result, 5000)
		for i := range results {
			results[i] = ran(fmt.Sprint("TestDecode/case_", i), 'p')
			if i%10 == 0 && random.IntN(20) == 0 {
				results[i].outcome = 'f'
			}
		}
		c := cubeOf(fmt.Sprint("b", b), results...)
		// Attempts would double the files, and leave the index as it is.
		c.Facts.Actions, c.Measures.ActionFail = []builds.Action{}, 0
		save(t, filepath.Join(dir, fmt.Sprint(b, ".cube.json")), c)
	}
	return indexIn(t, dir, chain(1000))
}

// timeViews times each view from the load or the event until the next frame is drawn.
func timeViews(b *testing.B, page []byte, rows string, views ...string) {
	for _, view := range views {
		for _, step := range [][2]string{
			{"open", ""},
			{"sort", `const heading = document.querySelector("th.test button");
				while (heading.parentElement.ariaSort === "descending") heading.click();
				heading.click();`},
			{"filter", `const search = document.querySelector("[type=search]");
				search.value = search.value === "case_1" ? "case_2" : "case_1";
				search.dispatchEvent(new Event("input"));`},
		} {
			b.Run(view+"/"+step[0], func(b *testing.B) {
				tab := browsertest.Open(b, page)
				tab.Load("#view=" + view)
				tab.Want("[role=status]", "1–100 of "+rows)
				for b.Loop() {
					if step[1] == "" {
						tab.Load("#view=" + view)
					} else {
						browsertest.Eval[bool](tab, "new Promise((done) => {"+step[1]+"requestAnimationFrame(() => setTimeout(done, 0, true)); })")
					}
				}
				b.ReportMetric(float64(len(page))/1e6, "MB")
			})
		}
	}
}

func BenchmarkCube(b *testing.B) {
	timeViews(b, pageOf(b, Cube, largeCube(1)), "100,000", "tests")
}

func BenchmarkComparison(b *testing.B) {
	timeViews(b, pageOf(b, Comparison, comparisonOf(b, largeCube(1), largeCube(2))), "100,000", "tests", "metrics")
}

func BenchmarkIndex(b *testing.B) {
	timeViews(b, pageOf(b, Index, largeIndex(b)), "5,000", "tests", "compare")
}
