package table

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/history"
)

var (
	inBrackets = regexp.MustCompile(`^(.*\S)\s*(?:\(([^()]{1,20})\)|\[([^\[\]]{1,20})\])$`)
	// ownUnit is a symbol that tare has no other use for, or things that are counted.
	ownUnit = regexp.MustCompile(`^(?:[pnuµmkMG]?(?:J|W|Wh|V|A|Ah|Hz|px|m|g|bit)|°[CF]|K|dB|pt|USD|EUR|[$€£]|` +
		`\p{Ll}{2,}[^\P{Ll}sui]s)(?:/\p{L}+)?$`)
)

// keepOwnUnits gives a series without a unit the one in its title's brackets, as in "energy (J)" or "cost (widgets)".
// Brackets also hold remarks, as in "parse (large)", and tell cases apart, as in "sort (ints)" and "sort (strings)".
func keepOwnUnits(all []history.Series) {
	candidates := make([][]string, len(all))
	variants := map[string][]string{}
	for i, s := range all {
		match := inBrackets.FindStringSubmatch(s.Metric)
		if match == nil || s.Unit != "" {
			continue
		}
		stem, inside := match[1], strings.TrimSpace(match[2]+match[3])
		candidates[i] = []string{stem, inside}
		if !slices.Contains(variants[stem], inside) {
			variants[stem] = append(variants[stem], inside)
		}
	}
	for i, c := range candidates {
		if c != nil && len(variants[c[0]]) == 1 && ownUnit.MatchString(c[1]) {
			all[i].Unit = c[1]
		}
	}
}
