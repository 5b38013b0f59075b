package golang

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tare-bench/tare/internal/subject/golang/gosuite"
)

// sibling describes a benchmark for one side of --vs. The two siblings get one
// name, in which the part that tells them apart is written {old,new}.
func (s *Subject) sibling(side int, name string) gosuite.Description {
	if len(s.Versus) == 0 {
		return gosuite.Description{Name: name}
	}
	own, ownEnd := findPart(name, caseName(s.Versus[side]))
	other, otherEnd := findPart(name, caseName(s.Versus[1-side]))
	switch {
	// Of "Sort" and "FastSort", the longer one is meant.
	case other >= 0 && (own < 0 || other < own || other == own && otherEnd > ownEnd):
		return gosuite.Description{Name: name, Exclude: true}
	case own < 0:
		return gosuite.Description{Name: name, ParentOnly: true}
	case s.isLongerSibling(name, own, ownEnd):
		return gosuite.Description{Name: name, Exclude: true}
	}
	return gosuite.Description{Name: name[:own] + "{" + strings.Join(s.Versus, ",") + "}" + name[ownEnd:]}
}

// isLongerSibling reports whether a part of name is only the end of another candidate, as "Sort" is of "SlowSort".
func (s *Subject) isLongerSibling(name string, start, end int) bool {
	return slices.ContainsFunc(s.AllSiblings, func(sibling string) bool {
		longerStart, longerEnd := findPart(name, caseName(sibling))
		return longerEnd == end && longerStart < start
	})
}

// findPart finds part as the end of a level of name: "old" is in "A/old",
// "A/impl=old/big", "Parse_old" and "ParseOld", but not in "Threshold".
func findPart(name, part string) (start, end int) {
	for start := 0; start+len(part) <= len(name); start++ {
		end := start + len(part)
		if end < len(name) && name[end] != '/' {
			continue
		}
		found := name[start:end]
		topLevel := !strings.Contains(name[:start], "/")
		word := start == 0 || strings.ContainsRune("/=_-", rune(name[start-1]))
		inCamelCase := topLevel && strings.EqualFold(found, part) && (word || unicode.IsUpper(rune(found[0])))
		if word && found == part || inCamelCase {
			return start, end
		}
	}
	return -1, -1
}
