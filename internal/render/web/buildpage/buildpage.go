// Package buildpage shows a cube, a comparison or an index as one HTML page that
// needs no network. The conclusion is drawn here, so that it can be read without
// scripts. The scripts get it and the document, which must be valid.
package buildpage

import (
	"embed"
	"io"

	"github.com/tare-bench/tare/builds"
	"github.com/tare-bench/tare/internal/render/web/page"
)

//go:embed assets
var assets embed.FS

// data is what the scripts get, as assets/data.js declares it. It has one document.
type data struct {
	Summary    summary            `json:"summary"`
	Changes    changeNames        `json:"changes"`
	Cube       *builds.Cube       `json:"cube,omitempty"`
	Comparison *builds.Comparison `json:"comparison,omitempty"`
	Index      *builds.Index      `json:"index,omitempty"`
}

// Cube writes the page of one build.
func Cube(w io.Writer, c *builds.Cube) error {
	return data{Summary: cubeSummary(c), Cube: c}.write(w)
}

// Comparison writes the page of a pair of builds.
func Comparison(w io.Writer, c *builds.Comparison) error {
	return data{Summary: comparisonSummary(c), Comparison: c}.write(w)
}

// Index writes the page of a set of builds.
func Index(w io.Writer, x *builds.Index) error {
	return data{Summary: indexSummary(x), Index: x}.write(w)
}

func (d data) write(w io.Writer) error {
	d.Changes = changes
	return page.Page{Title: d.Summary.Headline, Fallback: d.Summary.text(), Assets: assets, Data: d}.Write(w)
}
