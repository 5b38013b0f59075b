package settings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// sections are the tables of tare.toml. A field of type any takes a value in several forms.
type sections struct {
	Benchmark []benchmarkSection        `toml:"benchmark"`
	Accept    []acceptSection           `toml:"accept"`
	Metric    map[string]metricSection  `toml:"metric"`
	Variant   map[string]variantSection `toml:"variant"`
}

type selectorKeys struct {
	Package string `toml:"package"`
	Name    string `toml:"name"`
	Metric  string `toml:"metric"`
}

type benchmarkSection struct {
	selectorKeys
	Threshold  any    `toml:"threshold"`
	Exclude    bool   `toml:"exclude"`
	CPU        any    `toml:"cpu"`
	Iterations *int64 `toml:"iterations"`
	Method     string `toml:"method"`
}

type acceptSection struct {
	selectorKeys
	UpTo   any    `toml:"up_to"`
	Reason string `toml:"reason"`
}

type metricSection struct {
	Direction string   `toml:"direction"`
	Threshold any      `toml:"threshold"`
	Floor     *float64 `toml:"floor"`
}

type variantSection struct {
	Tags    any `toml:"tags"`
	GoFlags any `toml:"go_flags"`
	Env     any `toml:"env"`
}

// A document is a file being read. It keeps the first error, so that reading can go on without checks.
type document struct {
	path string
	// lines has the line of each section and key, by a path such as "benchmark.0.cpu".
	lines map[string]int
	err   error
}

// sectionKeys are the keys of each kind of section, to be suggested for one that is unknown.
var sectionKeys = map[string][]string{
	"benchmark": keysOf(reflect.TypeFor[benchmarkSection]()),
	"accept":    keysOf(reflect.TypeFor[acceptSection]()),
	"metric":    keysOf(reflect.TypeFor[metricSection]()),
	"variant":   keysOf(reflect.TypeFor[variantSection]()),
}

// decode fills s, and puts go-toml's complaints, which speak of Go's types, in the file's own terms.
func (d *document) decode(data []byte, s *sections) {
	err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(s)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for i := range unknown.Errors {
			d.refuseKey(&unknown.Errors[i])
		}
	} else if mistyped, ok := errors.AsType[*toml.DecodeError](err); ok && len(mistyped.Key()) > 0 {
		line, _ := mistyped.Position()
		d.checkLine(line, wrongType(mistyped.Key()))
	} else {
		d.check("", err)
	}
}

func (d *document) refuseKey(e *toml.DecodeError) {
	line, _ := e.Position()
	section, key := e.Key()[0], e.Key()[len(e.Key())-1]
	if sectionKeys[section] == nil {
		if d.lines[section] == line {
			return // a flag
		}
		// go-toml leaves inline tables out of a key, so this one is in the last section that has begun.
		for name := range sectionKeys {
			begins := d.lines[name]
			if begins > 0 && begins <= line && (sectionKeys[section] == nil || begins > d.lines[section]) {
				section = name
			}
		}
	}
	d.checkLine(line, cmp.Or(OneOf("key", key, sectionKeys[section]...), error(e)))
}

// wrongType says what the key at a path takes.
func wrongType(path toml.Key) error {
	section, key := path[0], path[len(path)-1]
	isNamed := section == "metric" || section == "variant"
	switch {
	case isNamed && len(path) <= 2:
		return fmt.Errorf("%s must be written as [%[1]s.NAME] sections", section)
	case len(path) == 1:
		return fmt.Errorf("%s must be written as [[%[1]s]] sections", section)
	case key == "exclude":
		return errors.New("exclude must be true or false")
	case key == "iterations":
		return errors.New("iterations must be a whole number")
	case key == "floor":
		return errors.New("floor must be a number, in the metric's unit")
	}
	return fmt.Errorf("%s must be text in quotes", key)
}

func keysOf(t reflect.Type) (keys []string) {
	for _, field := range reflect.VisibleFields(t) {
		if !field.Anonymous {
			keys = append(keys, field.Tag.Get("toml"))
		}
	}
	return keys
}

// findLines fills document.lines, since decoded values do not know where they stood.
func findLines(data []byte) map[string]int {
	lines, repeats := map[string]int{}, map[string]int{}
	var parser unstable.Parser
	parser.Reset(data)
	var section []string
	line, counted := 1, 0
	for parser.NextExpression() {
		expression := parser.Expression()
		if expression.Kind != unstable.KeyValue {
			section = nil
		}
		path := slices.Clone(section)
		for key := expression.Key(); key.Next(); {
			offset := int(key.Node().Raw.Offset)
			line += bytes.Count(data[counted:offset], []byte("\n"))
			counted = offset
			path = append(path, string(key.Node().Data))
			name := strings.Join(path, ".")
			lines[name] = cmp.Or(lines[name], line)
		}
		if expression.Kind == unstable.ArrayTable {
			name := strings.Join(path, ".")
			path = append(path, strconv.Itoa(repeats[name]))
			repeats[name]++
			lines[strings.Join(path, ".")] = line
		}
		if expression.Kind != unstable.KeyValue {
			section = path
		}
	}
	return lines
}

// line is that of the key at a path, or else of the nearest table around it.
func (d *document) line(path string) int {
	for d.lines[path] == 0 && strings.Contains(path, ".") {
		path = path[:strings.LastIndexByte(path, '.')]
	}
	return d.lines[path]
}

func (d *document) place(line int) string {
	if line == 0 {
		return d.path
	}
	return fmt.Sprintf("%s:%d", d.path, line)
}

func (d *document) check(path string, err error) { d.checkLine(d.line(path), err) }

func (d *document) checkLine(line int, err error) {
	if err != nil && d.err == nil {
		d.err = fmt.Errorf("%s: %w", d.place(line), err)
	}
}
