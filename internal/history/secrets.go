package history

import (
	"github.com/tare-bench/tare/internal/history/store"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

// blankRecords blanks runs and acknowledgements on their way into a store, and on their way
// out of one that an older release filled. A series goes on across its name's blanking.
func blankRecords(c store.Contents) {
	b := secret.Inherited()
	// Runs share their benchmarks. A name that was blanked before must not be
	// numbered as a repeat of the name that it came from.
	var fresh, blanked []*report.Identity
	seen := map[*store.Benchmark]bool{}
	for _, r := range c.Runs {
		b.Document(&r.Head)
		for _, benchmark := range r.Benchmarks {
			if seen[benchmark] {
				continue
			}
			seen[benchmark] = true
			b.Document(&benchmark.Metrics)
			if _, was := secret.BeforeBlank(benchmark.ID()); was {
				blanked = append(blanked, &benchmark.Identity)
			} else {
				fresh = append(fresh, &benchmark.Identity)
			}
		}
	}
	b.Identities(fresh, blanked)
	for i := range c.Acks {
		c.Acks[i].Reason = b.Text(c.Acks[i].Reason)
	}
}
