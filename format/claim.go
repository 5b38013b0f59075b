package format

import (
	"path/filepath"
	"slices"
	"strings"
)

// A claim says how surely a file is meant as results. Any log, profile or list of settings
// can look like a plain table, so in a folder the weaker claims yield to the stronger.
type claim int

const (
	// textClaim is of lines with a name and a number, in a file that nothing marks as a table.
	textClaim claim = iota - 3
	// tableClaim is of a table that could hold anything.
	tableClaim
	// resultsClaim is of a table whose titles or file name say that it has results.
	resultsClaim
	// harnessClaim is of a harness's own format, and so of every file that is no plain table.
	harnessClaim
)

func (c claim) isSure() bool { return c >= resultsClaim }

// yieldsTo reports whether a file is passed over in a folder whose strongest claim is given.
func (c claim) yieldsTo(strongest claim) bool {
	return c == textClaim && strongest > textClaim || c == tableClaim && strongest == harnessClaim
}

// claim is asked of a table that has been read.
func (t *table) claim() claim {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(t.path)), ".gz")
	namedAsTable := slices.Contains([]string{".csv", ".tsv"}, filepath.Ext(name))
	namedAsResults := strings.Contains(name, "bench") || strings.Contains(name, "result")
	switch {
	case t.format != "csv":
		return harnessClaim
	case t.find([]string{"value", "benchmark"}) >= 0 || namedAsTable && namedAsResults:
		return resultsClaim
	case namedAsTable || t.header != nil:
		return tableClaim
	}
	return textClaim
}
