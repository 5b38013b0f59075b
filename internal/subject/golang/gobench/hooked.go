package gobench

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/sys/proc"
)

// A hookedProcess is a test binary that tare steers through the hook.
type hookedProcess struct {
	listener
	ctx      context.Context
	child    *proc.Child
	log      proc.Log
	watchdog watchdog
	commands *os.File
	pipe     *os.File
	events   *bufio.Reader

	greeted, entered, gone bool
	// at is the benchmark whose function awaits a command or is being called.
	at string
	// parents are the benchmarks whose sub-benchmarks are under way.
	parents    []string
	lastFailed string
	unread     *event
	contact    Contact
}

func startHooked(ctx context.Context, b binary, launch Launch) (Process, error) {
	p := &hookedProcess{listener: listener{warn: b.builder.Warn}, ctx: ctx}
	p.watchdog.timeout, p.watchdog.crowded = b.builder.Timeout, launch.Crowded
	cmd := b.command(launch.Procs, "-test.bench="+b.builder.Bench)
	cmd.Stdout, cmd.Stderr = &p.log, &p.log
	if launch.KeepPages { // the user's own settings come last, and so count
		cmd.Env = append(cmd.Env, strings.TrimSuffix("GODEBUG=madvdontneed=0,"+proc.Getenv(cmd.Env, "GODEBUG"), ","))
	}
	theirIn, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	pipe, theirOut, err := os.Pipe()
	if err == nil {
		in, inErr := proc.Inherit(cmd, theirIn)
		out, outErr := proc.Inherit(cmd, theirOut)
		var shared uintptr
		var sharedErr error
		if launch.Shared != nil && b.abilities.Turns {
			shared, sharedErr = proc.Inherit(cmd, launch.Shared)
		}
		cmd.Env = append(cmd.Env, hookVariable+"="+formatLaunch(in, out, shared, launch))
		if err = errors.Join(inErr, outErr, sharedErr); err == nil {
			p.child, err = proc.Start(ctx, cmd)
		}
	}
	closeAll(theirIn, theirOut)
	if err != nil {
		closeAll(commands, pipe)
		return nil, err
	}
	p.commands, p.pipe, p.events = commands, pipe, bufio.NewReader(pipe)
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}

func (p *hookedProcess) PID() int { return p.child.PID() }

func (p *hookedProcess) Kill() { p.child.Kill() }

func (p *hookedProcess) Contact() Contact {
	contact := p.contact
	p.contact = Contact{}
	return contact
}

// send ignores errors: if the process has gone, the next read says why.
func (p *hookedProcess) send(line string) { _, _ = p.commands.WriteString(line) }

func (p *hookedProcess) read() (event, error) {
	if e := p.unread; e != nil {
		p.unread = nil
		return *e, nil
	}
	if p.gone {
		return event{}, io.EOF
	}
	defer p.watchdog.start(p.child)()
	for {
		line, err := p.events.ReadString('\n')
		if err != nil {
			return event{}, p.ending()
		}
		e, err := parseEvent(line)
		if err == nil && !p.greeted && e.verb != "hello" {
			err = errors.New("the test binary did not greet tare")
		}
		if err != nil || !p.note(e) {
			return e, err
		}
	}
}

// note takes an event that needs no answer, and reports whether it was one.
func (p *hookedProcess) note(e event) bool {
	switch c := &p.contact; e.verb {
	case "hello":
		p.greeted = true
	case "text":
		p.hear(e.message)
	case "met":
		c.Changed, c.Timed, c.Caller = cmp.Or(c.Changed, e.contact.Changed), e.contact.Timed, cmp.Or(c.Caller, e.contact.Caller)
	case "file":
		c.addFile(e.name, e.opened)
	default:
		return false
	}
	return true
}

// ending explains why the process has stopped talking.
func (p *hookedProcess) ending() error {
	p.gone = true
	exit := p.child.Wait()
	if err := p.ctx.Err(); err != nil {
		return err
	}
	f := &engine.Failure{Name: p.at, Gone: true, Message: crashMessage(p.log.String(), exit)}
	if f.Name == "" && len(p.parents) > 0 {
		f.Name = p.parents[len(p.parents)-1]
	}
	switch {
	case f.Name == "" && p.entered:
		return io.EOF // whatever follows the benchmarks does not concern them
	case p.watchdog.failure(f.Name) != nil:
		return p.watchdog.failure(f.Name)
	case f.Name == "" && exit == nil:
		return noRunFailure(p.log.String())
	}
	return f
}

func (p *hookedProcess) Next() (string, error) {
	if p.at != "" {
		p.at = ""
		p.send("leave\n")
	}
	for {
		e, err := p.read()
		if err != nil {
			return "", err
		}
		if e.verb == "enter" {
			p.at, p.entered = e.name, true
			return e.name, nil
		}
		if len(p.parents) > 0 {
			p.parents = p.parents[:len(p.parents)-1]
		}
		// A parent always fails with its sub-benchmark, which is no news.
		if inherited := e.message == "" && strings.HasPrefix(p.lastFailed, e.name+"/"); e.verb != "left" && !inherited {
			return "", p.failure(e)
		}
	}
}

func (p *hookedProcess) failure(e event) error {
	f := &engine.Failure{Name: e.name, Kind: engine.Skip, Message: dedent(e.message)}
	if e.verb == "failed" {
		f.Kind, p.lastFailed = engine.Broke, e.name
	}
	if f.Message == "" {
		f.Message = e.verb + " without a message"
	}
	return f
}

func (p *hookedProcess) Call(c Call) (Result, error) {
	p.watchdog.expect, p.watchdog.partner = c.Expect, c.Partner
	p.send(formatCall(c))
	e, err := p.read()
	p.watchdog.expect, p.watchdog.partner = 0, 0
	if err != nil {
		return Result{}, err
	}
	name := p.at
	if e.verb != "done" {
		p.at = ""
	}
	switch e.verb {
	case "done":
		return e.result, nil
	case "enter":
		p.parents, p.unread = append(p.parents, name), &e
		return Result{Parent: true}, nil
	case "left": // the pattern matched none of its sub-benchmarks
		return Result{Parent: true}, nil
	}
	return Result{}, p.failure(e)
}

// Close walks to the end, so that deferred calls and TestMain can clean up.
func (p *hookedProcess) Close() {
	for !p.gone {
		_, err := p.Next()
		if _, ok := errors.AsType[*engine.Failure](err); err != nil && !ok {
			break
		}
	}
	p.child.Kill()
	_ = p.child.Wait()
	closeAll(p.commands, p.pipe)
}
