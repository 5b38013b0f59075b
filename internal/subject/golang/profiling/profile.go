// Package profiling records what the two sides of a Go benchmark spend, by stack and per operation.
//
// It stands between gosuite and the engine. A Suite is an ordinary suite whose samples also
// leave a CPU profile, so the engine alone decides what runs when, and by which method.
// Allocations are counted afterwards. Package attribution compares the profiles.
package profiling

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/tare-bench/tare/internal/subject/golang/gobench"
)

// These name frames that stand for no function.
const (
	// Kernel is CPU time without a sample.
	Kernel = "(kernel)"
	// Tiny is the objects that the runtime puts into another's block, and does not record.
	Tiny = "(tiny objects that share a block)"
	// Deep stands for the callers that a long stack has lost.
	Deep = "(deep stack)"
)

// The CPU profiler keeps 64 frames, of which it may drop the last.
const deepStack = 63

// A Profile is the cost of Ops operations.
type Profile struct {
	Ops     float64
	Samples []Sample
	// timed is the wall time of the operations, and idle the part of that in which the process wanted no CPU.
	timed, idle time.Duration
}

// A Sample is the cost of a stack, which has the outermost call first.
type Sample struct {
	Stack                       []Frame
	Nanoseconds, Bytes, Objects float64
	// Hits is how often the CPU profiler met it.
	Hits int
}

// A Frame is a call, inlined or not.
type Frame struct {
	Name, File string
	Line       int
	// Start is the line on which the function or closure starts.
	Start int
	// Inlined says that its code is a part of its caller's.
	Inlined bool
}

func (p *Profile) add(other Profile) {
	p.Ops += other.Ops
	p.Samples = append(p.Samples, other.Samples...)
	p.timed += other.timed
	p.idle += other.idle
}

// fileOf is where a process is to write its profiles.
func fileOf(p gobench.Process, dir string) string {
	return filepath.Join(dir, fmt.Sprintf("%d.pprof", p.PID()))
}

// take reads a profile, and removes its file.
func take(path string) (*profile.Profile, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	_ = os.Remove(path) // it goes with its folder in any event
	if len(data) == 0 {
		return nil, errors.New("the timed loop was not profiled; " +
			"does the benchmark use its timer differently from call to call?")
	}
	return profile.ParseData(data)
}

// stackOf leaves out the harness above the benchmark. It returns nil for the
// work of tare or of the profiler, and says whether it may be the benchmark's own goroutine.
func stackOf(s *profile.Sample) (stack []Frame, own bool) {
	for _, location := range s.Location {
		for i, line := range location.Line {
			name := line.Function.Name
			if name == "testing.(*B).runN" {
				slices.Reverse(stack)
				return stack, true
			}
			isHook := strings.HasPrefix(name, "testing.tare") || strings.HasPrefix(name, "testing.(*tare")
			if isHook || name == "runtime/pprof.profileWriter" {
				return nil, false
			}
			stack = append(stack, Frame{
				Name: name, File: line.Function.Filename, Line: int(line.Line),
				Start: int(line.Function.StartLine), Inlined: i < len(location.Line)-1,
			})
		}
	}
	own = len(stack) >= deepStack
	if own {
		stack = append(stack, Frame{Name: Deep})
	}
	slices.Reverse(stack)
	return stack, own
}

// unsampled is the share of some CPU time that the fast clock has missed.
func unsampled(raw *profile.Profile, span time.Duration) float64 {
	return max(0, 1-hits(raw)*float64(fastPeriod)/float64(max(1, span)))
}

func hits(raw *profile.Profile) (count float64) {
	for _, s := range raw.Sample {
		count += float64(s.Value[0])
	}
	return count
}

// cpuSamples weighs the samples by the CPU time that they span, if that is known, since the system
// need not keep the rate that it was asked for. kernel is the share of it that had no samples.
func cpuSamples(raw *profile.Profile, span time.Duration, kernel float64) (samples []Sample) {
	all := hits(raw)
	weight := float64(raw.Period)
	if span > 0 {
		weight = (1 - kernel) * float64(span) / max(1, all)
	}
	var kept float64
	for _, s := range raw.Sample {
		stack, own := stackOf(s)
		// A goroutine that was started with the timer off keeps the label, but may do timed work.
		if untimed := own && len(s.Label["tare"]) > 0; untimed || len(stack) == 0 {
			continue
		}
		count := float64(s.Value[0])
		samples = append(samples, Sample{Stack: stack, Hits: int(count), Nanoseconds: weight * count})
		kept += count
	}
	if kernel > 0 && kept > 0 {
		spent := kernel * float64(span) * kept / all
		samples = append(samples, Sample{Stack: []Frame{{Name: Kernel}}, Nanoseconds: spent})
	}
	return samples
}

// allocations has allocations by the text of their stacks.
type allocations map[string]Sample

// add adds a multiple of a profile that has one record for every rate bytes.
func (a allocations) add(raw *profile.Profile, rate int, factor float64) {
	for _, s := range raw.Sample {
		stack, _ := stackOf(s)
		objects, bytes := float64(s.Value[0]), float64(s.Value[1])
		if len(stack) == 0 || objects == 0 {
			continue
		}
		weight := factor
		if rate > 1 {
			weight /= -math.Expm1(-bytes / objects / float64(rate)) // the chance of a record
		}
		key := fmt.Sprint(stack)
		a[key] = Sample{Stack: stack, Objects: a[key].Objects + weight*objects, Bytes: a[key].Bytes + weight*bytes}
	}
}
