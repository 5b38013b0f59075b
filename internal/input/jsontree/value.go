// Package jsontree reads JSON as benchmark harnesses write it, between textin's
// clean text and the readers of the formats.
//
// Numbers and escapes are left to the standard library. The grammar is our own,
// because encoding/json and jsontext stop for good at what harnesses print: NaN,
// -nan, Infinity, and Windows paths without escapes. They also read past a
// document, or past a fault, into log text that may hold the next results.
// A reader that masks those for jsontext is as long as the grammar that it saves,
// and with it, converting 200 MB of JMH results to CSV took 7.0 s of CPU time
// where this grammar took 4.8 s.
//
// A tree keeps the order of members and the line of each object, and holds long
// lists of numbers compactly.
package jsontree

import (
	"encoding/json"
	"iter"
	"math"
	"strconv"
)

// Kind is a value's type.
type Kind uint8

// The kinds. A member that is absent is Null.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// A Value is a JSON value. Asking it for what it does not hold gives a zero
// result, so paths can be followed without checks.
type Value struct {
	Kind Kind
	// width is 1 if an array is packed in numbers, and 2 if it holds pairs of them.
	width  uint8
	number float64
	text   string
	*list
}

type list struct {
	line    int
	keys    []string
	items   []Value
	numbers []float64
}

// Line is where an object begins, and 0 for other values.
func (v Value) Line() int {
	if v.Kind != Object {
		return 0
	}
	return v.line
}

// Get follows a path of keys.
func (v Value) Get(path ...string) Value {
	for _, key := range path {
		if i := v.index(key); i >= 0 {
			v = v.items[i]
		} else {
			return Value{}
		}
	}
	return v
}

func (v Value) index(key string) int {
	if v.Kind == Object {
		for i, k := range v.keys {
			if k == key {
				return i
			}
		}
	}
	return -1
}

// Has reports whether an object has all the keys, even with null values.
func (v Value) Has(keys ...string) bool {
	for _, key := range keys {
		if v.index(key) < 0 {
			return false
		}
	}
	return true
}

// Members yields an object's members in order.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for i := 0; v.Kind == Object && i < len(v.keys) && yield(v.keys[i], v.items[i]); i++ {
		}
	}
}

// Len is the number of an array's items or an object's members.
func (v Value) Len() int {
	switch {
	case v.list == nil:
		return 0
	case v.width > 0:
		return len(v.numbers) / int(v.width)
	}
	return len(v.items)
}

// At is an array's item, or the value of an object's member.
func (v Value) At(i int) Value {
	switch {
	case i >= v.Len():
		return Value{}
	case v.width == 1:
		return Value{Kind: Number, number: v.numbers[i]}
	case v.width == 2:
		return Value{Kind: Array, width: 1, list: &list{numbers: v.numbers[2*i : 2*i+2]}}
	}
	return v.items[i]
}

// Items yields an array's items.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := 0; v.Kind == Array && i < v.Len() && yield(v.At(i)); i++ {
		}
	}
}

// Numbers returns an array that holds only numbers, without copying it.
func (v Value) Numbers() (numbers []float64, ok bool) { return v.packed(1) }

// Pairs returns an array of pairs of numbers, end to end.
func (v Value) Pairs() (numbers []float64, ok bool) { return v.packed(2) }

func (v Value) packed(width uint8) ([]float64, bool) {
	if v.width == width {
		return v.numbers, true
	}
	return nil, v.Kind == Array && v.Len() == 0
}

// Float returns a finite number, or nil.
func (v Value) Float() *float64 {
	if v.Kind != Number || math.IsNaN(v.number) || math.IsInf(v.number, 0) {
		return nil
	}
	return new(v.number)
}

// Int returns a number as a count, or 0.
func (v Value) Int() int {
	if v.Kind != Number || !(v.number >= 0 && v.number < 1<<62) {
		return 0
	}
	return int(v.number)
}

// True reports whether v is true.
func (v Value) True() bool { return v.Kind == Bool && v.number != 0 }

// Text is a string, the JSON of any other value, or "" for null.
func (v Value) Text() string {
	if v.Kind == String || v.Kind == Null {
		return v.text
	}
	return string(v.AppendJSON(nil))
}

// AppendJSON writes v as standard JSON, in which a number that is not finite is a string.
func (v Value) AppendJSON(out []byte) []byte {
	switch v.Kind {
	case Bool:
		return strconv.AppendBool(out, v.True())
	case Number:
		if v.Float() == nil {
			return strconv.AppendQuote(out, strconv.FormatFloat(v.number, 'g', -1, 64))
		}
		// Written out, "1e300" would take sixty times the room that it had in the file.
		if size := math.Abs(v.number); size >= 1e21 || size != 0 && size < 1e-21 {
			return strconv.AppendFloat(out, v.number, 'e', -1, 64)
		}
		return strconv.AppendFloat(out, v.number, 'f', -1, 64)
	case String:
		quoted, _ := json.Marshal(v.text)
		return append(out, quoted...)
	case Array, Object:
		brackets := map[Kind]string{Array: "[]", Object: "{}"}[v.Kind]
		out = append(out, brackets[0])
		for i := range v.Len() {
			if i > 0 {
				out = append(out, ',')
			}
			if v.Kind == Object {
				out = append(Value{Kind: String, text: v.keys[i]}.AppendJSON(out), ':')
			}
			out = v.At(i).AppendJSON(out)
		}
		return append(out, brackets[1])
	}
	return append(out, "null"...)
}
