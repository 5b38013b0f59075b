package covtext

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

const mostCases = 1_000_000

// What is counted against limit.Memory, in bytes.
const (
	// recordSize is for a line's entries in the maps of its block and its benchmark, or for a combination of parameters.
	recordSize = 400
	// entrySize is for one parameter of one combination.
	entrySize = 60
	// hitSize is for a hit in the coverage of one combination.
	hitSize = 24
)

var (
	// The older form has no returnType and no group.
	benchmarkLine = regexp.MustCompile(`^Benchmark\(clazz=(.+?), name=(.+?), params=\[(.*?)\](?:, returnType=(.+?))?, jmhParams=\[(?:\((.*)\))?\](?:, group=(.+))?\)$`)
	methodLine    = regexp.MustCompile(`^Method\(clazz=(.+?), name=(.+?), params=\[(.*)\]\)$`)
	lineLine      = regexp.MustCompile(`^Line\(file=(.+), number=([1-9]\d{0,8})` + strings.ReplaceAll(`, mi=#, ci=#, mb=#, cb=#\)$`, "#", `(\d{1,9}|null)`))
)

type unitLine struct {
	unit   plan.Unit
	counts *[4]int32
}

type reader struct {
	benchmarks []plan.Benchmark
	// found has each benchmark's blocks, in its Subs.
	found []reach.Found
	index map[string]int
	// known spares most lines their parsing, since blocks repeat each other's units.
	known map[string]unitLine
	// hits are the latest block's. They are nil until its Benchmark line.
	hits  map[plan.Unit]reach.Hit
	cases int
	// combinations is the number of the latest block's, each of which may get a copy of its hits.
	combinations int
	tally        *limit.Tally
}

// Read takes path for its errors alone. A line's unit has no function.
func Read(path, text string) (*plan.Coverage, error) {
	r := reader{index: map[string]int{}, known: map[string]unitLine{}, tally: limit.NewTally()}
	number, opened := 0, false
	for line := range strings.Lines(text) {
		var err error
		switch number, line = number+1, strings.TrimSpace(line); {
		case line == "":
		case len(line) > r.tally.Left(limit.Row):
			err = r.tally.Refuse(limit.Row)
		case opened:
			opened, err = false, r.benchmark(line)
		case line == "Method:":
			opened = true
		case r.hits == nil:
			err = errors.New(`it is neither tare's JSON nor bencher's text, which begins with "Method:"`)
		default:
			err = r.unit(line)
		}
		if errors.Is(err, limit.ErrExceeded) {
			return nil, fmt.Errorf("%s:%d: %w", path, number, err)
		} else if err != nil {
			return nil, fmt.Errorf("%s:%d: %w: %w", path, number, report.ErrSyntax, err)
		}
	}
	if opened || r.hits == nil {
		return nil, fmt.Errorf("%s: %w: it is empty, or ends before a Benchmark line", path, report.ErrSyntax)
	}
	for i, f := range r.found {
		r.found[i] = joinBlocks(f.Subs)
	}
	return reach.Coverage("bencher", r.benchmarks, r.found), nil
}

func signature(list string) string { return unescape(strings.ReplaceAll(list, " ", "")) }

func (r *reader) benchmark(line string) error {
	m := benchmarkLine.FindStringSubmatch(line)
	if m == nil {
		return fmt.Errorf("%.60q is not of the form Benchmark(clazz=…, name=…, params=[…], jmhParams=[…])", line)
	}
	d := &plan.Declaration{Class: unescape(m[1]), Signature: signature(m[3]), Returns: unescape(m[4])}
	if m[6] != "null" {
		d.Team = unescape(m[6])
	}
	id := report.Identity{Group: strings.ReplaceAll(d.Class, "$", "."), Name: unescape(m[2])}
	parameters, err := r.parameters(m[5])
	if err != nil {
		return err
	}
	i, seen := r.index[id.ID()]
	if !seen {
		i, r.index[id.ID()] = len(r.found), len(r.found)
		r.benchmarks, r.found = append(r.benchmarks, plan.Benchmark{Identity: id, Declaration: d}), append(r.found, reach.Found{})
	}
	r.hits = map[plan.Unit]reach.Hit{}
	block := reach.Found{Name: id.Name, Hits: r.hits}
	for _, combination := range (jmh.Benchmark{Parameters: parameters}).Combinations() {
		block.Subs = append(block.Subs, reach.Found{Name: id.Name, Params: combination})
	}
	r.found[i].Subs = append(r.found[i].Subs, block)
	r.combinations = len(block.Subs)
	return nil
}

