package setup

// This file changes the text of an example workflow. A YAML library would not keep its empty lines,
// so that writes only the parts that are new.

import (
	"cmp"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A model is an example with changes. Each is found in the example's own text, never in what another has put in.
type model struct {
	name, text string
	changes    []change
	// err is set if the example lacks a part that was to be changed.
	err error
}

type change struct {
	start, end int
	text       string
}

func (p *project) openModel(name string) *model {
	text, err := fs.ReadFile(p.Examples, name)
	return &model{name: name, text: string(withLineFeeds(text)), err: err}
}

// find returns the places of a pattern, or of its group if it has one. ^ and $ match at each line.
func (m *model) find(pattern string) (places []change) {
	for _, match := range regexp.MustCompile("(?m)"+pattern).FindAllStringSubmatchIndex(m.text, -1) {
		places = append(places, change{start: match[len(match)-2], end: match[len(match)-1]})
	}
	if len(places) == 0 {
		m.err = cmp.Or(m.err, fmt.Errorf("this build of tare is faulty: its %s has nothing like %q", m.name, pattern))
		return []change{{}}
	}
	return places
}

// first returns the text at a pattern's first place.
func (m *model) first(pattern string) string {
	place := m.find(pattern)[0]
	return m.text[place.start:place.end]
}

// replace puts a text at a pattern's first place. An empty group marks where to insert.
func (m *model) replace(pattern, text string) {
	place := m.find(pattern)[0]
	m.changes = append(m.changes, change{place.start, place.end, text})
}

func (m *model) replaceAll(pattern, text string) {
	for _, place := range m.find(pattern) {
		m.changes = append(m.changes, change{place.start, place.end, text})
	}
}

// addModel makes the changes, and adds the file. A change that lies within an earlier one is dropped.
func (p *project) addModel(file string, m *model) error {
	slices.SortStableFunc(m.changes, func(a, b change) int { return a.start - b.start })
	var text strings.Builder
	done := 0
	for _, c := range m.changes {
		if c.start >= done {
			text.WriteString(m.text[done:c.start] + c.text)
			done = c.end
		}
	}
	p.addFile(file, text.String()+m.text[done:])
	return m.err
}

// yamlLines writes a value as whole lines, each after so many spaces.
func yamlLines(value any, spaces int) string {
	var document, text strings.Builder
	encoder := yaml.NewEncoder(&document)
	encoder.SetIndent(2)
	// The values here are strings, and lists and maps of them, which cannot fail.
	_ = encoder.Encode(value)
	_ = encoder.Close()
	for line := range strings.Lines(document.String()) {
		text.WriteString(strings.Repeat(" ", spaces) + line)
	}
	return text.String()
}

// A mapping keeps the order of its keys.
type mapping []entry

type entry struct {
	key   string
	value any
}

func (m *mapping) set(key string, value any) { *m = append(*m, entry{key, value}) }

// MarshalYAML implements yaml.Marshaler.
func (m mapping) MarshalYAML() (any, error) {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for _, e := range m {
		value := &yaml.Node{}
		if err := value.Encode(e.value); err != nil {
			return nil, err
		}
		node.Content = append(node.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: e.key}, value)
	}
	return node, nil
}
