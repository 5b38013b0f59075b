package format

import (
	"iter"
	"regexp"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
)

// An itemKey is the name and the unit of one of the items in an entry of data.js.
type itemKey struct{ name, unit string }

func keyOfItem(item jsontree.Value) itemKey {
	return itemKey{item.Get("name").Text(), item.Get("unit").Text()}
}

var extraThreads = regexp.MustCompile(`(?m)^threads: (\d+)$`)

// variantOf returns the parameter that an item's "extra" gives. Its value is "" if there is none.
// A tool's own text may have figures of the run, so only a short one without digits counts.
func variantOf(item jsontree.Value, tool string) (param, value string) {
	const mostBytes = 80
	extra := item.Get("extra").Text()
	if match := extraThreads.FindStringSubmatch(extra); match != nil && tool == "jmh" {
		return "threads", match[1]
	}
	if !strings.HasPrefix(tool, "custom") || len(extra) > mostBytes || strings.ContainsAny(extra, "0123456789\n") {
		return "", ""
	}
	return "extra", extra
}

// findVariants says of each name that an entry repeats whether all its items have a parameter, and not all the same.
func findVariants(items iter.Seq[jsontree.Value], tool string) map[itemKey]bool {
	firsts := map[itemKey]string{}
	variants := map[itemKey]bool{}
	for item := range items {
		key := keyOfItem(item)
		_, value := variantOf(item, tool)
		first, isRepeat := firsts[key]
		switch {
		case value == "":
			firsts[key] = ""
			delete(variants, key)
		case !isRepeat:
			firsts[key] = value
		case first != "" && value != first:
			variants[key] = true
		}
	}
	return variants
}
