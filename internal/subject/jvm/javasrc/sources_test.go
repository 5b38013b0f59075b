package javasrc_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/subject/jvm/javasrc"
	"github.com/tare-bench/tare/internal/testutil/jmhtest"
)

func classA(source string) (*classfile.Class, error) {
	var sources javasrc.Sources
	if err := sources.Add("A.java", source); err != nil {
		return nil, err
	}
	return sources.Class("A")
}

func TestConstantsAreWhatJavacComputes(t *testing.T) {
	expressions := strings.Split(`1 + 2 * 3 - 4 / 3 % 2;-7 / 2;-7 % 3;1 - -1;+'a';~5;0xFFFFFFFF;0xe+1;-2147483648;2147483647 + 1;0x7fff_ffffL + 1;017;0b101;`+
		`1 << 33;1L << 33;-8 >> 1;-8 >>> 1;-8L >>> 1;6 & 3 | 8 ^ 1;1 < 2 == 2 >= 3;1 != 1 || 2 <= 2 && !false;"a" == "a";1 + 2 + "a" + 1 + 2;`+
		`(byte) 200;(char) 65;(int) 1e20;(long) -2.9;(short) 1e9;(int) (0.0 / 0);(String) "s";'a' + 1;true ? 'a' : 0;false ? 1 : 'b';true ? 1 : 2.0;`+
		`false ? 1 : true ? 2 : 3;.5;1e-4;1e7;9999999.;0.1f + 0.2f;0.1 + 0.2;0.1f + 0.0;1 / 0.0;-0.0;5.5 % 2;0x1.8p1;2d;1e+2F;`+
		`'\'';'\u0041';"\0\18\377\400\s";"\\u0041";"\uuu0041\ud83d\ude00";Long.MIN_VALUE;Integer.BYTES;D;C;A.I.K;`+
		"\"\"\"\n\t  a  \n\n\t   \"b\\n\\\n\t \"\"\"", ";")
	source := `import org.openjdk.jmh.annotations.Param; class A { static final double D = 1; final char C = 66;
		sealed interface I permits Open, Leaf { long K = 1 + (int) D; }
		non-sealed interface Open extends I {}
		record Leaf<V>(V value, int... rest) implements I { Leaf {} }`
	for i, expression := range expressions {
		source += fmt.Sprintf("\n@Param(\"\" + (%s)) int f%d;", expression, i)
	}
	source += "}"
	got, err := classA(source)
	if err != nil {
		t.Fatal(err)
	}
	param := "package org.openjdk.jmh.annotations; public @interface Param { String[] value(); }"
	want, err := classfile.Parse(jmhtest.Unpack(t, jmhtest.Compile(t, map[string]string{"A.java": source, "Param.java": param}))["A.class"])
	if err != nil {
		t.Fatal(err)
	}
	for i, expression := range expressions {
		value := func(c *classfile.Class) string {
			return c.Field(fmt.Sprint("f", i), "I").Annotations[0].Elements[0].Items[0].Text
		}
		if value(got) != value(want) {
			t.Errorf("%s is %q, want %q", expression, value(got), value(want))
		}
	}
}

func TestNamesResolveAsInJava(t *testing.T) {
	for source, want := range map[string]string{
		"class A { @Setup <T> void m(T[] a, int b[], String... c) {} }":                   "([Ljava/lang/Object;[I[Ljava/lang/String;)V",
		"class A<T extends Number> { @Setup <U extends T> U m(A<T> this) {} }":            "()Ljava/lang/Number;",
		"class String {} class A { @Setup String m() {} }":                                "()LString;",
		"import x.List; import java.util.*; class A { @Setup List<Set<?>> m(Set s) {} }":  "(Ljava/util/Set;)Lx/List;",
		"import module java.base; class A { @Setup Path m() {} } void main() {}":          "()Ljava/nio/file/Path;",
		"import p.Lib; class A { @Setup Lib.@Marked Inner @Marked(1) [] m() {} }":         "()[Lp/Lib$Inner;",
		"interface I { class N {} } class A implements I { @Setup A.N m(N record) {} }":   "(LI$N;)LI$N;",
		"class N {} class S { private class N {} } class A extends S { @Setup N m() {} }": "()LN;",
	} {
		if c, err := classA("import org.openjdk.jmh.annotations.*;" + source); err != nil {
			t.Errorf("%s: %v", source, err)
		} else if got := c.Methods[0].Descriptor; got != want {
			t.Errorf("%s: %s, want %s", source, got, want)
		}
	}
}

func TestAByteOrderMarkAndAStrayByteInACommentAreHarmless(t *testing.T) {
	for _, source := range []string{
		"\ufeffclass A {} // \xe9", "/* \xe9 */ class A {}", "\xff\xfec\x00l\x00a\x00s\x00s\x00 \x00A\x00{\x00}\x00",
	} {
		if c, err := classA(source); c == nil || err != nil {
			t.Errorf("%q: %v", source, err)
		}
	}
}

func TestBadSourceIsRefused(t *testing.T) {
	param := func(value string) string { return "class A { @Param(" + value + ") int p; " }
	doubling := `final String S0 = "ab";`
	for i := range 60 {
		doubling += fmt.Sprintf("final String S%d = S%d + S%[2]d;", i+1, i)
	}
	for source, want := range map[string]string{
		"/* open":                                  "a comment is not closed",
		"class A { String s = \"a\n\"; }":          `lacks its closing "`,
		`// C:\users`:                              "four hexadecimal digits",
		"class A { int #; }":                       "the character '#'",
		"class \xe9 {}":                            "save the file as UTF-8",
		"class A {\nint a;":                        "the class A is not closed",
		"class A { void m() { f(\n} }":             `a "(" is not closed`,
		"class A { int 1; }":                       `expected a name, but found "1"`,
		strings.Repeat("class A {", 1000):          "more than 500 deep",
		param("\"\xe9\"") + "}":                    "save the file as UTF-8",
		param(`"\q"`) + "}":                        "unknown escape",
		param("1 / 0") + "}":                       "the result of / is not",
		param("99999999999") + "}":                 "is not a number",
		param("N") + "int N = 1; }":                "N is not a constant",
		param("N") + "final int N = N; }":          "N depends on itself",
		param(`"a".trim()`) + "}":                  "the end of a constant expression",
		param("S60") + doubling + "}":              "the result of + is not",
		param(strings.Repeat("-", 1000)+"1") + "}": "more than 500 deep",
	} {
		_, err := classA("import org.openjdk.jmh.annotations.*;\n" + source)
		if err == nil || !strings.HasPrefix(err.Error(), "A.java:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %s", source, err, want)
		}
	}
}