func (r *reader) parameters(pairs string) (all []jmh.Parameter, err error) {
	values := map[string][]string{}
	for pair := range strings.SplitSeq(pairs, "), (") {
		if name, value, ok := strings.Cut(pair, ", "); ok {
			values[unescape(name)] = append(values[unescape(name)], unescape(value))
		} else if pairs != "" {
			return nil, fmt.Errorf("%.60q is not of the form (name, value)", "("+pair+")")
		}
	}
	cases := 1
	for name, values := range values {
		all, cases = append(all, jmh.Parameter{Name: name, Values: values}), min(cases*len(values), mostCases+1)
	}
	if r.cases += cases; r.cases > mostCases {
		return nil, errors.New("the file has more than a million combinations of parameters")
	}
	if err := r.tally.Add(limit.Memory, recordSize+cases*(recordSize+entrySize*len(all))); err != nil {
		return nil, err
	}
	slices.SortFunc(all, func(a, b jmh.Parameter) int { return cmp.Compare(a.Name, b.Name) })
	return all, nil
}

func (r *reader) unit(line string) error {
	end := strings.LastIndex(line, ");") + 1
	u, ok := r.known[line[:end]]
	if !ok {
		if u, ok = parseUnit(line[:end]); !ok {
			return fmt.Errorf("%.60q is not of the form Method(…);probability;level or Line(…);probability;level", line)
		}
		r.known[line[:end]] = u
	}
	probability, level, _ := strings.Cut(line[end+1:], ";")
	p, badProbability := strconv.ParseFloat(probability, 64)
	depth, badLevel := strconv.ParseInt(level, 10, 32)
	if badProbability != nil || badLevel != nil || !(p > 0 && p <= 1) {
		return fmt.Errorf("%.40q is not a probability above 0 and up to 1, a semicolon and a level", line[end+1:])
	}
	reach.Add(r.hits, u.unit, reach.Hit{Probability: p, Depth: int32(depth), Counts: u.counts})
	return r.tally.Add(limit.Memory, recordSize+hitSize*r.combinations)
}

func parseUnit(text string) (unitLine, bool) {
	if m := methodLine.FindStringSubmatch(text); m != nil {
		return unitLine{unit: plan.Unit{Group: unescape(m[1]), Name: unescape(m[2]), Signature: signature(m[3])}}, true
	}
	m := lineLine.FindStringSubmatch(text)
	if m == nil {
		return unitLine{}, false
	}
	number, _ := strconv.Atoi(m[2])
	counts := unknownCounts
	for k, count := range m[3:] {
		if n, err := strconv.Atoi(count); err == nil {
			counts[k] = int32(n)
		}
	}
	return unitLine{plan.Unit{File: unescape(m[1]), Line: number}, &counts}, true
}

// joinBlocks makes one benchmark. Its combinations have coverage of their own only if they came in several blocks.
func joinBlocks(blocks []reach.Found) reach.Found {
	whole, seen := reach.Found{Hits: map[plan.Unit]reach.Hit{}}, map[string]bool{}
	for _, b := range blocks {
		for unit, hit := range b.Hits {
			reach.Add(whole.Hits, unit, hit)
		}
		for _, s := range b.Subs {
			if len(blocks) > 1 {
				s.Hits = b.Hits
			}
			if id := (report.Identity{Params: s.Params}).ID(); len(s.Params) > 0 && !seen[id] {
				whole.Subs, seen[id] = append(whole.Subs, s), true
			}
		}
	}
	return whole
}
