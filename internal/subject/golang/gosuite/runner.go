package gosuite

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/input/benchtext"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
)

// A runner moves through one side's benchmarks, and calls them. It starts a process when it needs one.
type runner struct {
	shared  *Shared
	binary  gobench.Binary
	launch  gobench.Launch
	process gobench.Process
	// number tells the process from all others of the run.
	number uint32
	// pinned says that the process is confined to one CPU.
	pinned bool
	// calls counts those of the benchmark that the process stands at.
	calls int
	// replay has the benchmarks that get one call on the way to a wanted one.
	replay map[string]bool
}

func (c *runner) next(ctx context.Context) (string, error) {
	if c.process == nil {
		p, err := c.binary.Start(ctx, c.launch)
		if err != nil {
			return "", err
		}
		c.process, c.number, c.pinned = p, c.shared.processes.Add(1), false
	}
	c.calls = 0
	return c.process.Next()
}

func (c *runner) declared(name string) (d benchtext.Declaration) {
	if c.process != nil {
		d = c.process.Declared(name)
	}
	return d
}

func (c *runner) close() {
	if c.process != nil {
		c.process.Close()
		c.process = nil
	}
}

func (c *runner) call(call gobench.Call) (gobench.Result, error) {
	c.calls++
	return c.process.Call(call)
}

// seek moves to the first of the wanted benchmarks that comes. If the process
// has passed them all, as when sub-benchmarks come in a map's order, it tries a new one.
func (c *runner) seek(ctx context.Context, wanted []string) (string, error) {
	leadsToWanted := func(name string) bool {
		return slices.ContainsFunc(wanted, func(w string) bool { return within(w, name) })
	}
	fresh := c.process == nil
	for {
		name, err := c.next(ctx)
		if err == nil && slices.Contains(wanted, name) {
			return name, nil
		}
		if err == nil && (leadsToWanted(name) || c.replay[name]) {
			_, err = c.call(gobench.Call{N: 1})
		}
		f, _ := errors.AsType[*engine.Failure](err)
		switch {
		case err == nil:
		case errors.Is(err, io.EOF) && fresh:
			return "", &engine.Failure{Kind: engine.NoRun, Gone: true, Message: "it did not run again under the same name"}
		case errors.Is(err, io.EOF):
			c.close()
			fresh = true
		case f == nil || leadsToWanted(f.Name):
			return "", err
		// The fault lies with a benchmark that is not wanted, and matters only if it keeps ending the process.
		case f.Gone && fresh:
			return "", &engine.Failure{Kind: f.Kind, Gone: true, Message: f.Message, Lost: f.Lost}
		case f.Gone:
			c.close()
			fresh = true
		}
	}
}
