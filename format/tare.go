package format

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

func isTare(v jsontree.Value) bool { return strings.HasPrefix(v.Get("kind").Text(), "tare.") }

func readTare(s *resultSet, v jsontree.Value) {
	kind, version := v.Get("kind").Text(), v.Get("schema_version")
	switch {
	case !slices.Contains([]string{report.Kind, "tare.comparison", "tare.analysis"}, kind):
		s.fail(ErrUnknown, 0, "it is a %s, which holds no results", kind)
	case version.Kind != jsontree.Number:
		s.fail(report.ErrStructure, 0, "it has no schema_version")
	case version.Int() != report.SchemaVersion:
		s.fail(report.ErrVersion, 0, "its schema version is %s, and this tare knows %d", version.Text(), report.SchemaVersion)
	}
	side := "head"
	if kind == report.Kind {
		side = "context"
	} else if s.options.BaseSide {
		side = "base"
	}
	s.decode(v.Line(), v.Get(side), &s.context)
	if kind == report.Kind {
		s.decode(v.Line(), v.Get("notes"), &s.kept)
	}
	if !s.within(v.Line(), limit.Cases, v.Get("cases").Len()) {
		return
	}
	s.cases = slices.Grow(s.cases, v.Get("cases").Len())
	metrics := 0
	for item := range s.objects(v, "cases") {
		// Decoding makes a whole metric of each item, even of an empty one.
		metrics += item.Get("metrics").Len()
		if !s.within(item.Line(), limit.CaseWidth, item.Get("metrics").Len()) || !s.within(item.Line(), limit.Metrics, metrics) {
			return
		}
		var c report.Case
		if kind == report.Kind {
			c = s.tareCase(item)
		} else if item.Get(side).Kind != jsontree.Null {
			c = s.tareSide(item, side)
		} else {
			continue
		}
		if id := c.ID(); s.seen[id] > 0 {
			s.fail(report.ErrStructure, item.Line(), "%s occurs twice", id)
		} else if s.count(item.Line(), &c) {
			s.seen[id], s.cases = 1, append(s.cases, c)
		}
	}
}

func (s *resultSet) decode(line int, v jsontree.Value, into any) {
	if v.Kind == jsontree.Null {
		return
	}
	err := json.Unmarshal(v.AppendJSON(nil), into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		s.fail(report.ErrStructure, line, "%q cannot be a %s", wrong.Field, wrong.Value)
	} else if err != nil {
		s.fail(report.ErrStructure, line, "%w", err)
	}
}

func (s *resultSet) tareCase(item jsontree.Value) (c report.Case) {
	s.decode(item.Line(), item, &c)
	for i := range c.Metrics {
		c.Metrics[i].Stats = nil
	}
	return c
}

// tareSide takes one side of a case in a comparison or an analysis, whose keys are those of a report.
func (s *resultSet) tareSide(item jsontree.Value, side string) report.Case {
	c := s.tareCase(item)
	s.decode(item.Line(), item.Get(side), &c)
	for i := range c.Metrics {
		s.decode(item.Line(), item.Get("metrics").At(i).Get(side), &c.Metrics[i])
	}
	c.Metrics = slices.DeleteFunc(c.Metrics, func(m report.Metric) bool { return !hasFigures(m) })
	return c
}

func (w *writer) tare() error {
	head := *w.report
	head.Cases = []report.Case{}
	return w.json(head, len(w.report.Cases), func(i int) any { return withStats(w.report.Cases[i]) })
}

func withStats(c report.Case) report.Case {
	c.Metrics = slices.Clone(c.Metrics)
	for i := range c.Metrics {
		c.Metrics[i].Stats = c.Metrics[i].Describe()
	}
	return c
}
