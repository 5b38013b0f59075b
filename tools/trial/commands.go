package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/tools/trial/fixture"
)

const (
	toolHyperfine = "tare and hyperfine"
	// commandTime is what base's command is sized to take on the idle machine.
	commandTime = 50 * time.Millisecond
)

// words is seeded text. A longer one starts with the shorter.
func words(size int) (text []byte) {
	for random := rand.New(rand.NewPCG(1, 1)); len(text) < size; {
		text = append(strconv.AppendInt(text, random.Int64N(1+random.Int64N(1e6)), 36), ' ')
	}
	return text[:size]
}

// sizeInput finds how much text takes gzip commandTime.
func (l *lab) sizeInput(ctx context.Context) error {
	const trialSize = 1 << 20
	if err := os.WriteFile(filepath.Join(l.dir, "input"), words(trialSize), 0o666); err != nil {
		return err
	}
	fastest := time.Hour
	for range 10 {
		began := time.Now()
		if _, err := fixture.Command(ctx, l.dir, "gzip", "-c", "input"); err != nil {
			return err
		}
		fastest = min(fastest, time.Since(began))
	}
	l.inputSize = int(trialSize * commandTime / fastest)
	return nil
}

// commands has tare compare two commands, and then gives hyperfine as much time for them.
// In every other run, head has 5% more input.
func (l *lab) commands(ctx context.Context, p part, number int) (run, error) {
	var err error
	if l.inputSize == 0 {
		err = l.sizeInput(ctx)
	}
	planted := 5 * (number % 2)
	err = errors.Join(err,
		os.WriteFile(filepath.Join(l.dir, "base.in"), words(l.inputSize), 0o666),
		os.WriteFile(filepath.Join(l.dir, "head.in"), words(l.inputSize*(100+planted)/100), 0o666))
	if err != nil {
		return run{}, err
	}
	stop, err := p.disturb(ctx)
	if err != nil {
		return run{}, err
	}
	defer stop()
	const base, head = "gzip -c base.in", "gzip -c head.in"
	r, err := l.ab(ctx, p, l.dir, "--base-cmd="+base, "--head-cmd="+head)
	if err != nil {
		return run{}, err
	}
	r.Cases[0].Name, r.Cases[0].Planted, r.Cases[0].Seconds = toolTare, planted, r.Seconds

	// A run takes longer under load, so this many give hyperfine a little more time than tare had.
	runs := math.Ceil(r.Seconds / 2 / commandTime.Seconds())
	began := time.Now()
	args := []string{"-N", "--warmup=1", fmt.Sprintf("--runs=%.0f", runs), "--export-json=hyperfine.json", base, head}
	if _, err = fixture.Command(ctx, l.dir, "hyperfine", args...); err != nil {
		return run{}, err
	}
	theirs := outcome{Name: "hyperfine", Planted: planted, Seconds: time.Since(began).Seconds()}
	var exported struct{ Results [2]struct{ Mean float64 } }
	data, err := os.ReadFile(filepath.Join(l.dir, "hyperfine.json"))
	err = errors.Join(err, json.Unmarshal(data, &exported))
	theirs.Change = new(exported.Results[1].Mean/exported.Results[0].Mean - 1)
	r.Cases = append(r.Cases, theirs)
	return r, err
}

// commandsTable has a row for each tool and planted change.
func (l runLog) commandsTable() table {
	t := newTable("Planted", "Tool", "Runs", "Mean ratio", "SD", "Mean time", "`worse`", "`same`")
	l = l.of(part{"command", toolHyperfine, bursty})
	for _, planted := range []int{0, 5} {
		for _, tool := range []string{toolTare, "hyperfine"} {
			picked := func(o outcome) bool { return o.Name == tool && o.Planted == planted }
			var ratios, seconds []float64
			for _, r := range l {
				if i := slices.IndexFunc(r.Cases, picked); i >= 0 && r.Cases[i].Change != nil {
					ratios, seconds = append(ratios, 1+*r.Cases[i].Change), append(seconds, r.Cases[i].Seconds)
				}
			}
			if len(ratios) < 2 {
				continue
			}
			mean, sd := stat.MeanStdDev(ratios, nil)
			row := []string{
				fmt.Sprintf("+%d%%", planted), tool, fmt.Sprint(len(ratios)), fmt.Sprintf("%.3f", mean),
				fmt.Sprintf("%.4f", sd), fmt.Sprintf("%.1f s", stat.Mean(seconds, nil)), none, none,
			}
			if tool == toolTare {
				row[6] = l.share(picked, outcome.anyWorse)
				row[7] = l.share(picked, func(o outcome) bool { return o.Verdict == compare.Same })
			}
			t.add(row...)
		}
	}
	return t
}
