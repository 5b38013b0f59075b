package render

import (
	"io"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/input/jsonout"
)

// AnalysisJSON writes an analysis as its schema has it.
func AnalysisJSON(w io.Writer, a *compare.Analysis) error {
	head := *a
	head.Cases = []compare.Case{}
	return jsonout.Write(w, head, len(a.Cases), func(i int) any { return &a.Cases[i] })
}

// ComparisonJSON writes a comparison as its schema has it.
func ComparisonJSON(w io.Writer, c *compare.Comparison) error {
	head := *c
	head.Cases = []compare.Case{}
	return jsonout.Write(w, head, len(c.Cases), func(i int) any { return &c.Cases[i] })
}
