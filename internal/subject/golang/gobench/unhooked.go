package gobench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// An unhookedProcess stands in for a binary without the hook. It starts the binary
// once for each call and reads the text that go test would show.
type unhookedProcess struct {
	listener
	ctx    context.Context
	binary binary
	launch Launch

	listed bool
	names  []string
	at     string
	call   Call
}

func (p *unhookedProcess) PID() int         { return 0 }
func (p *unhookedProcess) Close()           {}
func (p *unhookedProcess) Kill()            {}
func (p *unhookedProcess) Contact() Contact { return Contact{} }

func (p *unhookedProcess) Next() (string, error) {
	if !p.listed {
		p.listed = true
		for _, top := range p.launch.Benchmarks {
			if err := p.list(top); err != nil {
				return "", err
			}
		}
	}
	if len(p.names) == 0 {
		return "", io.EOF
	}
	p.at, p.names = p.names[0], p.names[1:]
	return p.at, nil
}

// list finds the sub-benchmarks of top, which only running them reveals. After
// a crash it runs again without the one that crashed.
func (p *unhookedProcess) list(top string) error {
	var skip []string
	for _, other := range p.binary.benchmarks {
		if other != top {
			skip = append(skip, cmdline.ExactPattern(other))
		}
	}
	for {
		output, exit := p.run("-test.bench="+p.binary.builder.Bench, "-test.benchtime=1x", "-test.skip="+strings.Join(skip, "|"))
		if err := p.ctx.Err(); err != nil {
			return err
		}
		last := ""
		for line := range strings.Lines(output) {
			if name := strings.TrimSpace(line); (name == top || strings.HasPrefix(name, top+"/")) && !strings.ContainsAny(name, " \t") {
				last = name
				if !slices.Contains(p.names, name) {
					p.names = append(p.names, name)
				}
			}
		}
		if last == "" && !slices.Contains(p.names, top) {
			if exit == nil {
				return noRunFailure(output)
			}
			return &engine.Failure{Gone: true, Message: crashMessage(output, exit)}
		}
		if exit == nil || last == "" || last == top || slices.Contains(skip, cmdline.ExactPattern(last)) {
			return nil
		}
		skip = append(skip, cmdline.ExactPattern(last))
	}
}

func (p *unhookedProcess) run(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(p.ctx, p.binary.builder.Timeout)
	defer cancel()
	var output strings.Builder
	cmd := p.binary.command(p.launch.Procs, append(args, "-test.v", "-test.benchmem")...)
	cmd.Stdout, cmd.Stderr = &output, &output
	if p.call.Count {
		cmd.Env = append(cmd.Env, "TARE_COUNTERS=true")
		p.warn(report.LeftOut.Notef("where tare cannot extend package testing, " +
			"only benchmarks that are written with package bench have counters"))
	}
	err := proc.Run(ctx, cmd)
	p.hear(output.String())
	return output.String(), err
}

func (p *unhookedProcess) Call(c Call) (Result, error) {
	p.call = c
	below := func(name string) bool { return strings.HasPrefix(name, p.at+"/") }
	if slices.ContainsFunc(p.names, below) {
		return Result{Parent: true}, nil
	}
	began := time.Now()
	output, exit := p.run("-test.bench="+cmdline.ExactPattern(p.at), fmt.Sprintf("-test.benchtime=%dx", p.call.N))
	if err := p.ctx.Err(); err != nil {
		return Result{}, err
	}
	if r, ok := findResult(output, p.at); ok {
		r.Total = max(r.Wall, time.Since(began))
		return r, nil
	}
	if errors.Is(exit, context.DeadlineExceeded) {
		f := timeoutFailure(p.at, p.binary.builder.Timeout)
		f.Gone = false
		return Result{}, f
	}
	f := &engine.Failure{Name: p.at, Message: crashMessage(output, exit)}
	if _, after, ok := strings.Cut(output, p.at+"\n"); ok && exit == nil {
		message, _, skipped := strings.Cut(after, "--- SKIP: ")
		if !skipped { // a parent whose sub-benchmarks the pattern leaves out
			return Result{Parent: true}, nil
		}
		f.Kind, f.Message = engine.Skip, dedent(message)
	}
	return Result{}, f
}

// findResult reads the line of one benchmark. The name is matched here, since
// only we know whether its last digits are GOMAXPROCS or its own.
func findResult(output, name string) (r Result, found bool) {
	for line := range strings.Lines(output) {
		_, rest, ok := strings.Cut(line, name)
		suffix, figures, _ := strings.Cut(rest, "\t")
		if _, err := strconv.Atoi(strings.TrimSpace(suffix)); !ok || err != nil && strings.TrimSpace(suffix) != "" {
			continue
		}
		reader := benchfmt.NewReader(strings.NewReader("BenchmarkX "+figures), "")
		if !reader.Scan() {
			continue
		}
		if parsed, ok := reader.Result().(*benchfmt.Result); ok {
			r, found = convert(parsed), true
		}
	}
	return r, found
}

func convert(parsed *benchfmt.Result) Result {
	r := Result{N: parsed.Iters, Stretches: 1, Truncated: true, Custom: map[string]float64{}}
	n := float64(r.N)
	for _, v := range parsed.Values {
		value, unit := v.Value, v.Unit
		if v.OrigUnit != "" {
			value, unit = v.OrigValue, v.OrigUnit
		}
		switch unit {
		case units.Time:
			r.Wall = time.Duration(value * n)
		case units.Bytes:
			r.Bytes = value * n
		case units.Allocs:
			r.Allocs = value * n
		case units.Throughput: // it follows the time on the line
			r.Processed = value * 1e6 * r.Wall.Seconds() / n
		default:
			r.Custom[unit] = value
		}
	}
	return r
}
