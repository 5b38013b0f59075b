package harness

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/sys/proc"
)

// A Worker is a harness with tare's hook in it. One process goes from benchmark to benchmark, and
// runs each as often as it is told to. The function returns the words, and the further variables,
// of a command that gets to the named benchmarks. It may get to others too.
type Worker func(launch Launch, names []string) (args, env []string)

// Start returns a Process.
func (w Worker) Start(launch Launch) Process { return &worker{Launch: launch, command: w} }

type worker struct {
	Launch
	command Worker

	// child is nil while no process is alive. The benchmarks may run in a descendant of it, which pid is.
	child   *proc.Child
	pid     int
	log     *proc.Log
	conn    net.Conn
	decoder *json.Decoder

	// at is the benchmark that it stands at. spent says that this has had the one run which it can have.
	at          string
	once, spent bool
	ctx         context.Context
	order       string
	before      proc.Account
}

func (w *worker) start(ctx context.Context, names []string) error {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	token := rand.Text()
	args, env := w.command(w.Launch, names)
	address := fmt.Sprintf("TARE_WORKER=%05d %s", listener.Addr().(*net.TCPAddr).Port, token)
	w.log = new(proc.Log)
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = w.Dir
	cmd.Env = slices.Concat(w.Env, env, []string{address})
	cmd.Stdout, cmd.Stderr = w.log, w.log
	var child *proc.Child
	w.load(func() { child, err = proc.Start(ctx, cmd) })
	if err != nil {
		return err
	}
	w.child = child
	go func() {
		_ = child.Wait()
		// What it had sent before it ended is still to be accepted.
		_ = listener.SetDeadline(time.Now().Add(100 * time.Millisecond))
	}()
	_ = listener.SetDeadline(time.Now().Add(w.Timeout))
	return w.accept(listener, token)
}

// accept waits for the connection that has the token. Any other is not from the hook.
func (w *worker) accept(listener net.Listener, token string) error {
	began := time.Now()
	for {
		conn, err := listener.Accept()
		if err != nil && time.Since(began) < w.Timeout {
			return w.lost(net.ErrClosed)
		} else if err != nil {
			return w.lost(err)
		}
		var hello message
		decoder := json.NewDecoder(conn)
		_ = conn.SetDeadline(time.Now().Add(w.Timeout))
		if decoder.Decode(&hello) == nil && hello.Token == token {
			w.conn, w.decoder, w.pid = conn, decoder, hello.PID
			return nil
		}
		_ = conn.Close()
	}
}

func (w *worker) send(order string) { _, _ = fmt.Fprintln(w.conn, order) }

func (w *worker) receive() (m message, err error) {
	_ = w.conn.SetDeadline(time.Now().Add(w.Timeout))
	if err := w.decoder.Decode(&m); err != nil {
		return m, w.lost(err)
	}
	return m, nil
}

// lost ends a process that has fallen silent, and returns why it has.
func (w *worker) lost(cause error) error {
	name := w.at
	defer w.Close()
	if errors.Is(cause, os.ErrDeadlineExceeded) {
		return timedOut(name, w.Timeout)
	}
	// A harness that has lost its worker ends soon, and says why.
	impatience := time.AfterFunc(5*time.Second, w.child.Kill)
	defer impatience.Stop()
	err := w.child.Wait()
	switch {
	case w.ctx.Err() != nil:
		return w.ctx.Err()
	case err == nil && name == "":
		return &engine.Failure{Kind: engine.NoRun, Message: "its process ended without running it"}
	}
	return &engine.Failure{Name: name, Message: fmt.Sprintf("its process ended: %v\n%s", err, lastLines(w.log.String()))}
}

func (w *worker) Seek(ctx context.Context, names []string) (string, error) {
	w.ctx = ctx
	if w.child != nil {
		w.send("leave")
		w.at = ""
		if name, err := w.walk(names); err == nil {
			return name, nil
		}
		// It may have gone past them, or what came before may be to blame.
		w.Close()
	}
	if err := w.start(ctx, names); err != nil {
		return "", err
	}
	return w.walk(names)
}

// walk passes over benchmarks until one is wanted, and has that warmed up.
func (w *worker) walk(names []string) (string, error) {
	for {
		m, err := w.receive()
		if err != nil {
			return "", err
		}
		wanted, failure := slices.Contains(names, m.At), m.failure()
		switch {
		case wanted && failure != nil:
			w.Close()
			return "", failure
		case wanted:
			w.at, w.once, w.spent = m.At, m.Fixed > 0, false
			w.send("warm")
			_, err := w.answer()
			return m.At, err
		case failure == nil:
			w.send("leave")
		}
	}
}

// answer receives the reply to an order.
func (w *worker) answer() (message, error) {
	m, err := w.receive()
	if failure := m.failure(); failure != nil {
		w.Close()
		return m, failure
	}
	return m, err
}

// batchLength is about that of a sample in Criterion's own run, which makes its inputs for one sample at a time.
const batchLength = 50 * time.Millisecond

func (w *worker) Prepare(ctx context.Context, call Call) (int, error) {
	if w.once && w.spent {
		name := w.at
		w.Close()
		if _, err := w.Seek(ctx, []string{name}); err != nil {
			return 0, err
		}
	}
	batches := min(call.Iterations, max(1, int(call.Length/batchLength)))
	w.order = fmt.Sprintf("run %d %d", call.Iterations, batches)
	w.before = proc.AccountAtRest(w.pid)
	return w.pid, nil
}

func (w *worker) Release() { w.send(w.order) }

func (w *worker) Wait() (Reading, error) {
	m, err := w.answer()
	if err != nil {
		return Reading{}, err
	}
	w.spent = true
	r, used := m.reading(), proc.AccountAtRest(w.pid).Since(w.before)
	r.Busy, r.Queued = used.Ran+used.OthersRan, used.Queued
	r.Use = engine.Use{Helped: used.OthersRan}
	// One sleep is that for the next order. Without another, any missing time is what the hypervisor took.
	if used.Sleeps > 1 {
		r.Use.Waiting = max(0, r.Elapsed-r.Busy-used.Queued-used.OthersQueued)
	}
	r.Use.Seen = r.Busy + r.Use.Waiting
	return r, nil
}

func (w *worker) Freeze(frozen bool) {
	if w.child != nil {
		proc.Freeze(w.child.PID(), frozen)
	}
}

func (w *worker) Unpin() {
	if w.child != nil {
		proc.Unpin(w.pid)
	}
}

// Close ends the process. It gets a moment to do so by itself, since its fixtures may have something to clear away.
func (w *worker) Close() {
	if w.child == nil {
		return
	}
	grace := time.Duration(0)
	if w.conn != nil {
		_ = w.conn.Close()
		grace = 2 * time.Second
	}
	impatience := time.AfterFunc(grace, w.child.Kill)
	_ = w.child.Wait()
	impatience.Stop()
	w.child, w.conn, w.at = nil, nil, ""
}
