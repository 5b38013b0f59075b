package doctor

// This file finds out which methods the machine allows.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/tare-bench/tare/doctor"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/sys/opened"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/report"
)

// pairings are the ways to pair the sides, the tightest first.
var pairings = []report.MethodName{report.SameCPU, report.AllCPUs, report.Alternating, report.InTurn}

// obstacles have what went wrong when each was tried without any benchmark, or nil.
type obstacles struct{ pinning, watching, counters error }

func tryMachine(ctx context.Context) obstacles {
	// These take a moment, and their answers would be wrong after Ctrl-C.
	ctx = context.WithoutCancel(ctx)
	_, watching := opened.Run(ctx, proc.Shell("exit 0"))
	if errors.Is(watching, errors.ErrUnsupported) {
		watching = errors.New("this system does not let tare see which files a process opens")
	}
	return obstacles{pinning: tryPinning(), watching: watching, counters: tryCounters()}
}

func tryPinning() error {
	cores := proc.Cores()
	if len(cores) == 0 {
		return errors.New("this system cannot pin a process to a CPU")
	}
	result := make(chan error)
	go func() {
		// The goroutine ends locked, so its pinned thread is not reused.
		runtime.LockOSThread()
		result <- proc.PinThread(0, cores[0])
	}()
	if err := <-result; err != nil {
		return fmt.Errorf("pinning a thread to a CPU failed: %w", err)
	}
	return nil
}

func (e *examination) methods(tried obstacles) (methods []doctor.Method) {
	add := func(name doctor.MethodName, obstacle error, cases int) {
		m := doctor.Method{Name: name, Available: obstacle == nil, Cases: cases}
		if obstacle != nil {
			m.Reason = obstacle.Error()
		}
		methods = append(methods, m)
	}
	used := map[report.MethodName]int{}
	for _, c := range e.cases {
		if c.works() {
			used[c.Method.Name]++
		}
	}
	for _, pairing := range pairings {
		var obstacle error
		if pairing == report.SameCPU || pairing == report.AllCPUs {
			obstacle = cmp.Or(tried.pinning, e.obstacleTo(pairing))
		}
		add(doctor.MethodName(pairing), obstacle, used[pairing])
	}
	add(doctor.Layouts, e.obstacleToLayouts(), 0)
	add(doctor.Watching, tried.watching, 0)
	add(doctor.Counters, tried.counters, 0)
	return methods
}

// obstacleTo says why the subjects offer a method for no case, if they do not.
func (e *examination) obstacleTo(method report.MethodName) error {
	var reason string
	for _, c := range e.cases {
		switch {
		case !c.works():
		case c.Offers(method):
			return nil
		case c.Offers(report.SameCPU):
			reason = "only Go benchmarks have it"
		default:
			reason = cmp.Or(reason, c.Barrier, "these benchmarks take turns, by the settings or since they are parsed")
		}
	}
	return errors.New(cmp.Or(reason, "no benchmark ran to try it with"))
}

func (e *examination) obstacleToLayouts() error {
	switch {
	case e.usualLink() > 0:
		return nil
	case !slices.ContainsFunc(e.Suites, func(s engine.SuiteFindings) bool { return !s.Whole }):
		return errors.New("tare does not link commands or JARs")
	case !slices.ContainsFunc(e.cases, func(c *examined) bool { return len(c.Changes) > 0 }):
		return errors.New("no benchmark had a round to try them in")
	}
	return errors.New("these benchmarks are not compiled, or not by a linker that tare can steer")
}
