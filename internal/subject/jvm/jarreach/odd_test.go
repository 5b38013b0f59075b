package jarreach

import (
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/testutil/jmhtest"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/plan"
)

func TestMultiRelease(t *testing.T) {
	files := jmhtest.Unpack(t, tricky(t))
	// From Java 11 on, a Square has no area of its own and inherits that of Unmade.
	square := files["tricky/Language$Square.class"]
	square = strings.Replace(square, utf8("java/lang/Object"), utf8("tricky/Language$Unmade"), 1)
	files["META-INF/versions/11/tricky/Language$Square.class"] = strings.Replace(square, utf8("area"), utf8("other"), 1)
	for _, manifest := range []string{"Multi-Release: true\n", ""} {
		files["META-INF/MANIFEST.MF"] = manifest
		for _, algorithm := range []plan.Source{"rta", "vta"} {
			got := byName(static(t, jmhtest.Pack(t, files), Options{Algorithm: algorithm})["Language.flows"])
			if got["Square.area"].Depth != 1 || (got["Unmade.area"].Depth == 1) != (manifest != "") {
				t.Errorf("%s with the manifest %q gave %v", algorithm, manifest, got)
			}
		}
	}
}

func TestHierarchyCycle(t *testing.T) {
	files := jmhtest.Unpack(t, tricky(t))
	files["tricky/Language$Square.class"] = strings.Replace(files["tricky/Language$Square.class"], utf8("java/lang/Object"), utf8("tricky/Language$Cube"), 1)
	defaults := []jmh.Benchmark{{Class: "tricky.Language", Methods: []jmh.Method{{Class: "tricky.Language", Name: "defaults"}}}}
	for _, algorithm := range algorithms {
		found, err := Static(t.Context(), open(t, jmhtest.Pack(t, files)), defaults, Options{Algorithm: algorithm})
		if err != nil || byName(found[0].Hits)["Cube.area"].Depth != 3 {
			t.Errorf("%s gave %v, %v", algorithm, found, err)
		}
	}
}

func u2(numbers ...uint16) string {
	data, _ := binary.Append(nil, binary.BigEndian, numbers)
	return string(data)
}

func utf8(text string) string { return "\x01" + u2(uint16(len(text))) + text }

// javac writes neither dynamic constants of one's own, nor subroutines, nor invalid code.
func TestAssembledCode(t *testing.T) {
	const language = "tricky/Language"
	pool := []string{
		1: utf8("Odd"), "\x07" + u2(1), utf8(object), "\x07" + u2(3), utf8("run"), utf8("()V"), utf8("Code"), utf8("BootstrapMethods"),
		9: utf8(language), "\x07" + u2(9), utf8("fail"), "\x0c" + u2(11, 6), "\x0a" + u2(10, 12), "\x0f\x06" + u2(13),
		15: utf8("L" + object + ";"), "\x0c" + u2(5, 15), "\x11" + u2(0, 16),
		18: utf8(language + "$Circle"), "\x07" + u2(18), utf8("area"), utf8("()I"), "\x0c" + u2(20, 21), "\x0a" + u2(19, 22),
	}
	newCircle, area := "\xbb"+u2(19), "\xb6"+u2(23)
	for name, c := range map[string]struct{ code, want string }{
		"a dynamic constant that is its own argument": {"\x12\x11\x57\xb1", "Language.fail"},
		"a subroutine":         {"\xa8" + u2(8) + "\x2a" + area + "\xb1" + "\x4c" + newCircle + "\x4b\xa9\x01", "Circle.area"},
		"an empty stack":       {"\x57\x57" + newCircle + area + "\xb1", "Circle.area"},
		"a stack without end":  {newCircle + "\x59" + area + "\xa7" + u2(0xFFF9), "Circle.area"},
		"a local out of range": {newCircle + "\x3a\x09\x19\x09" + area + "\xb1", "Circle.area"},
	} {
		code := u2(2, 2, 0, uint16(len(c.code))) + c.code + u2(0, 0)
		files := jmhtest.Unpack(t, tricky(t))
		files["Odd.class"] = "\xca\xfe\xba\xbe" + u2(0, 55, uint16(len(pool))) + strings.Join(pool, "") + u2(1, 2, 4, 0, 0) +
			u2(1, 9, 5, 6, 1, 7, 0, uint16(len(code))) + code + u2(1, 8, 0, 8, 1, 14, 1, 17)
		for _, algorithm := range algorithms {
			odd := jmh.Benchmark{Class: "Odd", Methods: []jmh.Method{{Class: "Odd", Name: "run"}}}
			found, err := Static(t.Context(), open(t, jmhtest.Pack(t, files)), []jmh.Benchmark{odd}, Options{Algorithm: algorithm})
			if err != nil || byName(found[0].Hits)[c.want].Depth != 1 {
				t.Errorf("%s with %s gave %v, %v", name, algorithm, found, err)
			}
		}
	}
}

// Each class gets as many wrong bytes as the parser lets through.
func TestSurvivesMutations(t *testing.T) {
	benchmarks, err := jmh.Find(tricky(t))
	check(t, err)
	sound := jmhtest.Unpack(t, tricky(t))
	for seed := range uint64(20) {
		random, files := rand.New(rand.NewPCG(seed, 0)), maps.Clone(sound)
		for _, name := range slices.Sorted(maps.Keys(files)) {
			for range len(files[name]) / 60 {
				data := []byte(files[name])
				data[random.IntN(len(data))] = byte(random.IntN(256))
				if _, err := classfile.Parse(string(data)); err == nil && strings.Count(string(data), "tricky/") == strings.Count(sound[name], "tricky/") {
					files[name] = string(data)
				}
			}
		}
		jar := open(t, jmhtest.Pack(t, files))
		for _, algorithm := range algorithms {
			if found, err := Static(t.Context(), jar, benchmarks, Options{Algorithm: algorithm, Reflection: true}); err != nil || len(found) != len(benchmarks) {
				t.Errorf("seed %d with %s gave %d results, %v", seed, algorithm, len(found), err)
			}
		}
	}
}
