package attribution

import (
	"go/scanner"
	"go/token"
	"math"
	"slices"
	"strings"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/compilerlog"
)

// A spot is a piece of a function that can be compared between the sides:
// a line that both have, wherever it has moved, or a run of changed lines.
type spot struct {
	function *function
	// index is a common line's offset in head's declaration. The runs of changed lines count down from -1.
	index int
}

// noCode is the index of a blank line or a comment.
const noCode = math.MaxInt

func (s spot) changed() bool { return s.index < 0 }

// versions are a function's declarations on the two sides, of which one may be nil.
type versions struct {
	declarations [2]*declaration
	// indexes has the spot of each of their lines.
	indexes [2][]int
}

func (a *Analysis) versionsOf(f *function, known *declaration) *versions {
	if v := a.versions[f]; v != nil {
		return v
	}
	v := &versions{}
	for side := range v.declarations {
		v.declarations[side] = a.declarationOn(side, f, known)
	}
	v.indexes = align(v.declarations[base].code(), v.declarations[head].code())
	a.versions[f] = v
	return v
}

// declarationOn finds a side's declaration of a function, given one of either side.
func (a *Analysis) declarationOn(side int, f *function, known *declaration) *declaration {
	if d := a.ran[side][f]; d != nil {
		return d
	}
	for _, d := range a.declarations(a.built[side], known.file) {
		if d.key == known.key {
			return d
		}
	}
	return a.touched[side][f]
}

// spotOf finds the spot of a line in a declaration. It fails for a namesake of the function's, such as a second init.
func (a *Analysis) spotOf(side int, d *declaration, line int) (spot, bool) {
	if d == nil {
		return spot{}, false
	}
	f := a.function(d)
	v := a.versionsOf(f, d)
	if own := v.declarations[side]; own == nil || own.file != d.file || own.first != d.first {
		return spot{}, false
	}
	return spot{f, v.indexes[side][line-d.first]}, true
}

// spotAt finds the spot of a position in the compiler's log, if that is in the user's code.
func (a *Analysis) spotAt(side int, at compilerlog.Position) (spot, bool) {
	return a.spotOf(side, a.declarationAt(at), at.Line)
}

// line returns a line of a declaration, without its indentation.
func (d *declaration) line(side, number int) explain.Line {
	return explain.Line{Side: engine.SideName(side), Number: number, Source: strings.TrimSpace(d.lines[number-d.first])}
}

// code has the tokens of each line, and so leaves out comments and spacing.
func (d *declaration) code() []string {
	if d == nil {
		return nil
	}
	text := strings.Join(d.lines, "\n")
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, []byte(text), nil, 0)
	code := make([]string, len(d.lines))
	for {
		switch at, kind, word := s.Scan(); kind {
		case token.EOF:
			return code
		case token.SEMICOLON:
		default:
			code[file.PositionFor(at, false).Line-1] += kind.String() + word + " "
		}
	}
}

// align gives each line of two versions the index of its spot.
func align(before, after []string) (indexes [2][]int) {
	var code [2][]string
	var offsets [2][]int
	for side, lines := range [][]string{before, after} {
		indexes[side] = slices.Repeat([]int{noCode}, len(lines))
		for offset, line := range lines {
			if line != "" {
				code[side] = append(code[side], line)
				offsets[side] = append(offsets[side], offset)
			}
		}
	}
	var next [2]int
	run := 0
	ends := [2]int{len(code[base]), len(code[head])}
	for _, common := range append(commonLines(code[base], code[head]), ends) {
		if common != next {
			run--
		}
		for side := range next {
			for _, offset := range offsets[side][next[side]:common[side]] {
				indexes[side][offset] = run
			}
			if common != ends {
				indexes[side][offsets[side][common[side]]] = offsets[head][common[head]]
			}
			next[side] = common[side] + 1
		}
	}
	return indexes
}

// mostCompared bounds the table of commonLines. Past it, all between the first change and the last is one run.
const mostCompared = 1 << 24

// commonLines returns the pairs of indexes of a longest common subsequence.
func commonLines(a, b []string) (pairs [][2]int) {
	start, tail := 0, 0
	for ; start < min(len(a), len(b)) && a[start] == b[start]; start++ {
		pairs = append(pairs, [2]int{start, start})
	}
	for start+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	if x, y := a[start:len(a)-tail], b[start:len(b)-tail]; len(x)*len(y) <= mostCompared {
		longest := suffixLengths(x, y)
		for i, k := 0, 0; i < len(x) && k < len(y); {
			switch {
			case x[i] == y[k]:
				pairs = append(pairs, [2]int{start + i, start + k})
				i++
				k++
			case longest[i+1][k] >= longest[i][k+1]:
				i++
			default:
				k++
			}
		}
	}
	for ; tail > 0; tail-- {
		pairs = append(pairs, [2]int{len(a) - tail, len(b) - tail})
	}
	return pairs
}

// suffixLengths has, for each pair of suffixes, the length of their longest common subsequence.
func suffixLengths(a, b []string) [][]int32 {
	longest := make([][]int32, len(a)+1)
	for i := range longest {
		longest[i] = make([]int32, len(b)+1)
	}
	for i := range slices.Backward(a) {
		for k := range slices.Backward(b) {
			longest[i][k] = max(longest[i+1][k], longest[i][k+1])
			if a[i] == b[k] {
				longest[i][k] = longest[i+1][k+1] + 1
			}
		}
	}
	return longest
}
