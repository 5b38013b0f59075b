package builds

import (
	"slices"

	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

// blank takes the secrets out of a valid cube, and leaves it valid.
func (c *Cube) blank(b *secret.Blanker) {
	f := &c.Facts
	renamed := blankTests(b, testsOf(f.Cases))
	b.Document(c)
	if !renamed {
		return
	}
	slices.SortFunc(f.Cases, func(x, y Case) int { return x.compare(y.Test) })
	places := make(map[string]int, len(f.Cases))
	for i, row := range f.Cases {
		places[row.ID] = i
	}
	sortByCase(f.Actions, places)
	sortByCase(f.Asserts, places)
	sortByCase(f.Telemetry, places)
	c.Build.InventorySHA256, c.Build.SuiteSHA256 = inventoryHashes(f.Cases)
}

// blank takes the secrets out of a comparison that an older release saved.
func (c *Comparison) blank(b *secret.Blanker) {
	t := &c.Tables
	blankTests(b, slices.Concat(
		testsOf(t.Statuses), testsOf(t.Actions), testsOf(t.Metrics), testsOf(t.MissingOrAdded), testsOf(t.Asserts),
		testsOf(t.FailKinds), testsOf(t.Drifts), testsOf(t.Units), testsOf(t.Skips), testsOf(c.Facts),
	))
	b.Document(c)
}

// blank takes the secrets out of an index that an older release saved.
func (x *Index) blank(b *secret.Blanker) {
	blankTests(b, testsOf(x.Tests))
	b.Document(x)
}

func sortByCase[R child](rows []R, places map[string]int) {
	slices.SortStableFunc(rows, func(x, y R) int { return places[x.owner()] - places[y.owner()] })
}

// blankTests keeps different tests apart, and reports whether it renamed any.
func blankTests(b *secret.Blanker, tests []*Test) (renamed bool) {
	identities := make([]*report.Identity, len(tests))
	for i, t := range tests {
		identities[i] = &report.Identity{Group: t.Item, Name: t.Name}
	}
	b.Identities(identities)
	for i, id := range identities {
		if blanked := (Test{id.Group, id.Name}); blanked != *tests[i] {
			*tests[i], renamed = blanked, true
		}
	}
	return renamed
}

// test gives each row that embeds a Test a way to it.
func (t *Test) test() *Test { return t }

func testsOf[R any, P interface {
	*R
	test() *Test
}](rows []R) []*Test {
	tests := make([]*Test, len(rows))
	for i := range rows {
		tests[i] = P(&rows[i]).test()
	}
	return tests
}
