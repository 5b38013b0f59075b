package forks

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/report"
)

// spareIterations are added to a fork that shares a CPU: the one in which it is held, and a last one,
// so that the other side shares the CPU to the end of what is measured.
const spareIterations = 2

var errApart = errors.New("its forks could not be held and pinned side by side")

// A usage is what became of a fork's time during some iterations. It is zero if that is unknown.
type usage struct {
	// ran and queued are the benchmark's own thread's time on a CPU and waiting for one.
	// others is the other threads' on a CPU.
	wall, ran, queued, others time.Duration
}

// own is the part of the time that the benchmark would have taken with a CPU to itself.
// Pauses and sleep stay in it.
func (u usage) own() float64 { return 1 - float64(u.queued)/float64(max(1, u.wall)) }

// A watcher reads JMH's output as it comes, and looks at the fork's threads whenever a measured iteration begins.
type watcher struct {
	// benchmark is the full name, with which that of its thread begins.
	benchmark string
	// measuring is closed when the first iteration has begun.
	measuring chan struct{}

	mu   sync.Mutex
	line []byte
	// host is JMH's own JVM, fork the process that it starts, and worker the benchmark's thread in that.
	host         *proc.Child
	fork, worker int
	looks        []look
}

type look struct {
	at      time.Time
	threads map[int]proc.Thread
}

func newWatcher(c Case) *watcher {
	return &watcher{benchmark: c.Group + "." + c.Name, measuring: make(chan struct{})}
}

// run runs JMH, and returns what skim finds in its output.
func (w *watcher) run(ctx context.Context, cmd *exec.Cmd) (version, complaint string, err error) {
	// The output is skimmed as it comes, since a benchmark may print without end.
	printed, output := io.Pipe()
	var skimming sync.WaitGroup
	skimming.Go(func() {
		version, complaint = skim(printed)
		_, _ = io.Copy(io.Discard, printed)
	})
	cmd.Stdout = io.MultiWriter(w, output)
	cmd.Stderr = cmd.Stdout
	w.mu.Lock()
	w.host, err = proc.Start(ctx, cmd)
	w.mu.Unlock()
	if err == nil {
		err = w.host.Wait()
	}
	_ = output.Close()
	skimming.Wait()
	return version, complaint, err
}

var announcement = regexp.MustCompile(`(Warmup )?Iteration +(\d+): `)

func (w *watcher) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.line = append(w.line, p...)
	for _, found := range announcement.FindAllSubmatch(w.line, -1) {
		number, _ := strconv.Atoi(string(found[2]))
		if found[1] != nil || number != len(w.looks)+1 {
			continue
		}
		if number == 1 {
			w.findWorker()
			close(w.measuring)
		}
		w.looks = append(w.looks, look{time.Now(), proc.Threads(w.fork)})
	}
	// An announcement may come in pieces.
	w.line = w.line[max(strings.LastIndexByte(string(w.line), '\n')+1, len(w.line)-4096):]
	return len(p), nil
}

// findWorker goes by the first bytes of the name, since JVMs shorten it in different ways.
func (w *watcher) findWorker() {
	var most time.Duration
	for _, pid := range proc.Children(w.host.PID()) {
		for id, t := range proc.Threads(pid) {
			if strings.HasPrefix(t.Name, w.benchmark[:min(7, len(w.benchmark))]) && t.Ran > most {
				w.fork, w.worker = pid, id
				most = t.Ran
			}
		}
	}
}

// begun is the number of measured iterations that have started.
func (w *watcher) begun() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.looks)
}

// usage is that between the beginnings of two iterations, counted from 0. The fork must have ended.
func (w *watcher) usage(from, to int) usage {
	if from >= to || to >= len(w.looks) {
		return usage{}
	}
	before, after := w.looks[from], w.looks[to]
	u := usage{wall: after.at.Sub(before.at)}
	for id, t := range after.threads {
		if earlier, known := before.threads[id]; id == w.worker && known {
			u.ran, u.queued = t.Ran-earlier.Ran, t.Queued-earlier.Queued
		} else {
			u.others += t.Ran - earlier.Ran
		}
	}
	if u.ran <= 0 || u.queued >= u.wall {
		return usage{}
	}
	return u
}

// together has each side start and warm up by itself and unpinned, so that the JVM sizes itself and compiles
// as it always does. Each is held once it is warm. Then their two benchmark threads share a CPU.
func (j *JVM) together(ctx context.Context, c Case, call engine.Call, s shape) (forks [2]fork) {
	wanted := s.measurement.Count
	s.measurement.Count += spareIterations
	running, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var watchers [2]*watcher
	var all sync.WaitGroup
	for _, side := range call.Sides {
		w, f := newWatcher(c), &forks[side]
		watchers[side] = w
		all.Go(func() {
			// A fork is held while the other warms up, and then has half of a CPU.
			f.Case, f.err = j.start(running, c, side, s, 3*s.length(c.Mode), w)
			if f.err != nil || w.begun() == 0 {
				cancel(cmp.Or(f.err, errApart))
			}
		})
		select {
		case <-running.Done():
		case <-w.measuring:
			// By then the iteration's timer is running.
			time.Sleep(s.measurement.Time / 4)
			proc.Freeze(w.fork, true)
			if w.worker == 0 || proc.PinThread(w.worker, call.CPU) != nil {
				cancel(errApart)
			}
		}
	}
	// Once both timers have run out, the next iterations begin together.
	var first [2]int
	select {
	case <-running.Done():
	case <-time.After(s.measurement.Time):
		for side, w := range watchers {
			first[side] = w.begun()
			proc.Freeze(w.fork, false)
		}
	}
	all.Wait()
	count := min(wanted, s.measurement.Count-1-max(first[base], first[head]))
	for side, w := range watchers {
		f := &forks[side]
		f.usage = w.usage(first[side], first[side]+count)
		switch {
		case running.Err() != nil:
			f.err = context.Cause(running)
		case f.wall == 0 || f.Metrics[0].Samples.Len() != s.measurement.Count:
			f.err = errApart
		default:
			f.Metrics = stretch(f.Metrics, s.measurement.Count, first[side], count)
		}
	}
	return forks
}

// stretch keeps count iterations of the metrics that are judged.
func stretch(metrics []report.Metric, all, first, count int) (kept []report.Metric) {
	for _, m := range metrics {
		if m.Direction != report.None && m.Samples.Len() == all {
			m.Samples = report.Samples{Value: m.Samples.Value[first : first+count]}
			kept = append(kept, m)
		}
	}
	return kept
}
