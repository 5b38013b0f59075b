package attribution

import (
	"fmt"
	"math"
	"path/filepath"

	"github.com/google/pprof/profile"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/subject/golang/profiling"
	"github.com/tare-bench/tare/internal/sys/atomicfile"
)

// Every file holds the cost of this many operations, so a millisecond in pprof is 1 ns/op.
const operations = 1e6

// WriteProfiles writes an analysed case's files for pprof. Their paths lead into checkout.
func WriteProfiles(c *explain.Case, prefix string, r *profiling.Recording, sources *Sources, checkout string) error {
	for side, name := range []string{"base", "head"} {
		cpu := sources.merge(r.CPU, side, checkout, func(s profiling.Sample) []float64 { return []float64{s.Nanoseconds} })
		cpu.SampleType = []*profile.ValueType{{Type: "cpu", Unit: "nanoseconds"}}
		heap := sources.merge(r.Heap, side, checkout, func(s profiling.Sample) []float64 { return []float64{s.Objects, s.Bytes} })
		heap.SampleType = []*profile.ValueType{{Type: "alloc_objects", Unit: "count"}, {Type: "alloc_space", Unit: "bytes"}}
		paths := []string{prefix + name + ".cpu.pprof", prefix + name + ".allocs.pprof"}
		for i, p := range []*profile.Profile{cpu, heap} {
			p.PeriodType, p.Period = p.SampleType[len(p.SampleType)-1], 1
			p.Comments = []string{fmt.Sprintf("%s: a million operations of %s", name, c.Name)}
			if err := atomicfile.Stream(paths[i], p.Compact().Write); err != nil {
				return err
			}
		}
		for i := range c.Metrics {
			c.Metrics[i].Profiles = append(c.Metrics[i].Profiles, paths[min(i, 1)])
		}
	}
	return nil
}

// merge averages a side's rounds. It has no addresses, since each round had its own.
func (s *Sources) merge(rounds [][2]profiling.Profile, side int, checkout string, values func(profiling.Sample) []float64) *profile.Profile {
	mapping := &profile.Mapping{ID: 1, HasFunctions: true, HasFilenames: true, HasLineNumbers: true, HasInlineFrames: true}
	p := &profile.Profile{Mapping: []*profile.Mapping{mapping}}
	locations := map[profiling.Frame]*profile.Location{}
	for _, round := range rounds {
		for _, sample := range round[side].Samples {
			out := &profile.Sample{}
			for _, value := range values(sample) {
				out.Value = append(out.Value, int64(math.Round(value*operations/round[side].Ops/float64(len(rounds)))))
			}
			for i := len(sample.Stack) - 1; i >= 0; i-- {
				frame := sample.Stack[i]
				if locations[frame] == nil {
					id, moved := uint64(len(locations)+1), s.inCheckout(frame, checkout)
					f := &profile.Function{ID: id, Name: frame.Name, Filename: moved.File}
					locations[frame] = &profile.Location{ID: id, Mapping: mapping, Line: []profile.Line{{Function: f, Line: int64(moved.Line)}}}
					p.Function, p.Location = append(p.Function, f), append(p.Location, locations[frame])
				}
				out.Location = append(out.Location, locations[frame])
			}
			p.Sample = append(p.Sample, out)
		}
	}
	return p
}

// inCheckout gives a frame the user's path. One of base also gets its line in
// head, or pprof would subtract it from whatever has come to stand there.
func (s *Sources) inCheckout(f profiling.Frame, checkout string) profiling.Frame {
	root, file, d := s.locate(s.frame(f).position())
	if file == "" {
		return f
	}
	if d != nil && root != s.roots[head] && s.heads[d.key] != nil {
		to := s.heads[d.key]
		file, f.Line = to.file, to.first+follow(d.lines, to.lines, f.Line-d.first)
	}
	f.File = filepath.Join(checkout, file)
	return f
}

// follow finds where a line went: to the same occurrence of its text, or else just after the line before it.
func follow(before, after []string, line int) int {
	for back := line; back >= 0; back-- {
		earlier := 0
		for _, text := range before[:back] {
			if text == before[back] {
				earlier++
			}
		}
		for i, text := range after {
			if text != before[back] {
				continue
			} else if earlier--; earlier < 0 {
				return min(i+line-back, len(after)-1)
			}
		}
	}
	return min(line, len(after)-1)
}
