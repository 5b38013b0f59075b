package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/tools/trial/fixture"
)

// benchstat follows the usual recipe: ten plain runs of each side.
func (l *lab) benchstat(ctx context.Context, p part, base, head string) (run, error) {
	benchstat, err := l.tool(ctx, "golang.org/x/perf/cmd/benchstat")
	if err != nil {
		return run{}, err
	}
	passes, count := 1, "-count=10"
	if p.Tool == toolAlternating {
		passes, count = 10, "-count=1"
	}
	began, texts := time.Now(), map[string][]byte{}
	for range passes {
		for _, dir := range []string{base, head} {
			out, err := fixture.Command(ctx, dir, "go", "test", "-run=^$", "-bench=.", count, "./...")
			if err != nil {
				return run{}, err
			}
			texts[dir] = append(texts[dir], out...)
		}
	}
	for dir, text := range texts {
		if err := os.WriteFile(dir+".txt", text, 0o666); err != nil {
			return run{}, err
		}
	}
	out, err := fixture.Command(ctx, l.dir, benchstat, "-format=csv", "base.txt", "head.txt")
	if err != nil {
		return run{}, err
	}
	cases, err := readBenchstat(out)
	return run{part: p, Seconds: time.Since(began).Seconds(), Cases: cases}, err
}

var cpuSuffix = regexp.MustCompile(`-\d+$`)

// readBenchstat reads rows of name, base, its spread, head, its spread, change and p.
func readBenchstat(table []byte) ([]outcome, error) {
	reader := csv.NewReader(bytes.NewReader(table))
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	rows = slices.DeleteFunc(rows, func(row []string) bool { return len(row) < 7 || !strings.HasPrefix(row[6], "p=") })
	var outcomes []outcome
	for _, row := range rows {
		base, baseErr := strconv.ParseFloat(row[1], 64)
		head, headErr := strconv.ParseFloat(row[3], 64)
		err = errors.Join(err, baseErr, headErr)
		verdict := map[byte]compare.Verdict{'+': compare.Worse, '-': compare.Better, '~': compare.Unsure}[row[5][0]]
		outcomes = append(outcomes, outcome{
			Name: cpuSuffix.ReplaceAllString(row[0], ""), Verdict: verdict, Overall: verdict,
			Change: new(head/base - 1), Base: base * 1e9,
		})
	}
	return outcomes, err
}
