package history

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/history/store"
	"github.com/tare-bench/tare/internal/testutil/pgtest"
)

// BenchmarkHistory has 2,000 benchmarks with three metrics over 1,000 commits of a real repository.
func BenchmarkHistory(b *testing.B) {
	l, random := newFolder(b), rand.New(rand.NewPCG(1, 2))
	l.git("init", "-qb", "main")
	var script strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&script, "commit refs/heads/main\ncommitter t <t@example.org> %d +0000\ndata 0\n\n", 1_700_000_000+i)
	}
	cmd := exec.Command("git", "-C", l.dir, "fast-import")
	cmd.Stdin = strings.NewReader(script.String())
	l.must(cmd.Run())
	results := func() string {
		var text strings.Builder
		for i := range 2000 * 6 {
			fmt.Fprintf(&text, "BenchmarkCase%d-4 100 %.2f ns/op %d B/op 3 allocs/op\n", i/6, 1000+10*random.NormFloat64(), 500+random.IntN(9))
		}
		return text.String()
	}
	for _, kind := range []string{"sqlite", "postgres", "folder"} {
		b.Run(kind, func(b *testing.B) {
			l, place := testFolder{b, l.dir}, map[string]string{"sqlite": "h.db", "folder": "h/"}[kind]
			if kind == "postgres" {
				place = pgtest.Fresh(b, pgtest.Server(b))
			}
			l.add(results(), AddOptions{Store: place})
			l.repeatRun(place, strings.Fields(l.git("rev-list", "HEAD~1")), random)
			b.Run("load", func(b *testing.B) {
				for l := (testFolder{b, l.dir}); b.Loop(); {
					h := l.load(LoadOptions{Store: place})
					l.equal([]int{len(h.Series), len(h.Series[0].Values)}, []int{6000, 1000})
				}
			})
			b.Run("add", func(b *testing.B) {
				for l := (testFolder{b, l.dir}); b.Loop(); {
					b.StopTimer()
					text := results()
					b.StartTimer()
					l.equal(l.add(text, AddOptions{Store: place}).Points, 6000)
				}
			})
		})
	}
}

// repeatRun gives each commit a noisy copy of the store's one run.
func (l testFolder) repeatRun(place string, commits []string, random *rand.Rand) {
	s, err := open(l.Context(), l.dir, place)
	l.must(err)
	defer s.close()
	c, err := s.Index(l.Context())
	l.must(err)
	l.must(s.Fill(l.Context(), c.Runs))
	for _, commit := range commits {
		r := *c.Runs[0]
		r.Commit, r.Columns = commit, store.Columns{Seconds: r.Seconds}
		for _, x := range c.Runs[0].Values {
			x = float64(int(x*(100+random.NormFloat64()))) / 100
			r.Values, r.Low, r.High = append(r.Values, x), append(r.Low, x-1), append(r.High, x+1)
		}
		c.Runs = append(c.Runs, &r)
	}
	_, err = s.Add(l.Context(), c)
	l.must(err)
}
