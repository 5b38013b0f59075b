// Package covtext reads and writes coverage in bencher's text format. It is the other form,
// beside tare's JSON, in which coverage leaves `tare cover` and comes back to `tare plan`.
//
// A block starts with "Method:" and its benchmark, and has a line for each unit:
//
//	Method:
//	Benchmark(clazz=shop.CartBench, name=total, params=[], returnType=long, jmhParams=[(size, 10)], group=null)
//	Method(clazz=shop.Cart, name=total, params=[shop.Discount]);1.0;1
//	Line(file=Cart.java, number=18, mi=0, ci=10, mb=0, cb=0);1.0;-1
//
// A unit ends with its probability and its depth, which is -1 in dynamic coverage. A @Group is one block.
// A value that holds "), (" or a control character is quoted as in Go.
//
// Unlike the JSON, the text has no place for a benchmark's error, or for a line's class and method. So it
// confuses files of one name in two packages, and weights do not apply to its lines.
package covtext

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/plan"
)

// A block is the coverage of a benchmark for one combination of parameters, or for all.
type block struct {
	plan.Declaration
	name  string
	pairs []string
	reach *plan.Reach
}

// Write sorts the blocks and their units as bencher does.
func Write(w io.Writer, c *plan.Coverage) error {
	var blocks []block
	for i := range c.Benchmarks {
		blocks = append(blocks, blocksOf(&c.Benchmarks[i])...)
	}
	slices.SortStableFunc(blocks, func(a, b block) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.name, b.name), compareTypes(a.Signature, b.Signature), len(a.pairs)-len(b.pairs), slices.Compare(a.pairs, b.pairs))
	})
	out := newWriter(w, c.Units)
	for _, b := range blocks {
		_, _ = fmt.Fprintf(out, "Method:\nBenchmark(clazz=%s, name=%s, params=[%s], returnType=%s, jmhParams=[%s], group=%s)\n",
			escape(b.Class), escape(b.name), types(b.Signature), escape(cmp.Or(b.Returns, "void")), strings.Join(b.pairs, ", "), escape(cmp.Or(b.Team, "null")))
		out.list(b.reach)
	}
	return out.Flush()
}

func blocksOf(b *plan.Benchmark) (blocks []block) {
	d := *cmp.Or(b.Declaration, &plan.Declaration{Class: b.Group})
	values, own := b.Values(), slices.ContainsFunc(b.Subs, func(s plan.Sub) bool { return s.Reach != nil })
	if !own || values == nil {
		whole := block{d, b.Name, nil, &b.Reach}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			for _, value := range values[name] {
				whole.pairs = append(whole.pairs, pair(name, value))
			}
		}
		blocks = append(blocks, whole)
	}
	for _, s := range b.Subs {
		if s.Reach != nil || own && values != nil {
			one := block{d, s.Name, nil, cmp.Or(s.Reach, &b.Reach)}
			for _, name := range slices.Sorted(maps.Keys(s.Params)) {
				one.pairs = append(one.pairs, pair(name, s.Params[name]))
			}
			blocks = append(blocks, one)
		}
	}
	return blocks
}

// A writer sorts and spells each unit once, since a large JAR's blocks have millions of lines.
type writer struct {
	*bufio.Writer
	units  []plan.Unit
	ranks  []int
	starts []string
	ends   map[[2]float64]string
}

func newWriter(w io.Writer, units []plan.Unit) *writer {
	out := &writer{bufio.NewWriterSize(w, 1<<16), units, make([]int, len(units)), make([]string, len(units)), map[[2]float64]string{}}
	order := make([]int, len(units))
	for i, u := range units {
		if order[i] = i; u.Line > 0 {
			out.starts[i] = fmt.Sprintf("Line(file=%s, number=%d", escape(u.File), u.Line)
		} else {
			out.starts[i] = fmt.Sprintf("Method(clazz=%s, name=%s, params=[%s]", escape(u.Group), escape(u.Name), types(u.Signature))
		}
	}
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := units[i], units[j]
		if by := cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Group, b.Group), cmp.Compare(a.Name, b.Name)); by != 0 {
			return by
		}
		return compareTypes(a.Signature, b.Signature)
	})
	for rank, i := range order {
		out.ranks[i] = rank
	}
	return out
}

// list puts methods first, and within each kind what is certain.
func (out *writer) list(r *plan.Reach) {
	const bits = 31
	keys := make([]uint64, len(r.Units))
	for i, u := range r.Units {
		class := uint64(2 * min(out.units[u].Line, 1))
		if reach.At(r.Probability, i, 1) < 1 {
			class++
		}
		keys[i] = (class<<bits|uint64(out.ranks[u]))<<bits | uint64(i)
	}
	slices.Sort(keys)
	for _, key := range keys {
		i := int(key & (1<<bits - 1))
		if _, _ = out.WriteString(out.starts[r.Units[i]]); out.units[r.Units[i]].Line > 0 {
			for k, n := range cmp.Or(reach.At(r.Counts, i, nil), &unknownCounts) {
				_, _ = fmt.Fprintf(out, ", %s=%s", counters[k], strings.Replace(strconv.Itoa(int(n)), "-1", "null", 1))
			}
		}
		end := [2]float64{reach.At(r.Probability, i, 1), float64(reach.At(r.Depth, i, -1))}
		if out.ends[end] == "" {
			out.ends[end] = fmt.Sprintf(");%s;%d\n", Double(end[0]), int(end[1]))
		}
		_, _ = out.WriteString(out.ends[end])
	}
}

var (
	counters      = [4]string{"mi", "ci", "mb", "cb"}
	unknownCounts = [4]int32{-1, -1, -1, -1}
)

func types(signature string) string { return strings.ReplaceAll(escape(signature), ",", ", ") }

func compareTypes(a, b string) int {
	return cmp.Or(min(len(a), 1)-min(len(b), 1), strings.Count(a, ",")-strings.Count(b, ","), slices.Compare(strings.Split(a, ","), strings.Split(b, ",")))
}

func pair(name, value string) string { return "(" + escape(name) + ", " + escape(value) + ")" }

// escape quotes only a text that could not be read back as it is, since bencher knows no quotes.
func escape(text string) string {
	if !ambiguous(text) {
		return text
	}
	return strings.ReplaceAll(strconv.Quote(text), ",", `\x2c`)
}

func unescape(text string) string {
	if inner, err := strconv.Unquote(text); err == nil && text[0] == '"' && ambiguous(inner) {
		return inner
	}
	return text
}

func ambiguous(text string) bool {
	return strings.Contains(text, "), (") || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) || unescape(text) != text
}

// Double writes a number as Java does.
func Double(x float64) string { return units.JavaFloat(x, 64) }
