package format

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// divan reads the tree that Divan prints. Its root is the bench target, which becomes the group.
type divan struct {
	runList
	root string
	// first is the place of the tree's first case. trees has each root so far, with the program that printed it.
	first   int
	program string
	trees   map[string]string
	// path leads to the latest node.
	path []string
	// leaf is the benchmark that has begun, on the line since.
	leaf  *report.Case
	since int
	// heading is the label of the allocations to come.
	heading string
	// tick is the timer's precision in ns, or 0.
	tick float64
}

const (
	divanNumber = `(\d+(?:\.\d+)?)`
	divanTime   = divanNumber + ` (ps|ns|\Ss|s|m|h|d)\s*│\s*`
)

var (
	divanHeader = regexp.MustCompile(`^\s*(\S+)\s+fastest\s*│\s*slowest\s*│\s*median\s*` +
		`│\s*mean\s*│\s*samples\s*│\s*iters`)
	divanNode    = regexp.MustCompile(`^([│ ]*)[├╰]─ (.*)$`)
	divanTimes   = regexp.MustCompile(strings.Repeat(divanTime, 4) + `(\d+)\s*│\s*(\d+)\s*$`)
	divanEmpty   = regexp.MustCompile(`^(.*?)\s*(\(ignored\))?(?:\s*│){5}\s*$`)
	divanTick    = regexp.MustCompile(`Timer precision: ` + divanNumber + ` (\S+)`)
	divanSeconds = map[string]float64{"m": 60, "h": 3600, "d": 86400}
)

func (r *divan) cues() []string { return []string{"fastest", "Timer precision: ", "Running "} }

func (r *divan) line(number int, text []byte) {
	if bytes.Contains(text, []byte("fastest")) && r.header(text) {
		return
	}
	if bytes.HasPrefix(text, []byte("Timer precision: ")) {
		if match := divanTick.FindSubmatch(text); match != nil {
			r.tick = r.nanoseconds(number, string(match[1]), string(match[2])).value
		}
	}
	if bytes.HasSuffix(text, []byte(")")) && cargoTarget(bytes.TrimSpace(text)) != "" {
		r.finish()
		r.program = string(text)
	}
	if r.root == "" {
		return
	}
	if bytes.Contains(text, []byte("─ ")) && r.node(number, string(text)) || r.leaf == nil || r.leaf.Status != "" {
		return
	}
	switch {
	case len(r.leaf.Metrics) > 0:
		r.extra(number, text)
	case crashed(text):
		r.leaf.Status, r.leaf.Message = report.Failed, string(text)
	default: // The benchmark's own output comes between its name and its times.
		r.times(number, string(text))
	}
}

func (r *divan) header(text []byte) bool {
	match := divanHeader.FindSubmatch(text)
	if match == nil {
		return false
	}
	r.finish()
	r.root = string(match[1])
	// A root that comes again is another run, unless another package of a workspace has printed it.
	if program, ok := r.trees[r.root]; ok && program == r.program {
		r.trees = nil
		r.endRun()
	}
	r.trees = with(r.trees, r.root, r.program)
	r.hold(0, entrySize+len(r.root)+len(r.program))
	r.first = len(r.cases)
	return true
}

func (r *divan) node(number int, text string) bool {
	match := divanNode.FindStringSubmatch(text)
	if match == nil {
		return false
	}
	const indent = 3
	depth := len([]rune(match[1])) / indent
	rest := match[2]
	empty := divanEmpty.FindStringSubmatch(rest)
	times := divanTimes.FindStringIndex(rest)
	name, _, padded := strings.Cut(rest, "  ")
	switch {
	case empty != nil:
		name = empty[1]
	case times != nil && times[0] > 0 && rest[times[0]-1] == ' ':
		name = strings.TrimSpace(rest[:times[0]])
	case !padded && r.leaf == nil: // This is some other tree.
		return false
	}
	r.endLeaf()
	if depth > len(r.path) || !r.within(number, limit.CaseWidth, depth) {
		r.fail(report.ErrStructure, number, "%.100q has no parent in Divan's tree; is its indentation lost?", name)
		return true
	}
	r.path = append(r.path[:depth], name)
	if empty != nil && empty[2] == "" {
		return true
	}
	r.leaf = &report.Case{Identity: report.Identity{Group: r.root, Name: strings.Join(r.path, "::")}}
	r.since, r.heading = number, ""
	if empty != nil {
		r.leaf.Status, r.leaf.Message = report.Skipped, "it is ignored"
	} else if strings.Contains(rest, "No benchmark function registered") {
		r.leaf.Status, r.leaf.Message = report.Skipped, "it measures nothing"
	} else {
		r.times(number, rest)
	}
	return true
}

// divanFigure reads a number, which has four digits less any zeros at its end.
func divanFigure(text string) figure {
	whole, _, _ := strings.Cut(text, ".")
	return figure{parseFigure(text).value, rounding("." + strings.Repeat("0", max(0, 4-len(whole))))}
}

func (r *divan) nanoseconds(line int, number, unit string) figure {
	if seconds, ok := divanSeconds[unit]; ok {
		return divanFigure(number).times(seconds * 1e9)
	}
	return r.convert(line, divanFigure(number), unit, "ns")
}

func (r *divan) times(number int, text string) {
	match := divanTimes.FindStringSubmatch(text)
	if match == nil {
		return
	}
	fastest, median := r.nanoseconds(number, match[1], match[2]), r.nanoseconds(number, match[5], match[6])
	samples, _ := strconv.Atoi(match[9])
	calls, _ := strconv.ParseFloat(match[10], 64)
	m := primary(units.Time)
	m.Summary = &report.Summary{Median: &median.value, Count: samples}
	// The slowest sample and the mean follow any interruption. So the way down to the fastest
	// is taken as half of an interval, which can be no finer than the digits or the timer.
	if samples > 1 && calls > 0 {
		tick := r.tick * float64(samples) / calls
		m.Summary.Error = new(max((median.value-fastest.value)/z95, median.rounding, tick/math.Sqrt(12)))
	}
	r.leaf.Metrics = []report.Metric{m}
}

func (r *divan) endLeaf() {
	if c := r.leaf; c != nil {
		if c.Status == "" && len(c.Metrics) == 0 {
			c.Status, c.Message = report.Failed, noOutcome
		}
		r.keep(r.since, *c)
	}
	r.leaf = nil
}

func (r *divan) finish() {
	r.endLeaf()
	addZeroAllocations(r.cases[r.first:])
	r.root, r.path, r.first = "", nil, len(r.cases)
}
