package store

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/stats"
)

// A line is a series while it is being built.
type line struct {
	history.Series
	// environment is the key's, by name.
	environment map[string]string
	// last is the run behind the latest point, and pool has that point's runs once there are several.
	last *Run
	pool []float64
	// origin is the latest metric that went into the line.
	origin origin
	// bases has, for ratios, what each pin measured in each run.
	bases map[string][]float64
}

type origin struct {
	run       *Run
	benchmark *Benchmark
	metric    int
}

// cpuKey is the CPU's name in a series' environment.
const cpuKey = "cpu_model"

// Series makes the series of filled runs. at has each run's place among the commits, and does not fall.
func Series(runs []*Run, at []int32) []history.Series {
	type source struct {
		context   int
		benchmark *Benchmark
	}
	var lines []*line
	contexts, byKey, bySource := map[string]int{}, map[string]*line{}, map[source][]*line{}
	for i, r := range runs {
		context := string(encode([]any{r.Suite, r.Runner, r.CPU, r.Environment, r.Method}))
		if contexts[context] == 0 {
			contexts[context] = len(contexts) + 1
		}
		n, s := 0, source{context: contexts[context]}
		for _, s.benchmark = range r.Benchmarks {
			targets := bySource[s]
			for _, m := range s.benchmark.Metrics[len(targets):] {
				l := newLine(r, s.benchmark, m)
				key := string(encode(l.Key))
				if byKey[key] == nil {
					byKey[key], lines = l, append(lines, l)
				}
				targets = append(targets, byKey[key])
				bySource[s] = targets
			}
			for k, l := range targets {
				l.origin = origin{r, s.benchmark, k}
				l.add(r, n, at[i])
				n++
			}
		}
	}
	name(lines)
	all := make([]history.Series, len(lines))
	for i, l := range lines {
		all[i] = l.finish()
	}
	slices.SortFunc(all, func(a, b history.Series) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// finish gives the series the direction of its latest run.
func (l *line) finish() history.Series {
	metrics := l.origin.benchmark.Metrics
	l.Direction, l.Guess = l.origin.run.direction(metrics[l.origin.metric])
	l.Secondary = l.Metric != metrics[0].Name
	for i, pin := range l.Pins {
		if bases := l.bases[pin.Commit]; len(bases) > 0 {
			l.Pins[i].Level = stats.Median(bases)
		}
	}
	if slices.Equal(l.Low, l.Values) && slices.Equal(l.High, l.Values) {
		l.Low, l.High = nil, nil
	}
	return l.Series
}

// addBase works out what the base of a run's nth value, a ratio, measured. Head's own value comes just before it.
func (l *line) addBase(r *Run, n int) {
	metrics, k := l.origin.benchmark.Metrics, l.origin.metric
	if k == 0 || metrics[k-1].Ratio || metrics[k-1].Name != metrics[k].Name || r.Values[n] <= 0 {
		return
	}
	if l.bases == nil {
		l.bases = map[string][]float64{}
	}
	l.bases[r.Pin] = append(l.bases[r.Pin], r.Values[n-1]/r.Values[n])
}

func newLine(r *Run, b *Benchmark, m Metric) *line {
	l := &line{environment: map[string]string{}}
	// Both sides of a ratio met the same CPU, so a runner's ratios stay one series whichever model it had.
	if r.CPU != "" && !m.Ratio {
		l.environment[cpuKey] = r.CPU
		l.CPU = r.CPU
	}
	var entries []string
	for key, value := range r.Environment {
		l.environment[key] = strings.TrimSpace(value + " " + l.environment[key])
	}
	for _, key := range slices.Sorted(maps.Keys(l.environment)) {
		entries = append(entries, quoteIfNeeded(key)+"="+quoteIfNeeded(l.environment[key]))
	}
	l.Key = history.Key{
		Benchmark: b.Identity, Metric: m.Name, Unit: m.Unit, Ratio: m.Ratio, Suite: r.Suite, Runner: r.Runner,
		Environment: strings.Join(entries, ","), Method: strings.TrimSpace(string(r.Method) + " " + b.Method),
	}
	return l
}

func quoteIfNeeded(text string) string {
	if strings.ContainsAny(text, `,="`) {
		return strconv.Quote(text)
	}
	return text
}

// add takes a run's nth value. The runs of one commit make one point: their median, with an interval that spans all of theirs.
func (l *line) add(r *Run, n int, at int32) {
	if l.Ratio {
		l.addBase(r, n)
	}
	end := len(l.At) - 1
	if end >= 0 && l.At[end] == at {
		switch {
		case r.Facts.Dirty && !l.last.Facts.Dirty:
			return
		case r.Facts.Dirty == l.last.Facts.Dirty && (!l.Ratio || r.Pin == l.last.Pin):
			if len(l.pool) == 0 {
				l.pool = append(l.pool, l.Values[end])
			}
			l.pool = append(l.pool, r.Values[n])
			l.Values[end], l.Low[end], l.High[end] = stats.Median(l.pool), min(l.Low[end], r.Low[n]), max(l.High[end], r.High[n])
			return
		}
		// A clean run replaces dirty ones, and a later pin an earlier.
		l.At, l.Values, l.Low, l.High = l.At[:end], l.Values[:end], l.Low[:end], l.High[:end]
		l.Pins = slices.DeleteFunc(l.Pins, func(p history.Pin) bool { return p.Index == end })
	}
	if l.Ratio && (len(l.Pins) == 0 || l.Pins[len(l.Pins)-1].Commit != r.Pin) {
		l.Pins = append(l.Pins, history.Pin{Index: len(l.At), Commit: r.Pin})
	}
	l.At, l.Values, l.Low, l.High = append(l.At, at), append(l.Values, r.Values[n]), append(l.Low, r.Low[n]), append(l.High, r.High[n])
	l.last, l.pool = r, l.pool[:0]
}
