package compare

import (
	"fmt"
	"strings"

	"github.com/tare-bench/tare/report"
)

// match lists head's cases with their partners, and then those of base that have none.
func match(base, head []report.Case) [][2]*report.Case {
	matches := make([][2]*report.Case, len(head))
	index := make(map[string]int, len(head))
	for i := range head {
		matches[i][1], index[head[i].ID()] = &head[i], i
	}
	var alone []*report.Case
	for i := range base {
		if at, ok := index[base[i].ID()]; ok {
			matches[at][0] = &base[i]
		} else {
			alone = append(alone, &base[i])
		}
	}
	spelt := map[[2]string]int{}
	for i, m := range matches {
		if m[0] == nil {
			spelt[[2]string{m[1].Group, m[1].Source}] = i
		}
	}
	for _, c := range alone {
		if at, ok := spelt[[2]string{c.Group, c.Source}]; ok && matches[at][0] == nil && splitInTwoWays(c, matches[at][1]) {
			matches[at][0] = c
		} else {
			matches = append(matches, [2]*report.Case{c, nil})
		}
	}
	return matches
}

// splitInTwoWays is asked of two cases that their sources spell alike. Whether
// the 8 in Go's "size-8" is GOMAXPROCS is told from a file's other names, and
// two files can disagree.
func splitInTwoWays(a, b *report.Case) bool {
	onlyCPU := func(c *report.Case) bool { return len(c.Params) == 0 || len(c.Params) == 1 && c.Params["cpu"] != "" }
	return strings.HasPrefix(a.Source, "Benchmark") && strings.Contains(a.Source, "-") && onlyCPU(a) && onlyCPU(b) &&
		(a.Name == b.Name && len(a.Params) != len(b.Params) || a.Name+"-"+a.Params["cpu"] == b.Name || b.Name+"-"+b.Params["cpu"] == a.Name)
}

func refuseUnmatched(matches [][2]*report.Case) error {
	var alone []string
	for _, m := range matches {
		if m[0] == nil {
			alone = append(alone, m[1].ID()+" was added")
		} else if m[1] == nil {
			alone = append(alone, m[0].ID()+" was removed")
		}
	}
	if len(alone) == 0 {
		return nil
	} else if len(alone) > 5 {
		alone = append(alone[:5], fmt.Sprintf("and %d more", len(alone)-5))
	}
	return fmt.Errorf("%w: the comparison is strict, and %s", report.ErrIncompatible, strings.Join(alone, ", "))
}
