package render

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/render/chart"
	"github.com/tare-bench/tare/report"
)

// From the top: the title, the verdict, the key, the curves, a strip of points for each side, the axis.
const (
	plotMargin          = 16
	plotLeft, plotRight = 56, plotWidth - 28
	plotTop, plotFloor  = 240, 104
	plotStrip           = 26
	plotAxis            = plotFloor - 2*plotStrip - 4
)

var (
	plotInk   = color.Gray{Y: 0x1c}
	plotFaint = color.Gray{Y: 0x5c}
	plotGrid  = color.Gray{Y: 0xe4}
)

// plotSides differ in line and mark as well as in colour, so that they survive a grey print.
// The colours are Okabe and Ito's blue and vermilion.
var plotSides = [2]struct {
	name   string
	colour color.NRGBA
	dashes []vg.Length
	hollow bool
}{
	{"base", color.NRGBA{0x00, 0x72, 0xb2, 0xff}, []vg.Length{5, 3}, true},
	{"head", color.NRGBA{0xd5, 0x5e, 0x00, 0xff}, nil, false},
}

// A densityPlot draws one metric of a case.
type densityPlot struct {
	*plotCanvas
	*chart.Density
	metric compare.Metric
}

func (p densityPlot) draw(c compare.Case, labels [2]string) {
	p.heading(c)
	p.axis()
	for i, s := range []*compare.Series{p.metric.Base, p.metric.Head} {
		p.key(i, s, labels[i])
		if s != nil {
			p.curve(i)
			p.points(i, s)
		}
	}
}

func (p densityPlot) x(value float64) vg.Length {
	return plotLeft + (plotRight-plotLeft)*vg.Length((value-p.Low)/(p.High-p.Low))
}

func (p densityPlot) heading(c compare.Case) {
	const room = plotWidth - 2*plotMargin
	p.write(p.title, plotInk, vg.Point{X: plotMargin, Y: plotHeight - 24}, 0, p.fit(p.title, room, nameWithGroup(c)))
	line := verdictLabel(&c)
	if change := changeInWords(p.metric); change != "" {
		line += ": " + p.metric.Name + " " + change
	} else if c.Reason != "" {
		first, _, _ := strings.Cut(c.Reason, "\n")
		line += ": " + first
	}
	if rests := basis(&c, p.metric); rests != "" {
		line += ", " + rests
	}
	face := p.body
	face.Font.Size = 12.5
	p.write(face, plotInk, vg.Point{X: plotMargin, Y: plotHeight - 43}, 0, p.fit(face, room, line))
}

func (p densityPlot) axis() {
	free := vg.Length(0)
	for _, tick := range plotTicks(p.Low, p.High, p.metric.Unit) {
		x, half := p.x(tick.value), p.body.Width(tick.label)/2
		p.stroke(plotGrid, 0.7, nil, plotLine(vg.Point{X: x, Y: plotAxis}, vg.Point{X: x, Y: plotTop}))
		if x-half >= free && x+half <= plotWidth {
			p.write(p.body, plotFaint, vg.Point{X: x, Y: plotAxis - 15}, 0.5, tick.label)
			free = x + half + 8
		}
	}
	for _, y := range []vg.Length{plotAxis, plotFloor} {
		p.stroke(plotFaint, 0.7, nil, plotLine(vg.Point{X: plotLeft, Y: y}, vg.Point{X: plotRight, Y: y}))
	}
	caption := p.metric.Name
	if unit := p.metric.Unit; unit != "" && unit != caption && plotScale(1, unit).name == "" {
		caption += " (" + unit + ")"
	}
	if direction := p.metric.Direction; direction == report.Lower || direction == report.Higher {
		caption += ", " + string(direction) + " is better"
	}
	p.write(p.body, plotFaint, vg.Point{X: (plotLeft + plotRight) / 2, Y: plotAxis - 35}, 0.5, p.fit(p.body, plotRight-plotLeft, caption))
}

