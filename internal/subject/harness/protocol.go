package harness

// This file is what tare and its hook in a harness say to each other.
//
// If TARE_WORKER is set, it has a port on the loopback and a token. The hook connects when it gets to its first benchmark.
// It sends a message, as a line of JSON, and where that asks for it, reads an order, as a line of words:
//
//	{"token", "pid"}      once, at first
//	{"at"}                before each benchmark. The order is "leave", or "warm"
//	{"warm"}              when the benchmark has been warmed up. The order is "leave", or "run ITERATIONS BATCHES"
//	{"iterations", …}     after a run, with its times in ns. The orders are the same
//	{"failed"|"skipped"}  at any time, with the benchmark's name in "at"
//
// If TARE_WORKER_LIST is set instead, the hook calls each benchmark once, and appends the messages to that file.

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/tare-bench/tare/internal/engine"
)

type message struct {
	Token string `json:"token"`
	PID   int    `json:"pid"`

	At string `json:"at"`
	// Batch tells namesakes apart in a list that several processes have written.
	Batch string `json:"batch"`
	// Fixed is the number of iterations that the author has asked for. Such a benchmark runs once in a process.
	Fixed   int    `json:"fixed"`
	Failed  string `json:"failed"`
	Skipped string `json:"skipped"`
	Unfit   string `json:"unfit"`

	Iterations int     `json:"iterations"`
	Wall       float64 `json:"wall"`
	CPU        float64 `json:"cpu"`
	Elapsed    float64 `json:"elapsed"`
	OwnClock   bool    `json:"own_clock"`
	Unit       string  `json:"unit"`
	Amount     float64 `json:"amount"`
}

func (m message) failure() *engine.Failure {
	switch {
	case m.Failed != "":
		return &engine.Failure{Name: m.At, Message: lastLines(m.Failed)}
	case m.Skipped != "":
		return &engine.Failure{Name: m.At, Kind: engine.Skip, Message: m.Skipped}
	}
	return nil
}

func (m message) reading() Reading {
	return Reading{
		Iterations: m.Iterations, Wall: time.Duration(m.Wall), CPU: time.Duration(m.CPU), Elapsed: time.Duration(m.Elapsed),
		OwnClock: m.OwnClock, Unit: m.Unit, Amount: m.Amount,
	}
}

// ListByHook runs a command whose hook lists the benchmarks. If one of them
// has failed, that accounts for the command's failure, which is then no error.
func (s *Site) ListByHook(ctx context.Context, run Rehearse, args []string) ([]Benchmark, error) {
	file, err := os.CreateTemp(s.Job.Space.WorkDir, "list")
	if err != nil {
		return nil, err
	}
	if err := file.Close(); err != nil {
		return nil, err
	}
	_, runErr := run(ctx, args, "TARE_WORKER_LIST="+file.Name())
	if _, ownFault := errors.AsType[*BuildError](runErr); runErr != nil && !ownFault {
		return nil, runErr
	}
	text, err := os.ReadFile(file.Name())
	if err != nil {
		return nil, err
	}
	benchmarks, err := readList(text)
	hasFailed := func(b Benchmark) bool { return b.Failure != nil && b.Failure.Kind != engine.Skip }
	if err == nil && runErr != nil && !slices.ContainsFunc(benchmarks, hasFailed) {
		return benchmarks, runErr
	}
	return benchmarks, err
}

func readList(text []byte) (benchmarks []Benchmark, err error) {
	for line := range bytes.Lines(text) {
		var m message
		if err := json.Unmarshal(line, &m); err != nil {
			return nil, fmt.Errorf("the hook's list is damaged: %w", err)
		}
		if m.Unfit != "" {
			return nil, &UnfitError{m.Unfit}
		}
		i := slices.IndexFunc(benchmarks, func(b Benchmark) bool { return b.Name == m.At && b.Batch == m.Batch })
		if i < 0 {
			i = len(benchmarks)
			benchmarks = append(benchmarks, Benchmark{Name: m.At, Batch: m.Batch, Iterations: m.Fixed})
		}
		if benchmarks[i].Failure == nil {
			benchmarks[i].Failure = m.failure()
		}
	}
	return benchmarks, nil
}
