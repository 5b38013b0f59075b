package secret

import (
	"reflect"
	"slices"
	"strconv"
	"sync"

	"github.com/tare-bench/tare/report"
)

// Reports blanks all the text of reports that belong together, as Identities has it.
// It writes to the reports and their Cases, and copies whatever else it changes.
func (b *Blanker) Reports(reports ...*report.Report) {
	sets := make([][]*report.Identity, len(reports))
	for i, r := range reports {
		sets[i] = make([]*report.Identity, len(r.Cases))
		for k := range r.Cases {
			sets[i][k] = &r.Cases[k].Identity
		}
	}
	b.Identities(sets...)
	for _, r := range reports {
		cases := r.Cases
		r.Cases = nil
		b.Document(r)
		r.Cases = cases
		for k := range cases {
			c := &cases[k]
			id := c.Identity
			c.Identity = report.Identity{}
			b.Document(c)
			c.Identity = id
			keepMetricsApart(c.Metrics)
		}
	}
}

// keepMetricsApart lengthens a metric's name that blanking has made equal to an earlier one.
func keepMetricsApart(metrics []report.Metric) {
	var taken map[string]int
	for i := range metrics {
		name := metrics[i].Name
		if !mayBeBlanked(name) {
			continue
		}
		if taken == nil {
			taken = map[string]int{}
		}
		taken[name]++
		if taken[name] > 1 {
			metrics[i].Name += "#" + strconv.Itoa(taken[name])
		}
	}
}

// Document blanks every exported string in what a pointer leads to, so that a field
// that is added later is covered too. It writes to that value alone: a slice, a map
// or a pointer below it may be shared, and is replaced by a copy if it has a secret.
func (b *Blanker) Document(pointer any) {
	if v := reflect.ValueOf(pointer); !v.IsNil() {
		b.visit(v.Elem(), asName, true)
	}
}

// A rule says how the strings of a field are blanked.
type rule int

const (
	asName rule = iota
	asText
	// asIs is for digests and commits, which a variable such as CACHE_KEY may hold too.
	asIs
)

// rules has the fields, and the keys of maps, that are not names.
var rules = func() map[string]rule {
	byField := map[string]rule{}
	for field := range setOf("Message Notes Warning Notice Reason Doubt Error Invalid Label Subject Provenance Meta") {
		byField[field] = asText
	}
	for field := range setOf("SHA256 InventorySHA256 SuiteSHA256 Plan Pairing Commit Parent Parents Pin Content Good Bad commit") {
		byField[field] = asIs
	}
	return byField
}()

// visit reports whether a value has a secret. With write it also blanks that, and v must be settable.
func (b *Blanker) visit(v reflect.Value, r rule, write bool) (found bool) {
	switch v.Kind() {
	case reflect.String:
		blanked := b.byRule(r, v.String())
		found = blanked != v.String()
		if found && write {
			v.SetString(blanked)
		}
	case reflect.Struct:
		for _, f := range textFields(v.Type()) {
			found = b.visit(v.Field(f.index), f.rule, write) || found
		}
	case reflect.Pointer:
		found = !v.IsNil() && b.visit(v.Elem(), r, false)
		if found && write {
			own := reflect.New(v.Type().Elem())
			own.Elem().Set(v.Elem())
			b.visit(own.Elem(), r, true)
			v.Set(own)
		}
	case reflect.Slice:
		return b.visitSlice(v, r, write)
	case reflect.Map:
		return b.visitMap(v, r, write)
	default:
	}
	return found
}

func (b *Blanker) byRule(r rule, text string) string {
	switch r {
	case asText:
		return b.Text(text)
	case asName:
		return b.Name(text)
	default:
		return text
	}
}

func (b *Blanker) visitSlice(v reflect.Value, r rule, write bool) bool {
	first := 0
	for first < v.Len() && !b.visit(v.Index(first), r, false) {
		first++
	}
	if first == v.Len() || !write {
		return first < v.Len()
	}
	own := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
	reflect.Copy(own, v)
	for i := first; i < own.Len(); i++ {
		b.visit(own.Index(i), r, true)
	}
	v.Set(own)
	return true
}

// visitMap leaves the keys as they are.
func (b *Blanker) visitMap(v reflect.Value, r rule, write bool) (found bool) {
	if v.Len() == 0 {
		return false
	}
	entries := v.MapRange()
	value := reflect.New(v.Type().Elem()).Elem()
	for entries.Next() {
		value.SetIterValue(entries)
		if !b.visitEntry(entries.Key().String(), value, r) {
			continue
		}
		if !write {
			return true
		}
		if !found {
			own := reflect.MakeMapWithSize(v.Type(), v.Len())
			for key, value := range v.Seq2() {
				own.SetMapIndex(key, value)
			}
			v.Set(own)
		}
		found = true
		v.SetMapIndex(entries.Key(), value)
	}
	return found
}

// visitEntry blanks a copy of a map's value, and reports whether that changed it.
func (b *Blanker) visitEntry(key string, value reflect.Value, r rule) bool {
	if rules[key] == asIs {
		return false
	}
	found := b.visit(value, r, true)
	if list, ok := value.Interface().([]string); ok && slices.ContainsFunc(list, func(item string) bool { return b.Param(key, item) != item }) {
		list = slices.Clone(list)
		for i, item := range list {
			list[i] = b.Param(key, item)
		}
		value.Set(reflect.ValueOf(list))
		return true
	}
	if value.Kind() != reflect.String || found {
		return found
	}
	blanked := b.Param(key, value.String())
	if k, last := kindOf(key); r == asText && k > token && last && !isStandIn(blanked) {
		blanked = Blank
	}
	found = blanked != value.String()
	value.SetString(blanked)
	return found
}

// A textField is a struct's field that can hold users' text.
type textField struct {
	index int
	rule  rule
}

// fieldsByType caches textFields, which a million cases would ask a million times.
var fieldsByType sync.Map

func textFields(t reflect.Type) []textField {
	if known, ok := fieldsByType.Load(t); ok {
		return known.([]textField)
	}
	var fields []textField
	for i := range t.NumField() {
		f := t.Field(i)
		switch {
		case !f.IsExported() || !holdsText(f.Type, map[reflect.Type]bool{}):
		case t == reflect.TypeFor[report.Note]():
			fields = append(fields, textField{i, asText})
		default:
			fields = append(fields, textField{i, rules[f.Name]})
		}
	}
	fieldsByType.Store(t, fields)
	return fields
}

// holdsText leaves out named string types, which are enumerations such as a verdict.
// A method's name is none, since a file may give any.
func holdsText(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return holdsText(t.Elem(), seen)
	case reflect.Struct:
		for f := range t.Fields() {
			if f.IsExported() && holdsText(f.Type, seen) {
				return true
			}
		}
		return false
	default:
		return t == reflect.TypeFor[string]() || t == reflect.TypeFor[report.MethodName]()
	}
}
