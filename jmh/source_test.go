package jmh_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/testutil/jmhtest"
	"github.com/tare-bench/tare/jmh"
)

const header = "package a; import org.openjdk.jmh.annotations.*;\n"

func TestWhatCannotBeResolvedHasAFileAndALine(t *testing.T) {
	for source, want := range map[string]string{
		"class B extends Lib { @Benchmark void m() {} }":                               "B.java:2: a.B extends Lib, which is missing",
		"import x.Lib;\n@Fork(1) class B extends Lib {}":                               "B.java:3: a.B extends x.Lib, which is missing",
		"class B extends B { @Benchmark void m() {} }":                                 "B.java:2: a.B inherits from itself",
		"class B {\n@Benchmark void m(x.S s) {} }":                                     "B.java:3: m takes the state x.S, whose class is missing",
		"import x.*; class B {\n@Benchmark Thing m() {} }":                             "B.java:3: cannot tell which class Thing is",
		"class B { @Benchmark x.Y.Z m() {} }":                                          "B.java:2: cannot tell which class x.Y.Z is",
		"class B { @Benchmark <T extends T> T m() {} }":                                "B.java:2: the type variable T is its own bound",
		"class B { @Benchmark void m() {}\n@Param x.Colour c; }":                       "B.java:3: the @Param c takes its values from x.Colour",
		"class B { @Benchmark @Fork(\nx.Y.N) void m() {} }":                            "B.java:3: the constant x.Y.N is not in the sources",
		"class B { @Benchmark @Fork(-2) void m() {} }":                                 `B.java:2: value of the @Fork of m: "-2" is not`,
		"class B { @Benchmark @BenchmarkMode(Mode.Fast) void m() {} }":                 `B.java:2: the @BenchmarkMode of m: "Fast"`,
		"class B { @Benchmark void m() {} @Benchmark void m(B b) {} }":                 "B.java:2: a.B has two @Benchmark methods named m",
		"class B {}\nclass B {}":                                                       "B.java:3: a.B is also declared at",
		"abstract class B { @Benchmark void m() {} }":                                  "no JMH benchmark was found in",
		`class B { @Benchmark void m() {} @Param({"1","2"}) int ` + manyFields + "; }": "past the limit of a million",
	} {
		if _, err := jmh.FindInSource("1.37", write(t, map[string]string{"B.java": header + source})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", source, err, want)
		}
	}
}

// manyFields have more combinations than an int can count.
var manyFields = strings.Join(strings.Split("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZαβγδεζηθικλμνξ", ""), ",")

func TestDefaultsFollowTheVersion(t *testing.T) {
	dir := write(t, map[string]string{"B.java": header + "class B { @Benchmark void m() {} }"})
	for version, want := range map[string]string{"0.9.5": "6m40s", "1.0": "6m40s", "1.9.3": "6m40s", "1.20": "6m40s", "1.21": "8m20s", "1.25.2": "8m20s", "1.38-SNAPSHOT": "8m20s", "2.0": "8m20s", "": "8m20s"} {
		if got, _ := must(t)(jmh.FindInSource(version, dir))[0].Duration(); got.String() != want {
			t.Errorf("%q: %v, want %s", version, got, want)
		}
	}
	if _, err := jmh.FindInSource("latest", dir); err == nil {
		t.Error("a version without numbers was taken")
	}
}

func TestSourceAsOtherSystemsSaveIt(t *testing.T) {
	want := must(t)(jmh.FindInSource("", tricky))
	for _, lineEnd := range []string{"\r\n", "\r"} {
		files := jmhtest.Files(t, os.DirFS(tricky))
		for name, text := range files {
			files[name] = "\ufeff// Latin-1: \xe9" + strings.ReplaceAll("\n"+text, "\n", lineEnd) + "\x1a"
		}
		files["odd/._Plain.java"], files["module-info.java"], files["notes.txt"] = "\x00\x05", "module odd { requires x; }", "#"
		dir := write(t, files)
		same(t, fmt.Sprintf("%q", lineEnd), must(t)(jmh.FindInSource("", dir, filepath.Join(dir, "odd", "Plain.java"))), want)
	}
}
