package format

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// values returns the finite numbers of a list of samples, which belong to the object at line.
func (s *resultSet) values(line int, list jsontree.Value) []float64 {
	if !s.within(line, limit.Samples, list.Len()) {
		return nil
	}
	numbers, ok := list.Numbers()
	if ok && !slices.ContainsFunc(numbers, notFinite) {
		return numbers
	}
	if list.Kind != jsontree.Array && list.Kind != jsontree.Null {
		s.fail(report.ErrStructure, line, "expected a list of samples, but found %.40s", list.AppendJSON(nil))
	}
	numbers = nil
	for item := range list.Items() {
		if x := s.number(line, item); x != nil {
			numbers = append(numbers, *x)
		}
	}
	if len(numbers) < list.Len() {
		s.warn(report.LeftOut, line, "%d of %d samples are not finite, and were left out",
			list.Len()-len(numbers), list.Len())
	}
	return numbers
}

// number returns nil for a value that is absent or not finite, and fails on one that is no number.
func (s *resultSet) number(line int, v jsontree.Value) *float64 {
	if v.Kind == jsontree.Null || v.Kind == jsontree.Number {
		return v.Float()
	}
	// JMH and .NET put NaN and the infinities in quotes, and shell scripts any number.
	x, err := strconv.ParseFloat(strings.TrimSpace(v.Text()), 64)
	if err != nil {
		s.fail(report.ErrStructure, line, "%.40s is not a number", v.AppendJSON(nil))
	}
	if err != nil || notFinite(x) {
		return nil
	}
	return &x
}

// nonZero is for a harness that writes 0 for what it does not know.
func nonZero(x *float64) *float64 {
	if x == nil || *x == 0 {
		return nil
	}
	return x
}

func notFinite(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }

// texts turns an object into parameters, or returns nil if it has no members.
func texts(object jsontree.Value) (params map[string]string) {
	for key, value := range object.Members() {
		params = with(params, key, value.Text())
	}
	return params
}

// objects yields a list's items, and fails on one that is no object.
func (s *resultSet) objects(parent jsontree.Value, key string) func(func(jsontree.Value) bool) {
	return func(yield func(jsontree.Value) bool) {
		list := parent.Get(key)
		if list.Kind != jsontree.Array && list.Kind != jsontree.Null {
			s.fail(report.ErrStructure, parent.Line(), "%q is not a list", key)
		}
		for item := range list.Items() {
			if item.Kind != jsontree.Object {
				s.fail(report.ErrStructure, parent.Line(), "%q holds %.40s, not an object", key, item.AppendJSON(nil))
			}
			if s.err != nil || !yield(item) {
				return
			}
		}
	}
}
