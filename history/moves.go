package history

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/tare-bench/tare/internal/history/steps"
	"github.com/tare-bench/tare/internal/stats"
)

// A level is a value about which some points lie, with its standard error.
type level struct{ value, noise float64 }

const (
	// nearPoints is how many points beside a move tell how noisy its levels are.
	nearPoints = 30
	// clearErrors is how many standard errors set two levels apart. It is more than the usual 2, since
	// the best of many levels is picked, and the noise of neighbouring points is often alike.
	clearErrors = 4
)

// typical is the median of some values. Spikes do not count towards its error.
func typical(values []float64) level {
	middle := stats.Median(values)
	distances := make([]float64, len(values))
	for i, value := range values {
		distances[i] = math.Abs(value - middle)
	}
	// For normal noise, this turns the median distance into a standard deviation.
	deviation := 1.4826 * stats.Median(distances)
	return level{middle, deviation / math.Sqrt(float64(len(values)))}
}

// differs reports whether the way to another level matters, and is more than noise.
func (l level) differs(other level, limits steps.Limits) bool {
	noise := math.Hypot(l.noise, other.noise)
	return limits.Reached(l.value, other.value) && math.Abs(other.value-l.value) > clearErrors*noise
}

// carried is the level after a change like that between two others: by their factor, or else by their difference.
func (l level) carried(from, to level) level {
	if l == from {
		return to
	}
	noise := math.Hypot(l.noise, from.noise)
	if from.value <= 0 || to.value <= 0 {
		return level{l.value + to.value - from.value, math.Hypot(noise, to.noise)}
	}
	factor := to.value / from.value
	return level{l.value * factor, math.Hypot(noise*factor, to.noise)}
}

// A move is a step, or the part of a drift between two steps.
type move struct {
	shift         *Shift
	before, after level
	// from and to index the commits. For a part of a drift they are the whole drift's.
	from, to int32
	// start and end index the series' points.
	start, end int
	series     *Series
	// pin counts the series' pins so far.
	pin    int
	limits steps.Limits
	// opens is false for the later parts of a drift.
	opens, drift, acknowledged, provisional bool
}

func (m move) rises() bool { return m.after.value > m.before.value }

// sharesFooting reports whether the levels of two moves can be compared.
func (m move) sharesFooting(other move) bool { return m.series == other.series && m.pin == other.pin }

