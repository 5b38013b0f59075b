package gobench

import (
	"context"
	"os/exec"

	"github.com/tare-bench/tare/internal/sys/opened"
	"github.com/tare-bench/tare/report"
)

// A watchedProcess is one whose system calls are watched too.
type watchedProcess struct {
	Process
	watch *opened.Watch
	warn  func(report.Note)
}

func startWatched(ctx context.Context, b binary, launch Launch) (Process, error) {
	p := &watchedProcess{warn: b.builder.Warn}
	var err error
	b.prepare = func(cmd *exec.Cmd) { p.watch, err = opened.NewWatch(cmd) }
	process, startErr := startHooked(ctx, b, launch)
	if p.watch == nil {
		p.warnOf(err)
		return process, startErr
	}
	p.watch.Begin()
	if startErr != nil {
		return nil, startErr
	}
	p.Process = process
	return p, nil
}

func (p *watchedProcess) warnOf(cause error) {
	p.warn(report.HowMeasured.Notef("tare cannot watch which files C, system calls and child processes open (%v), "+
		"so it measures every benchmark that may use them", cause))
}

func (p *watchedProcess) Contact() Contact {
	contact := p.Process.Contact()
	seen, err := p.watch.Take()
	if err != nil {
		p.warnOf(err)
		return contact
	}
	for path, read := range seen.Paths {
		contact.addFile(path, read)
	}
	contact.Started = contact.Started || seen.Started
	// The kernel shows all that the process's own log has lost.
	contact.Unknown = seen.Incomplete
	contact.Complete = true
	contact.Stops = seen.Stops
	return contact
}

func (p *watchedProcess) Close() {
	p.Process.Close()
	p.watch.Close()
}
