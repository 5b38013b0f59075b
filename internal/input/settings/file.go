// Package settings reads tare.toml, and the values that it shares with the command line.
package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// A File is the content of tare.toml.
type File struct {
	// Flags has the top-level keys, which are defaults for the flags of the same name.
	Flags      []Flag
	Benchmarks []Benchmark
	Variants   map[string]Variant
	// Policy has the rules for metrics, benchmarks and accepted slowdowns.
	Policy compare.Policy
}

// A Flag is a top-level key, or a variable. List says that its values were an array.
type Flag struct {
	Name   string
	Values []string
	List   bool
	// Place is the file and line, or the variable, for messages.
	Place string
}

// A Benchmark says how the benchmarks that match are measured.
type Benchmark struct {
	Group, Name string
	Exclude     bool
	CPU         []int
	Iterations  int
	Method      string
}

// A Variant is a named way to build.
type Variant struct{ Tags, Flags, Env []string }

// Load reads a file, which need not exist. flags names the flags that it may set; nil allows any.
func Load(path string, flags []string) (File, error) {
	if info, err := os.Stat(path); err == nil {
		if err := limit.NewTally().Check(limit.SmallFile, int(info.Size())); err != nil {
			return File{}, fmt.Errorf("%s: %w", path, err)
		}
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return File{}, nil
	}
	if err == nil {
		// PowerShell and Notepad write a byte order mark, and sometimes UTF-16.
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return File{}, err
	}
	root := table{document: &document{path: path, text: string(data)}}
	if err := toml.Unmarshal(data, &root.values); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			path = fmt.Sprintf("%s:%d", path, line)
		}
		return File{}, fmt.Errorf("%s: %s", path, strings.TrimPrefix(err.Error(), "toml: "))
	}
	f := File{Variants: map[string]Variant{}, Policy: compare.Policy{Metrics: map[string]compare.MetricRule{}}}
	f.readFlags(root, flags)
	for _, t := range root.sections("benchmark") {
		f.readBenchmark(t)
	}
	for _, t := range root.sections("accept") {
		f.readAcceptance(t)
	}
	root.named("metric", f.readMetric)
	root.named("variant", f.readVariant)
	return f, root.err
}

func (f *File) readFlags(t table, flags []string) {
	sections := []string{"benchmark", "accept", "metric", "variant"}
	keys := slices.Clone(sections)
	for _, name := range flags {
		keys = append(keys, strings.ReplaceAll(name, "-", "_"))
	}
	if flags != nil {
		t.allow(keys...)
	}
	for _, key := range slices.Sorted(maps.Keys(t.values)) {
		if slices.Contains(sections, key) {
			continue
		}
		flag := Flag{Name: strings.ReplaceAll(key, "_", "-"), Place: t.place(key)}
		_, flag.List = t.values[key].([]any)
		for _, value := range list[any](t, key, "a value") {
			switch value.(type) {
			case string, bool, int64, float64:
				flag.Values = append(flag.Values, fmt.Sprint(value))
			default:
				t.check(key, fmt.Errorf("%s must be a value or a list of values", key))
			}
		}
		f.Flags = append(f.Flags, flag)
	}
}

func selector(t table, section string) compare.Selector {
	s := compare.Selector{Group: t.word("package"), Name: t.word("name"), Metric: t.word("metric")}
	if s.Group == "" && s.Name == "" {
		t.check(section, fmt.Errorf(`[[%s]] needs a name or a package; name = "*" matches all`, section))
	}
	return s
}

func (f *File) readBenchmark(t table) {
	t.allow("package", "name", "metric", "threshold", "exclude", "cpu", "iterations", "method")
	s := selector(t, "benchmark")
	b := Benchmark{
		Group: s.Group, Name: s.Name, Exclude: get[bool](t, "exclude", "true or false"),
		CPU: t.counts("cpu"), Method: t.word("method", "alternating", "in_turn"),
	}
	if get[int64](t, "iterations", "a whole number"); len(t.counts("iterations")) > 0 {
		b.Iterations = t.counts("iterations")[0]
	}
	if b.Exclude || b.CPU != nil || b.Method != "" || b.Iterations != 0 {
		if f.Benchmarks = append(f.Benchmarks, b); s.Metric != "" {
			t.check("metric", errors.New(`metric goes only with threshold; to leave a metric unjudged, give it direction = "none"`))
		}
	}
	if threshold := t.percent("threshold"); threshold != 0 {
		f.Policy.Thresholds = append(f.Policy.Thresholds, compare.CaseThreshold{Selector: s, Threshold: threshold})
	}
}

func (f *File) readAcceptance(t table) {
	t.allow("package", "name", "metric", "up_to", "reason")
	a := compare.Acceptance{Selector: selector(t, "accept"), UpTo: t.percent("up_to"), Reason: t.word("reason")}
	if strings.TrimSpace(a.Reason) == "" {
		t.check("accept", errors.New("an accepted slowdown needs a reason"))
	}
	f.Policy.Accept = append(f.Policy.Accept, a)
}

func (f *File) readMetric(name string, t table) {
	t.allow("direction", "threshold", "floor")
	rule := compare.MetricRule{Direction: report.Direction(t.word("direction", "lower", "higher", "none")), Threshold: t.percent("threshold")}
	if whole, ok := t.values["floor"].(int64); ok {
		rule.Floor = new(float64(whole))
	} else if t.values["floor"] != nil {
		rule.Floor = new(get[float64](t, "floor", "a number, in the metric's unit"))
	}
	t.check("floor", compare.Policy{Metrics: map[string]compare.MetricRule{name: rule}}.Validate())
	f.Policy.Metrics[name] = rule
}

// PlainVariant names the build without any variant.
const PlainVariant = "default"

func (f *File) readVariant(name string, t table) {
	t.allow("tags", "go_flags", "env")
	if name == "" || name == PlainVariant {
		t.check(name, fmt.Errorf("a variant cannot be named %q", name))
	}
	const kind = "a list of text in quotes"
	v := Variant{Tags: list[string](t, "tags", kind), Flags: list[string](t, "go_flags", kind), Env: list[string](t, "env", kind)}
	if line, ok := t.values["go_flags"].(string); ok {
		var err error
		v.Flags, err = Words(line)
		t.check("go_flags", err)
	}
	f.Variants[name] = v
}
