package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/sys/proc"
)

// A OneShot is a harness whose own flags can ask for one short sample, and that starts quickly. Each call is a process.
type OneShot struct {
	// Command returns the words of a call that writes its result to a file.
	Command func(executable, name string, call Call, result string) []string
	// Read returns the iterations and their times. Its error is the benchmark's own fault.
	Read func(name string, call Call, result string) (Reading, error)

	// idle has, by benchmark, what its first call did besides computing.
	idle sync.Map
}

// Start returns a Process.
func (o *OneShot) Start(launch Launch) Process { return &shot{OneShot: o, Launch: launch} }

type shot struct {
	*OneShot
	Launch
	name, result string
	call         Call
	// asked is the length that the harness was given. On a busy CPU it gives up before it has had
	// that, and stretch makes up for it in the next call.
	asked   time.Duration
	stretch float64
	held    *proc.Held
	output  *proc.Tail
	limited context.Context
	cancel  context.CancelFunc
}

func (s *shot) Seek(_ context.Context, names []string) (string, error) {
	s.name = names[0]
	return s.name, nil
}

func (s *shot) Prepare(ctx context.Context, call Call) (int, error) {
	file, err := os.CreateTemp(s.WorkDir, "result")
	if err != nil {
		return 0, err
	}
	s.call, s.result = call, file.Name()
	if err := file.Close(); err != nil {
		return 0, err
	}
	if s.output, err = proc.NewTail(); err != nil {
		return 0, err
	}
	s.limited, s.cancel = context.WithTimeout(ctx, s.Timeout)
	call.Length = time.Duration(max(1, s.stretch) * float64(call.Length))
	s.asked = call.Length
	text := cmdline.Line(s.Command(s.Executable, s.name, call, s.result)...)
	line := proc.Line{Text: text, Dir: s.Dir, Env: s.Env, Stdout: s.output.File, Stderr: s.output.File}
	s.load(func() { s.held, err = proc.Hold(s.limited, line) })
	if err != nil {
		s.cancel()
		s.output.Close()
		return 0, err
	}
	return s.held.PID(), nil
}

func (s *shot) Release() { s.held.Release() }

func (s *shot) Wait() (Reading, error) {
	used, err := s.held.Wait()
	s.held = nil
	ended := s.limited.Err()
	s.cancel()
	output, _ := s.output.Close()
	defer func() { _ = os.Remove(s.result) }()
	switch {
	case errors.Is(ended, context.DeadlineExceeded):
		return Reading{}, timedOut(s.name, s.Timeout)
	case ended != nil:
		return Reading{}, ended
	case err != nil:
		return Reading{}, &engine.Failure{Name: s.name, Message: fmt.Sprintf("%v\n%s", err, lastLines(string(output)))}
	}
	r, err := s.Read(s.name, s.call, s.result)
	if err != nil {
		return r, err
	}
	r.Elapsed, r.Queued, r.Busy = used.Wall, used.Queued, used.CPU
	r.Use = s.use(r, used)
	if r.Wall > s.asked && r.CPU < s.asked && r.Use.Waiting == 0 && !r.OwnClock {
		s.stretch = min(mostStretch, float64(s.asked)/float64(max(1, r.CPU)))
	}
	return r, nil
}

// mostStretch is enough for a CPU that twenty processes share.
const mostStretch = 4

// An idling is what a process did other than compute on its first thread.
type idling struct {
	sleeps          int
	waiting, helped time.Duration
}

// use tells what the timed loop consisted of. The system's figures are of the whole process, so
// what the first call, of one iteration, showed is taken to be its start. The rest is blamed on the loop.
func (s *shot) use(r Reading, used proc.Usage) engine.Use {
	helped := max(0, used.CPU-used.Ran)
	now := idling{used.Sleeps, max(0, used.Wall-used.Queued-used.CPU), helped}
	stored, known := s.idle.LoadOrStore(s.name, now)
	start := stored.(idling)
	// The harness's own two clocks bound the loop's waits.
	waiting := min(now.waiting, max(0, r.Wall-r.CPU))
	if known && r.Iterations > 1 {
		helped = max(0, helped-start.helped)
		waiting = min(waiting, max(0, now.waiting-start.waiting))
		// Without a sleep, the missing time is what the hypervisor took.
		if now.sleeps <= start.sleeps+chanceSleeps {
			waiting = 0
		}
	}
	if used.Ran == 0 {
		helped = 0 // this system does not tell
	}
	return engine.Use{Seen: r.CPU + waiting + helped, Waiting: waiting, Helped: helped}
}

// chanceSleeps is by how many the sleeps of two starts of one program may differ.
const chanceSleeps = 1

func (s *shot) Freeze(bool) {}

func (s *shot) Unpin() {}

// Close ends a call that was prepared and never made.
func (s *shot) Close() {
	if s.held != nil {
		s.cancel()
		_, _ = s.Wait()
	}
}

func timedOut(name string, timeout time.Duration) *engine.Failure {
	message := fmt.Sprintf("it did not end within %v (--timeout)", timeout)
	return &engine.Failure{Name: name, Kind: engine.Timeout, Lost: timeout, Message: message}
}
