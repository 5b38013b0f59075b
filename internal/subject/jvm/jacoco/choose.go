package jacoco

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/tare-bench/tare/jmh"
)

const (
	listPath   = "META-INF/BenchmarkList"
	listFolder = "classes"
)

// choose returns the JMH arguments that select a run.
//
// JMH splits the value of -p at commas, and the JVM reads arguments in the locale's encoding. For a
// value that would not survive, the class path gets a second list of benchmarks, where it is the only one.
func (r *runner) choose(one run, folder string) (args []string, err error) {
	b, name := one.benchmark, one.benchmark.Group+"."+one.benchmark.Name
	var original, list string
	for _, p := range b.Parameters {
		value := one.params[p.Name]
		if strings.ContainsFunc(value, func(c rune) bool { return c == ',' || c < ' ' || c > '~' }) {
			if original == "" {
				if original, err = r.jar.Read(listPath); err != nil {
					return nil, err
				}
				list = entries(original, b)
			}
			var narrowed bool
			if list, narrowed = narrow(list, p, value); narrowed {
				continue
			} else if strings.Contains(value, ",") {
				return nil, fmt.Errorf("JMH cannot be given the value %q of its parameter %s", value, p.Name)
			}
		}
		args = append(args, "-p", p.Name+"="+value)
	}
	if len(args) < 2*len(b.Parameters) {
		// JMH reads both lists, so the copy needs a name of its own.
		name = alias(name)
		err = r.write(filepath.Join(folder, listFolder, listPath), list)
	}
	return append(args, "^"+regexp.QuoteMeta(name)+"$"), err
}

// alias changes a name and keeps its length, which the list records.
func alias(name string) string {
	return strings.Replace(name, ".", "-", 1)
}

// entries returns a list's lines for a benchmark's class, under its alias. The first field is only
// shown and matched: the second names the code.
func entries(list string, b *jmh.Benchmark) string {
	var lines strings.Builder
	for line := range strings.Lines(list) {
		if strings.HasPrefix(line, "JMH S "+counted(b.Group)) || strings.HasPrefix(line, b.Group+"===,===") || strings.HasPrefix(line, b.Group+"."+b.Name+"===,===") {
			lines.WriteString(strings.Replace(line, b.Group, alias(b.Group), 1))
		}
	}
	return lines.String()
}

// narrow leaves a parameter just one value, in whichever of its three forms the list has.
func narrow(list string, p jmh.Parameter, value string) (string, bool) {
	tagged := func(encode func(string) string) func([]string) string {
		return func(values []string) string {
			text := fmt.Sprintf(" %s%d ", counted(p.Name), len(values))
			for _, v := range values {
				text += counted(encode(v))
			}
			return text
		}
	}
	joined := func(values []string) string {
		return p.Name + "===SEP-K===" + strings.Join(values, "===SEP-V===") + "===SEP-V======PAIR-SEP==="
	}
	for _, form := range []func([]string) string{tagged(encodeValue), tagged(func(v string) string { return v }), joined} {
		if all := form(p.Values); strings.Contains(list, all) {
			return strings.ReplaceAll(list, all, form([]string{value})), true
		}
	}
	return list, false
}

func counted(text string) string {
	return fmt.Sprintf("%d %s ", len(utf16.Encode([]rune(text))), text)
}

// encodeValue is JMH's variant of base 64: UTF-16, with the lowest bits first.
func encodeValue(value string) string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	var data, text []byte
	for _, unit := range utf16.Encode([]rune(value)) {
		data = binary.LittleEndian.AppendUint16(data, unit)
	}
	for at := 0; at < 8*len(data); at += 6 {
		bits := uint(data[at/8])
		if at/8+1 < len(data) {
			bits |= uint(data[at/8+1]) << 8
		}
		text = append(text, alphabet[bits>>(at%8)&63])
	}
	return string(text) + strings.Repeat("=", -len(text)&7)
}
