package gosuite

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// PairNames pairs the sub-benchmarks to which one and the same test code gives
// different names on the two sides. Such a name holds a value from the code under
// test, as in "Copy/block=4096" and "Copy/block=64". Both lists are in running
// order. The result maps base's names to head's, and leaves out the equal ones.
func PairNames(base, head []string) map[string]string {
	pairs := map[string]string{}
	var descend func(before, after string)
	descend = func(before, after string) {
		if before != after && slices.Contains(base, before) && slices.Contains(head, after) {
			pairs[before] = after
		}
		for _, pair := range pairSiblings(childrenOf(before, base), childrenOf(after, head)) {
			descend(before+"/"+pair[0], after+"/"+pair[1])
		}
	}
	if slices.Equal(base, head) {
		return pairs
	}
	for _, top := range distinct(base, topLevel) {
		descend(top, top)
	}
	return pairs
}

// childrenOf lists the next level of the names below parent.
func childrenOf(parent string, names []string) []string {
	var below []string
	for _, name := range names {
		if rest, ok := strings.CutPrefix(name, parent+"/"); ok {
			below = append(below, rest)
		}
	}
	return distinct(below, topLevel)
}

// distinct returns the keys of some names, each once and in their order.
func distinct(names []string, key func(string) string) (keys []string) {
	seen := map[string]bool{}
	for _, name := range names {
		if k := key(name); !seen[k] {
			seen[k] = true
			keys = append(keys, k)
		}
	}
	return keys
}

// pairSiblings pairs the parts of names that have one parent.
func pairSiblings(base, head []string) (pairs [][2]string) {
	taken := [2]map[string]bool{{}, {}}
	take := func(before, after string) {
		if !taken[0][before] && !taken[1][after] {
			taken[0][before], taken[1][after] = true, true
			pairs = append(pairs, [2]string{before, after})
		}
	}
	for _, name := range base {
		if slices.Contains(head, name) {
			take(name, name)
		}
	}
	// A new spelling keeps the letters, as in "fast" and "Fast", or the numbers, as in "8" and "n=8".
	for _, essence := range []func(string) string{strings.ToLower, numbersOf} {
		for _, key := range distinct(base, essence) {
			before, after := having(base, essence, key), having(head, essence, key)
			if key != "" && len(before) == 1 && len(after) == 1 && respelled(before[0], after[0]) {
				take(before[0], after[0])
			}
		}
	}
	for _, pattern := range distinct(base, withoutQuantities) {
		for _, pair := range pairSeries(having(base, withoutQuantities, pattern), having(head, withoutQuantities, pattern)) {
			take(pair[0], pair[1])
		}
	}
	// A word may be a constant's value or an entry of a list. Only one without siblings of its kind is surely the former.
	for _, key := range distinct(base, keyOf) {
		before, after := having(base, keyOf, key), having(head, keyOf, key)
		if len(before) == 1 && len(after) == 1 && (key != "" || len(base)+len(head) == 2) {
			take(before[0], after[0])
		}
	}
	return pairs
}

// pairSeries pairs names that differ only in their numbers. Each must have kept
// its place in the series: in 1, 2, 4 and 2, 4, 8, the 8 is not the 1.
func pairSeries(base, head []string) (pairs [][2]string) {
	bySize := func(names []string) []string {
		return slices.SortedStableFunc(slices.Values(names), func(a, b string) int { return slices.Compare(quantities(a), quantities(b)) })
	}
	// The running order may be a map's, so the order of size is tried first.
	for _, order := range [][2][]string{{bySize(base), bySize(head)}, {base, head}} {
		for i := range min(len(base), len(head)) {
			before, after := order[0][i], order[1][i]
			if !slices.Contains(head, before) && !slices.Contains(base, after) {
				pairs = append(pairs, [2]string{before, after})
			}
		}
	}
	return pairs
}

func numbersOf(name string) string { return strings.Join(quantity.FindAllString(name, -1), " ") }

// respelled tells "8" and "n=8" from "md5" and "rc5".
func respelled(before, after string) bool {
	before, after = strings.ToLower(before), strings.ToLower(after)
	return strings.Contains(before, after) || strings.Contains(after, before)
}

func having(names []string, key func(string) string, wanted string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return key(name) != wanted })
}

// keyOf is the key of a name such as "mode=fast", or "".
func keyOf(name string) string {
	if key, _, ok := strings.Cut(name, "="); ok {
		return key
	}
	return ""
}

// quantity matches a number with the unit of a size or a time, if it has one.
var quantity = regexp.MustCompile(`(?i)(\d+(?:\.\d+)?(?:e\+?\d+)?)(?:_?(?:([nuµm]s)|([kmg])i?b?|[bs]))?`)

var scales = map[string]float64{"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "k": 1e3, "m": 1e6, "g": 1e9}

func withoutQuantities(name string) string { return quantity.ReplaceAllString(name, "#") }

func quantities(name string) (values []float64) {
	for _, m := range quantity.FindAllStringSubmatch(name, -1) {
		number, _ := strconv.ParseFloat(m[1], 64)
		values = append(values, number*cmp.Or(scales[strings.ToLower(m[2]+m[3])], 1))
	}
	return values
}
