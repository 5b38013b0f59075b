package historypage

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/units"
)

// A benchmark has the series that differ only in what was measured, and where.
type benchmark struct {
	id, name, note string
	tracks         []*track
}

// A track is a series with what was found in it.
type track struct {
	*history.Series
	found *history.Findings
	// index is its place in the history.
	index int
	// where has as much of the runner, environment and method as tells it from the benchmark's other tracks.
	where string
	// events has the steps in their order, and then the drifts.
	events []event
}

func gather(h *history.History, changes *history.Changes) []*benchmark {
	var all []*benchmark
	byID, suites, groups := map[string]*benchmark{}, map[string]bool{}, map[string]bool{}
	for i := range h.Series {
		s := &h.Series[i]
		if len(s.Values) == 0 {
			continue
		}
		id := render.SeriesBenchmark(s)
		if byID[id] == nil {
			byID[id] = &benchmark{id: id, name: cmp.Or(s.Benchmark.Name, s.Name)}
			all = append(all, byID[id])
		}
		t := &track{Series: s, found: &changes.Series[i], index: i}
		t.events = t.eventsIn(h)
		byID[id].tracks = append(byID[id].tracks, t)
		suites[s.Suite], groups[s.Benchmark.Group] = true, true
	}
	module := sharedFolder(slices.Sorted(maps.Keys(groups)))
	namesakes := map[string]int{}
	for _, b := range all {
		namesakes[b.name]++
	}
	for _, b := range all {
		slices.SortStableFunc(b.tracks, func(x, y *track) int { return cmp.Compare(unitRank(x.Unit), unitRank(y.Unit)) })
		b.tellApart()
		key := b.tracks[0].Key
		group, below := strings.CutPrefix(key.Benchmark.Group, module)
		if !below {
			group = path.Base(group)
		}
		notes := []string{when(len(suites) > 1, key.Suite), when(len(groups) > 1, group)}
		for _, param := range slices.Sorted(maps.Keys(key.Benchmark.Params)) {
			notes = append(notes, when(namesakes[b.name] > 1, param+"="+key.Benchmark.Params[param]))
		}
		b.note = words(" ", notes...)
	}
	return all
}

// sharedFolder is what sorted paths have in common, up to a slash. For Go's packages that is the module's path.
func sharedFolder(paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	first, last := paths[0]+"/", paths[len(paths)-1]
	for end := len(first); end > 0; end-- {
		if folder := first[:end]; strings.HasSuffix(folder, "/") && strings.HasPrefix(last, folder) {
			return folder
		}
	}
	return ""
}

// unitRank puts time first, as the other pages do.
func unitRank(unit string) int {
	return -slices.Index([]string{units.Allocs, units.Bytes, units.Rate, units.Time}, unit)
}

func (b *benchmark) tellApart() {
	places := make([][]string, len(b.tracks))
	for i, t := range b.tracks {
		places[i] = slices.Concat([]string{t.Runner}, strings.Split(t.Environment, ","), []string{t.Method})
	}
	for i, t := range b.tracks {
		own := slices.DeleteFunc(slices.Clone(places[i]), func(part string) bool {
			return !slices.ContainsFunc(places, func(other []string) bool { return !slices.Contains(other, part) })
		})
		t.where = words(" ", own...)
	}
}

// what names a track among those of its benchmark.
func (b *benchmark) what(t *track) string {
	if len(b.tracks) == 1 {
		return ""
	}
	return words(" · ", cmp.Or(t.Metric, t.Unit)+when(t.Ratio, " against the pin"), t.where)
}

// lead is the track that needs attention most.
func (b *benchmark) lead() *track {
	return slices.MinFunc(b.tracks, func(x, y *track) int {
		return render.ByStanding(x.found.Standing, y.found.Standing)
	})
}

// words joins those that are not empty.
func words(between string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), between)
}

func when(wanted bool, text string) string {
	if wanted {
		return text
	}
	return ""
}
