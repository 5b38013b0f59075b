package render

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
)

// longestName leaves room for a metric and its unit in the 255 characters that CDash stores.
const longestName = 160

// lastingNames gives each case a name of its own, by which a dashboard follows it from build to
// build. Unlike the table's, a name does not get shorter when other cases come and go.
func lastingNames(cases []compare.Case, spell func(compare.Case) string) []string {
	names, uses := make([]string, len(cases)), map[string]int{}
	for i, c := range cases {
		names[i] = spell(c)
		uses[names[i]]++
	}
	for i, c := range cases {
		if name := names[i]; uses[name] > 1 || len(name) > longestName {
			names[i] = strings.ToValidUTF8(name[:min(len(name), longestName)], "") + " #" + idDigest(c)
		}
	}
	return names
}

// idDigest tells apart the cases whose names became alike by being cut or cleaned.
func idDigest(c compare.Case) string {
	sum := sha256.Sum256([]byte(c.ID))
	return fmt.Sprintf("%x", sum[:8])
}

// nameInGroup is a case's name with all its parameters.
func nameInGroup(c compare.Case) string {
	name := c.Name
	for _, key := range slices.Sorted(maps.Keys(c.Params)) {
		name += " " + key + "=" + c.Params[key]
	}
	return xmlLine(name)
}

func nameWithGroup(c compare.Case) string {
	if c.Group == "" {
		return nameInGroup(c)
	}
	return xmlLine(c.Group) + separator(&c) + nameInGroup(c)
}

// nonCharacters are the two that Plain lets through and XML forbids.
var nonCharacters = strings.NewReplacer("\ufffe", `\ufffe`, "\uffff", `\uffff`)

// xmlLine is text that XML can hold, on one line. It is not yet escaped.
func xmlLine(text string) string { return nonCharacters.Replace(oneLine(text)) }

func verdictLabel(c *compare.Case) string {
	return row{verdict: c.Verdict, accepted: c.Accepted}.label()
}

// changeInWords is a row's change and interval, for where there are no columns. It is empty without a change.
func changeInWords(m compare.Metric) string {
	r := figures(m)
	switch r.interval {
	case "":
		return r.change
	case "exact":
		return r.change + " (exact)"
	}
	return r.change + " (95% interval " + r.interval + ")"
}
