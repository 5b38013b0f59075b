package profiling

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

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

// The hook reports these beside a benchmark's own metrics.
const spanUnit, opsUnit = "tare-span", "tare-operations"

// The CPU profiler keeps 64 frames, of which it may drop the last.
const deepStack = 63

// A Profile is the cost of Ops operations.
type Profile struct {
	Ops     float64
	Samples []Sample
	// unsampled is the share of the CPU time that the fast clock missed.
	unsampled float64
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
}

func (p *Profile) add(other Profile) {
	p.Ops, p.Samples = p.Ops+other.Ops, append(p.Samples, other.Samples...)
}

func read(path string) (*profile.Profile, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	} else if len(data) == 0 {
		return nil, fmt.Errorf("the timed loop was not profiled; does the benchmark use its timer differently from call to call?")
	}
	return profile.ParseData(data)
}

// stackOf leaves out the harness above the benchmark. It returns nil for the
// work of tare or of the profiler, and says whether it may be the benchmark's own goroutine.
func stackOf(s *profile.Sample) (stack []Frame, own bool) {
	for _, location := range s.Location {
		for _, line := range location.Line {
			name := line.Function.Name
			if name == "testing.(*B).runN" {
				slices.Reverse(stack)
				return stack, true
			} else if strings.HasPrefix(name, "testing.tare") || strings.HasPrefix(name, "testing.(*tare") || name == "runtime/pprof.profileWriter" {
				return nil, false
			}
			stack = append(stack, Frame{name, line.Function.Filename, int(line.Line)})
		}
	}
	if own = len(stack) >= deepStack; own {
		stack = append(stack, Frame{Name: Deep})
	}
	slices.Reverse(stack)
	return stack, own
}

// readCPU weighs the samples by the CPU time that they span, since the kernel
// need not keep the rate that it was asked for.
func (r *recorder) readCPU(call gobench.Call, result gobench.Result) (Profile, error) {
	raw, err := read(call.Profile)
	if err != nil {
		return Profile{}, err
	}
	p := Profile{Ops: max(1, result.Custom[opsUnit])}
	var all, kept float64
	for _, s := range raw.Sample {
		all += float64(s.Value[0])
		// A goroutine that was started with the timer off keeps the label, but may do timed work.
		if stack, own := stackOf(s); len(stack) > 0 && (!own || len(s.Label["tare"]) == 0) {
			p.Samples, kept = append(p.Samples, Sample{Stack: stack, Hits: int(s.Value[0])}), kept+float64(s.Value[0])
		}
	}
	span, weight := result.Custom[spanUnit], float64(raw.Period)
	if span > 0 {
		weight = span / max(1, all)
	}
	if r.fast {
		p.unsampled = max(0, 1-all*float64(fastPeriod)/max(1, span))
	}
	// The survey saw no such share for the kernel, so more than this was lost by chance.
	kernel := min(p.unsampled, mostUnsampled)
	weight *= 1 - kernel
	for i := range p.Samples {
		p.Samples[i].Nanoseconds = weight * float64(p.Samples[i].Hits)
	}
	if kernel > 0 && kept > 0 {
		p.Samples = append(p.Samples, Sample{Stack: []Frame{{Name: Kernel}}, Nanoseconds: kernel * span * kept / all})
	}
	return p, nil
}

// readHeap returns all that a process has recorded so far, by stack.
func readHeap(path string, rate int) (map[string]Sample, error) {
	raw, err := read(path)
	if err != nil {
		return nil, err
	}
	samples := map[string]Sample{}
	for _, s := range raw.Sample {
		stack, _ := stackOf(s)
		objects, bytes := float64(s.Value[0]), float64(s.Value[1])
		if len(stack) == 0 || objects == 0 {
			continue
		}
		chance := 1.0
		if rate > 1 {
			chance = -math.Expm1(-bytes / objects / float64(rate))
		}
		var key strings.Builder
		for _, location := range s.Location {
			fmt.Fprintf(&key, "%x ", location.Address)
		}
		sum := samples[key.String()]
		samples[key.String()] = Sample{Stack: stack, Objects: sum.Objects + objects/chance, Bytes: sum.Bytes + bytes/chance}
	}
	return samples, nil
}