// moves puts a series' steps and drifts in one order.
func (s *Series) moves(f *Findings, limits steps.Limits) (all []move) {
	for i, step := range f.Changes {
		all = append(all, move{
			shift: &f.Changes[i].Shift, before: level{value: step.Before}, after: level{value: step.After},
			from: s.At[step.Index-1], to: s.At[step.Index], start: step.Index - 1, end: step.Index,
			opens: true, acknowledged: step.Acknowledged != "", provisional: step.Provisional,
		})
	}
	for i := range f.Drifts {
		all = append(all, s.driftParts(&f.Drifts[i], f.Changes, limits)...)
	}
	slices.SortStableFunc(all, func(a, b move) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	for i := range all {
		m := &all[i]
		m.series = s
		m.limits = s.limits(limits, m.end)
		m.pin, _ = slices.BinarySearchFunc(s.Pins, m.end+1, func(p Pin, index int) int { return p.Index - index })
		first, last := max(0, m.start+1-nearPoints), min(len(s.Values), m.end+nearPoints)-1
		if i > 0 {
			first = max(first, min(m.start, all[i-1].end))
		}
		if i+1 < len(all) {
			last = min(last, max(m.end, all[i+1].start))
		}
		m.before.noise = typical(s.Values[first : m.start+1]).noise
		m.after.noise = typical(s.Values[m.end : last+1]).noise
	}
	return all
}

// driftParts cuts a drift at the steps on top of it.
func (s *Series) driftParts(d *Drift, all []Step, limits steps.Limits) (parts []move) {
	part := move{
		shift: &d.Shift, before: level{value: d.Before}, from: s.At[d.Start], to: s.At[d.End], start: d.Start,
		opens: true, drift: true, acknowledged: d.Acknowledged != "",
	}
	final := d.After
	for _, step := range all {
		if step.Index <= d.Start || step.Index > d.End {
			continue
		}
		// A drift's size already holds the steps that are too small to matter.
		if s.limits(limits, step.Index).Reached(step.Before, step.After) {
			final += step.After - step.Before
		}
		part.after.value = step.Before
		part.end = step.Index - 1
		parts = append(parts, part)
		part.before.value = step.After
		part.start = step.Index
		part.opens = false
	}
	part.after.value = final
	part.end = d.End
	return append(parts, part)
}

// lineages know which series took over from which, when the machine or the method changed.
type lineages struct {
	*History
	ended []bool
	// alike has the series that measure one thing.
	alike map[subject][]int
}

// A subject is a Key without where and how it was measured.
type subject struct {
	benchmark, metric, unit, suite string
	ratio                          bool
}

func (s *Series) subject() subject {
	id := s.Benchmark
	id.Params = maps.Clone(id.Params)
	// Go's number of CPUs is by default the machine's.
	delete(id.Params, "cpu")
	for _, name := range s.MachineParams {
		delete(id.Params, name)
	}
	return subject{id.ID(), s.Metric, s.Unit, s.Suite, s.Ratio}
}

func newLineages(h *History) lineages {
	l := lineages{History: h, ended: make([]bool, len(h.Series)), alike: map[subject][]int{}}
	for i := range h.Series {
		s := &h.Series[i]
		l.ended[i] = s.hasEnded(len(h.Commits))
		if len(s.At) > 0 {
			subject := s.subject()
			l.alike[subject] = append(l.alike[subject], i)
		}
	}
	return l
}

// hasEnded reports whether a series has been silent for long, and for far longer than ever before.
func (s *Series) hasEnded(commits int) bool {
	if len(s.At) == 0 {
		return false
	}
	var longest int32
	for i := 1; i < len(s.At); i++ {
		longest = max(longest, s.At[i]-s.At[i-1])
	}
	silence := int32(commits) - 1 - s.At[len(s.At)-1]
	return silence >= steps.Settled && silence > 2*longest
}

// forerunner is the series that ended last of those that began earlier, or -1.
// One that is long enough for steps goes first, and then one with the same parameters.
func (l lineages) forerunner(i int) int {
	s := &l.Series[i]
	if len(s.At) == 0 {
		return -1
	}
	rank := func(k int) []int32 {
		other := &l.Series[k]
		var long, same int32
		if len(other.At) >= steps.Fewest {
			long = 1
		}
		if maps.Equal(other.Benchmark.Params, s.Benchmark.Params) {
			same = 1
		}
		return []int32{long, same, other.At[len(other.At)-1]}
	}
	found := -1
	for _, k := range l.alike[s.subject()] {
		isEarlier := l.ended[k] && l.Series[k].At[0] < s.At[0]
		if isEarlier && (found < 0 || slices.Compare(rank(k), rank(found)) > 0) {
			found = k
		}
	}
	return found
}

// moves has those of a series after those of its forerunners, since a new machine mends no code.
func (l lineages) moves(i int, found []Findings, rules []rule) []move {
	s := &l.Series[i]
	own := s.moves(&found[i], rules[i].Limits)
	k := l.forerunner(i)
	if k < 0 {
		return own
	}
	// From here on the series has points enough to show a step itself.
	takeover := s.At[min(len(s.At), steps.Fewest/2)-1]
	inherited := slices.DeleteFunc(l.moves(k, found, rules), func(m move) bool { return m.from >= takeover })
	for i := range inherited {
		// No more points will come to wait for.
		inherited[i].provisional = false
	}
	return append(inherited, own...)
}
