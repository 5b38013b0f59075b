package historypage

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/report"
)

// A chart has the series of a benchmark that can share an axis.
type chart struct {
	Metric    string           `json:"metric"`
	Unit      string           `json:"unit"`
	Ratio     bool             `json:"ratio,omitempty"`
	Direction report.Direction `json:"direction"`
	// Size is the unit of the axis, and Suffix its name.
	Size   float64 `json:"size"`
	Suffix string  `json:"suffix"`
	Lines  []line  `json:"lines"`
}

type line struct {
	Label string `json:"label"`
	// Runs has the first commit and the length of each stretch of measured commits.
	Runs     [][2]int32    `json:"runs"`
	Values   numbers       `json:"values"`
	Low      numbers       `json:"low,omitempty"`
	High     numbers       `json:"high,omitempty"`
	Standing *event        `json:"standing,omitempty"`
	Events   []event       `json:"events,omitempty"`
	Pins     []history.Pin `json:"pins,omitempty"`
}

// charts has first the one that gave the benchmark its state.
func (b *benchmark) charts() (charts []chart) {
	lead, first := b.lead(), 0
	for _, t := range b.tracks {
		at := slices.IndexFunc(charts, func(c chart) bool { return c.Metric == t.Metric && c.Unit == t.Unit && c.Ratio == t.Ratio })
		if at < 0 {
			c := chart{Metric: t.Metric, Unit: t.Unit, Ratio: t.Ratio, Direction: t.Direction}
			c.Size, c.Suffix = render.SeriesScale(t.Key, stats.Median(t.Values[max(0, len(t.Values)-9):]))
			at, charts = len(charts), append(charts, c)
		}
		l := line{Label: cmp.Or(t.where, t.Runner, "measured"), Values: t.Values, Events: t.events, Pins: t.Pins}
		l.Standing = t.standing()
		if t == lead {
			first = at
		}
		if !slices.Equal(t.Low, t.High) {
			l.Low, l.High = t.Low, t.High
		}
		for i, commit := range t.At {
			if i == 0 || commit != t.At[i-1]+1 {
				l.Runs = append(l.Runs, [2]int32{commit, 0})
			}
			l.Runs[len(l.Runs)-1][1]++
		}
		charts[at].Lines = append(charts[at].Lines, l)
	}
	return slices.Concat(charts[first:first+1], charts[:first], charts[first+1:])
}

// numbers are most of a site's size. They keep five digits, and every digit before the point.
type numbers []float64

func (values numbers) MarshalJSON() ([]byte, error) {
	text := append(make([]byte, 0, 8*len(values)+2), '[')
	for i, value := range values {
		if i > 0 {
			text = append(text, ',')
		}
		if size := math.Abs(value); size >= 1e4 && size < 1e15 {
			text = strconv.AppendInt(text, int64(math.Round(value)), 10)
		} else {
			text = strconv.AppendFloat(text, value, 'g', 5, 64)
		}
	}
	return append(text, ']'), nil
}
