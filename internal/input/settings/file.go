package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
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
	Method      report.MethodName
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
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return File{}, nil
	} else if err != nil {
		return File{}, err
	}
	var text bytes.Buffer
	if err := textin.Decode(&text, bytes.NewReader(saved)); err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	// Which flags there are is known only at run time, so the top level cannot be a struct.
	var top map[string]any
	if err := toml.Unmarshal(text.Bytes(), &top); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			path = fmt.Sprintf("%s:%d", path, line)
		}
		return File{}, fmt.Errorf("%s: %s", path, strings.TrimPrefix(err.Error(), "toml: "))
	}
	d := &document{path: path, lines: findLines(text.Bytes())}
	f := File{
		Flags:    d.flags(top, flags),
		Variants: map[string]Variant{},
		Policy:   compare.Policy{Metrics: map[string]compare.MetricRule{}},
	}
	var s sections
	d.decode(text.Bytes(), &s)
	for i, section := range s.Benchmark {
		f.addBenchmark(d, "benchmark."+strconv.Itoa(i), section)
	}
	for i, section := range s.Accept {
		f.Policy.Accept = append(f.Policy.Accept, d.acceptance("accept."+strconv.Itoa(i), section))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Metric)) {
		f.Policy.Metrics[name] = d.metricRule(name, s.Metric[name])
	}
	for _, name := range slices.Sorted(maps.Keys(s.Variant)) {
		f.Variants[name] = d.variant(name, s.Variant[name])
	}
	return f, d.err
}

func (d *document) flags(top map[string]any, allowed []string) (flags []Flag) {
	keys := slices.Sorted(maps.Keys(sectionKeys))
	for _, name := range allowed {
		keys = append(keys, strings.ReplaceAll(name, "-", "_"))
	}
	for _, key := range slices.Sorted(maps.Keys(top)) {
		if sectionKeys[key] != nil {
			continue
		}
		if allowed != nil {
			d.check(key, OneOf("key", key, keys...))
		}
		flag := Flag{Name: strings.ReplaceAll(key, "_", "-"), Place: d.place(d.line(key))}
		_, flag.List = top[key].([]any)
		for _, value := range list[any](d, key, top[key], "a value") {
			switch value.(type) {
			case string, bool, int64, float64:
				flag.Values = append(flag.Values, fmt.Sprint(value))
			default:
				d.check(key, fmt.Errorf("%s must be a value or a list of values", key))
			}
		}
		flags = append(flags, flag)
	}
	return flags
}

func (d *document) selector(at string, s selectorKeys) compare.Selector {
	if s.Package == "" && s.Name == "" {
		section, _, _ := strings.Cut(at, ".")
		d.check(at, fmt.Errorf(`[[%s]] needs a name or a package; name = "*" matches all`, section))
	}
	return compare.Selector{Group: s.Package, Name: s.Name, Metric: s.Metric}
}

func (f *File) addBenchmark(d *document, at string, s benchmarkSection) {
	selector := d.selector(at, s.selectorKeys)
	b := Benchmark{Group: s.Package, Name: s.Name, Exclude: s.Exclude, Method: report.MethodName(s.Method)}
	for _, n := range list[int64](d, at+".cpu", s.CPU, "a whole number") {
		b.CPU = append(b.CPU, d.count(at+".cpu", n))
	}
	if s.Iterations != nil {
		b.Iterations = d.count(at+".iterations", *s.Iterations)
	}
	if s.Method != "" {
		d.check(at+".method", OneOf("method", s.Method, report.ForcibleMethods()...))
	}
	if b.Exclude || b.CPU != nil || b.Method != "" || b.Iterations != 0 {
		f.Benchmarks = append(f.Benchmarks, b)
		if s.Metric != "" {
			d.check(at+".metric", errors.New(
				`metric goes only with threshold; to leave a metric unjudged, give it direction = "none"`))
		}
	}
	if threshold := d.percent(at+".threshold", s.Threshold); threshold != 0 {
		rule := compare.CaseThreshold{Selector: selector, Threshold: threshold}
		f.Policy.Thresholds = append(f.Policy.Thresholds, rule)
	}
}

func (d *document) acceptance(at string, s acceptSection) compare.Acceptance {
	selector := d.selector(at, s.selectorKeys)
	if strings.TrimSpace(s.Reason) == "" {
		d.check(at, errors.New("an accepted slowdown needs a reason"))
	}
	return compare.Acceptance{Selector: selector, UpTo: d.percent(at+".up_to", s.UpTo), Reason: s.Reason}
}

func (d *document) metricRule(name string, s metricSection) compare.MetricRule {
	at := "metric." + name
	if s.Direction != "" {
		d.check(at+".direction", OneOf("direction", s.Direction, "lower", "higher", "none"))
	}
	threshold := d.percent(at+".threshold", s.Threshold)
	rule := compare.MetricRule{Direction: report.Direction(s.Direction), Threshold: threshold, Floor: s.Floor}
	d.check(at+".floor", compare.Policy{Metrics: map[string]compare.MetricRule{name: rule}}.Validate())
	return rule
}

// PlainVariant names the build without any variant.
const PlainVariant = "default"

func (d *document) variant(name string, s variantSection) Variant {
	at := "variant." + name
	if name == "" || name == PlainVariant {
		d.check(at, fmt.Errorf("a variant cannot be named %q", name))
	}
	const want = "a list of text in quotes"
	v := Variant{
		Tags:  list[string](d, at+".tags", s.Tags, want),
		Flags: list[string](d, at+".go_flags", s.GoFlags, want),
		Env:   list[string](d, at+".env", s.Env, want),
	}
	if line, ok := s.GoFlags.(string); ok {
		var err error
		v.Flags, err = Words(line)
		d.check(at+".go_flags", err)
	}
	return v
}

// list returns the values of the key at a path. A single one counts as a list.
func list[T any](d *document, at string, value any, want string) (values []T) {
	items, isList := value.([]any)
	if !isList && value != nil {
		items = []any{value}
	}
	for _, item := range items {
		typed, ok := item.(T)
		if !ok {
			d.check(at, fmt.Errorf("%s must be %s", lastKey(at), want))
		}
		values = append(values, typed)
	}
	return values
}

func (d *document) percent(at string, value any) float64 {
	if value == nil {
		return 0
	}
	fraction, err := Percent(fmt.Sprint(value))
	if err != nil {
		d.check(at, fmt.Errorf("%s: %w", lastKey(at), err))
	}
	return fraction
}

func (d *document) count(at string, n int64) int {
	if n < 1 || n > 1e9 {
		d.check(at, fmt.Errorf("%s must be between 1 and a billion", lastKey(at)))
	}
	return int(n)
}

func lastKey(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }
