package javasrc

import (
	"math"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/units"
)

// A constant's kind is a descriptor's letter, or s for a string. Z is held as 0 or 1.
type constant struct {
	kind  byte
	whole int64
	real  float64
	text  string
}

func integer(n int64) constant { return constant{kind: 'I', whole: n} }

func boolean(b bool) constant {
	if b {
		return constant{kind: 'Z', whole: 1}
	}
	return constant{kind: 'Z'}
}

// libraryConstants are those outside the sources that a benchmark's annotation is likely to use.
var libraryConstants = map[string]constant{
	jmhPackage + "Threads.MAX": integer(-1),
	"java/lang/Byte.MIN_VALUE": {kind: 'B', whole: math.MinInt8}, "java/lang/Byte.MAX_VALUE": {kind: 'B', whole: math.MaxInt8},
	"java/lang/Short.MIN_VALUE": {kind: 'S', whole: math.MinInt16}, "java/lang/Short.MAX_VALUE": {kind: 'S', whole: math.MaxInt16},
	"java/lang/Integer.MIN_VALUE": integer(math.MinInt32), "java/lang/Integer.MAX_VALUE": integer(math.MaxInt32),
	"java/lang/Long.MIN_VALUE": {kind: 'J', whole: math.MinInt64}, "java/lang/Long.MAX_VALUE": {kind: 'J', whole: math.MaxInt64},
	"java/lang/Byte.SIZE": integer(8), "java/lang/Short.SIZE": integer(16), "java/lang/Integer.SIZE": integer(32), "java/lang/Long.SIZE": integer(64),
	"java/lang/Byte.BYTES": integer(1), "java/lang/Short.BYTES": integer(2), "java/lang/Integer.BYTES": integer(4), "java/lang/Long.BYTES": integer(8),
}

func (c constant) is(kinds string) bool { return strings.IndexByte(kinds, c.kind) >= 0 }

// as converts a number as a cast does.
func (c constant) as(kind byte) constant {
	if c.is("FD") && kind != 'F' && kind != 'D' {
		low, high := int64(math.MinInt32), int64(math.MaxInt32)
		if kind == 'J' {
			low, high = math.MinInt64, math.MaxInt64
		}
		switch c.whole = int64(c.real); {
		case math.IsNaN(c.real):
			c.whole = 0
		case c.real <= float64(low):
			c.whole = low
		case c.real >= float64(high):
			c.whole = high
		}
	} else if !c.is("FD") {
		c.real = float64(c.whole)
	}
	switch c.kind = kind; kind {
	case 'B':
		c.whole = int64(int8(c.whole))
	case 'S':
		c.whole = int64(int16(c.whole))
	case 'C':
		c.whole = int64(uint16(c.whole))
	case 'I':
		c.whole = int64(int32(c.whole))
	case 'F':
		c.real = float64(float32(c.real))
	}
	return c
}

// promoted returns the kind in which Java computes with two numbers.
func promoted(a, b constant) byte {
	for _, kind := range []byte("DFJ") {
		if a.kind == kind || b.kind == kind {
			return kind
		}
	}
	return 'I'
}

// String is what Java appends to a string.
func (c constant) String() string {
	switch c.kind {
	case 's':
		return c.text
	case 'Z':
		return strconv.FormatBool(c.whole != 0)
	case 'C':
		return string(rune(c.whole))
	case 'F':
		return units.JavaFloat(c.real, 32)
	case 'D':
		return units.JavaFloat(c.real, 64)
	}
	return strconv.FormatInt(c.whole, 10)
}

func parseNumber(literal string) (constant, error) {
	digits := strings.ToLower(strings.ReplaceAll(literal, "_", ""))
	if hex := strings.HasPrefix(digits, "0x"); hex && strings.Contains(digits, "p") || !hex && strings.ContainsAny(digits, ".efd") {
		kind, bits := byte('D'), 64
		if strings.HasSuffix(digits, "f") {
			kind, bits = 'F', 32
		}
		x, err := strconv.ParseFloat(strings.TrimRight(digits, "fd"), bits)
		return constant{kind: kind, real: x}, err
	}
	kind, bits := byte('I'), 32
	if strings.HasSuffix(digits, "l") {
		kind, bits = 'J', 64
	}
	n, err := strconv.ParseUint(strings.TrimSuffix(digits, "l"), 0, bits)
	return integer(int64(n)).as(kind), err
}

// operate applies a binary operator. It is false where Java has no such constant.
func operate(op string, a, b constant) (constant, bool) {
	switch {
	case op == "+" && (a.kind == 's' || b.kind == 's'):
		joined := a.String() + b.String()
		return constant{kind: 's', text: joined}, len(joined) <= 0xFFFF
	case a.kind == 's' || b.kind == 's':
		return boolean((a.text == b.text) == (op == "==")), a.kind == b.kind && (op == "==" || op == "!=")
	case a.kind == 'Z' || b.kind == 'Z':
		x, y := a.whole != 0, b.whole != 0
		result, ok := map[string]bool{"&&": x && y, "&": x && y, "||": x || y, "|": x || y, "^": x != y, "!=": x != y, "==": x == y}[op]
		return boolean(result), ok && a.kind == b.kind
	case op == "<<" || op == ">>" || op == ">>>":
		kind, count, unsigned := promoted(a, a), b.whole&63, uint64(a.whole)
		if kind == 'I' {
			count, unsigned = count&31, uint64(uint32(unsigned))
		}
		n := map[string]int64{"<<": a.whole << count, ">>": a.whole >> count, ">>>": int64(unsigned >> count)}[op]
		return integer(n).as(kind), !a.is("FD") && !b.is("FD")
	}
	kind := promoted(a, b)
	if a, b = a.as(kind), b.as(kind); a.is("FD") {
		x, y := a.real, b.real
		if result, ok := compare(op, x, y); ok {
			return result, true
		}
		result, ok := map[string]float64{"+": x + y, "-": x - y, "*": x * y, "/": x / y, "%": math.Mod(x, y)}[op]
		return constant{kind: 'D', real: result}.as(kind), ok
	}
	x, y := a.whole, b.whole
	if result, ok := compare(op, x, y); ok {
		return result, true
	}
	results := map[string]int64{"+": x + y, "-": x - y, "*": x * y, "&": x & y, "|": x | y, "^": x ^ y}
	if y != 0 {
		results["/"], results["%"] = x/y, x%y
	}
	result, ok := results[op]
	return integer(result).as(kind), ok
}

func compare[T int64 | float64](op string, x, y T) (constant, bool) {
	result, ok := map[string]bool{"==": x == y, "!=": x != y, "<": x < y, "<=": x <= y, ">": x > y, ">=": x >= y}[op]
	return boolean(result), ok
}