// key says how a side is drawn, what it is, and what the picture leaves out.
func (p densityPlot) key(i int, s *compare.Series, label string) {
	style, y := plotSides[i], vg.Length(plotHeight-66-16*i)
	p.stroke(style.colour, 1.6, style.dashes, plotLine(vg.Point{X: plotMargin, Y: y + 4}, vg.Point{X: plotMargin + 21, Y: y + 4}))
	p.mark(i, vg.Point{X: plotMargin + 29, Y: y + 4}, 2.6)
	text := "no figures"
	if s != nil && s.N > 0 {
		text = fmt.Sprintf("median %s of %s", quantity(s.Median, p.metric.Unit), count(s.N, "sample"))
	} else if s != nil {
		text = quantity(s.Median, p.metric.Unit) + ", from a summary"
	}
	if side := p.Sides[i]; side != nil && side.Below > 0 {
		text += fmt.Sprintf(", %d off the axis down to %s", side.Below, quantity(slices.Min(s.Samples.Value), p.metric.Unit))
	}
	if side := p.Sides[i]; side != nil && side.Above > 0 {
		text += fmt.Sprintf(", %d off the axis up to %s", side.Above, quantity(slices.Max(s.Samples.Value), p.metric.Unit))
	}
	x := plotLeft + p.write(p.body, plotInk, vg.Point{X: plotLeft, Y: y}, 0, style.name+": "+text) + 12
	if room := plotRight - x; label != "" && room > 60 {
		p.write(p.body, plotFaint, vg.Point{X: plotRight, Y: y}, 1, p.fit(p.body, room, label))
	}
}

// curve draws a side's density and its median. Without a spread, the median's line is all of it.
func (p densityPlot) curve(i int) {
	side, style := p.Sides[i], plotSides[i]
	var points []vg.Point
	for at, height := range side.Curve {
		// The flat ends would hide the floor, and the other side's tails.
		if near := side.Curve[max(0, at-1):min(len(side.Curve), at+2)]; slices.Max(near) > 0.001 {
			points = append(points, vg.Point{
				X: plotLeft + (plotRight-plotLeft)*vg.Length(at)/(chart.Steps-1),
				Y: plotFloor + (plotTop-plotFloor-6)*vg.Length(height),
			})
		}
	}
	if len(points) > 0 {
		wash := style.colour
		wash.A = 0x28
		p.fill(wash, plotLine(append(points, vg.Point{X: points[len(points)-1].X, Y: plotFloor}, vg.Point{X: points[0].X, Y: plotFloor})...))
		p.stroke(style.colour, 1.6, style.dashes, plotLine(points...))
	}
	// Base's line is the wider, so that it still shows behind an equal head.
	x := p.x(side.Median)
	p.stroke(style.colour, vg.Length(2.4-1.2*float64(i)), style.dashes, plotLine(vg.Point{X: x, Y: plotFloor}, vg.Point{X: x, Y: plotTop}))
}

// points draws each sample in the side's strip. Those off the axis are an arrowhead at its end.
func (p densityPlot) points(i int, s *compare.Series) {
	y := plotFloor - plotStrip*(vg.Length(i)+0.5) - 2
	p.write(p.body, plotFaint, vg.Point{X: plotMargin, Y: y - 4}, 0, plotSides[i].name)
	if s.Samples.IsZero() {
		return
	}
	radius := vg.Length(2.6)
	if s.Samples.Len() > 200 {
		radius = 1.5
	}
	// Points that would cover each other are drawn once, which bounds the work and the file.
	drawn := map[[2]int]bool{}
	for n, value := range s.Samples.Value {
		if value < p.Low || value > p.High {
			continue
		}
		// Steps of the golden ratio spread equal values evenly, and the same way each time.
		_, spread := math.Modf(0.5 + float64(n)*math.Phi)
		at := vg.Point{X: p.x(value), Y: y + vg.Length(spread-0.5)*(plotStrip-10)}
		if cell := [2]int{int(at.X / radius), int(at.Y / radius)}; !drawn[cell] {
			drawn[cell] = true
			p.mark(i, at, radius)
		}
	}
	arrow := func(x, length vg.Length) {
		p.fill(plotSides[i].colour, plotLine(vg.Point{X: x, Y: y - 4}, vg.Point{X: x + length, Y: y}, vg.Point{X: x, Y: y + 4}))
	}
	if p.Sides[i].Below > 0 {
		arrow(plotLeft-3, -8)
	}
	if p.Sides[i].Above > 0 {
		arrow(plotRight+3, 8)
	}
}

func (p densityPlot) mark(i int, at vg.Point, radius vg.Length) {
	var circle vg.Path
	circle.Move(vg.Point{X: at.X + radius, Y: at.Y})
	circle.Arc(at, radius, 0, 2*math.Pi)
	colour := plotSides[i].colour
	if colour.A = 0xc0; plotSides[i].hollow {
		p.stroke(colour, radius/2.6, nil, circle)
	} else {
		p.fill(colour, circle)
	}
}
