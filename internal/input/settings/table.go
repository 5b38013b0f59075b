package settings

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A document is a file being read. It keeps the first error, so that reading can go on without checks.
type document struct {
	path, text string
	err        error
}

// A table is a TOML table, and where in the text it begins.
type table struct {
	*document
	values map[string]any
	offset int
}

// place is the file and, where it can be found, the line of a key.
func (t table) place(key string) string {
	at := regexp.MustCompile(`(?m)(^|[\[{,.])[ \t]*["']?` + regexp.QuoteMeta(key) + `["']?[ \t]*[=\].]`).FindStringIndex(t.text[t.offset:])
	if at == nil {
		return t.path
	}
	return fmt.Sprintf("%s:%d", t.path, 1+strings.Count(t.text[:t.offset+at[1]], "\n"))
}

func (t table) check(key string, err error) {
	if err != nil && t.err == nil {
		t.err = fmt.Errorf("%s: %w", t.place(key), err)
	}
}

// allow refuses all keys but those given.
func (t table) allow(keys ...string) {
	for _, key := range slices.Sorted(maps.Keys(t.values)) {
		t.check(key, OneOf("key", key, keys...))
	}
}

// get returns a key's value, which must be of the kind named.
func get[T any](t table, key, kind string) T {
	value, ok := t.values[key].(T)
	if _, set := t.values[key]; set && !ok {
		t.check(key, fmt.Errorf("%s must be %s", key, kind))
	}
	return value
}

// list returns a key's values. A single one counts as a list.
func list[T any](t table, key, kind string) []T {
	items, ok := t.values[key].([]any)
	if single, set := t.values[key]; set && !ok {
		items = []any{single}
	}
	var values []T
	for _, item := range items {
		value, ok := item.(T)
		if !ok {
			t.check(key, fmt.Errorf("%s must be %s", key, kind))
		}
		values = append(values, value)
	}
	return values
}

func (t table) word(key string, allowed ...string) string {
	value := get[string](t, key, "text in quotes")
	if value != "" && len(allowed) > 0 {
		t.check(key, OneOf(key, value, allowed...))
	}
	return value
}

func (t table) percent(key string) float64 {
	value, set := t.values[key]
	if !set {
		return 0
	}
	fraction, err := Percent(fmt.Sprint(value))
	if err != nil {
		t.check(key, fmt.Errorf("%s: %w", key, err))
	}
	return fraction
}

func (t table) counts(key string) []int {
	var counts []int
	for _, n := range list[int64](t, key, "a whole number") {
		if counts = append(counts, int(n)); n < 1 || n > 1e9 {
			t.check(key, fmt.Errorf("%s must be between 1 and a billion", key))
		}
	}
	return counts
}

// sections returns the tables of [[key]].
func (t table) sections(key string) []table {
	headers := regexp.MustCompile(`(?m)^[ \t]*\[\[[ \t]*`+key+`[ \t]*\]\]`).FindAllStringIndex(t.text, -1)
	var tables []table
	for i, values := range list[map[string]any](t, key, "written as [["+key+"]] sections") {
		tables = append(tables, table{document: t.document, values: values})
		if i < len(headers) {
			tables[i].offset = headers[i][0]
		}
	}
	return tables
}

// named calls read for each [key.NAME], in the order of the names.
func (t table) named(key string, read func(name string, t table)) {
	kind := "written as [" + key + ".NAME] sections"
	outer := table{document: t.document, values: get[map[string]any](t, key, kind)}
	for _, name := range slices.Sorted(maps.Keys(outer.values)) {
		values, ok := outer.values[name].(map[string]any)
		if !ok {
			t.check(name, fmt.Errorf("%s must be %s", key, kind))
		}
		inner := table{document: t.document, values: values}
		if at := regexp.MustCompile(key + `\.["']?` + regexp.QuoteMeta(name)).FindStringIndex(t.text); at != nil {
			inner.offset = at[0]
		}
		read(name, inner)
	}
}
