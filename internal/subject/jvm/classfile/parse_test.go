package classfile_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

func TestRareInstructionsHaveTheirPlainForm(t *testing.T) {
	c, err := classfile.Parse(rich.bytes())
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for in := range c.Methods[0].Code.Instructions() {
		got = append(got, fmt.Sprint(in, in.FallsThrough()))
	}
	want := "{0 186 11 0 0 -1 []} true; {5 167 0 0 0 10 []} false; {10 168 0 0 0 5 []} true; {15 169 0 300 0 -1 []} false; " +
		"{19 170 0 0 0 0 [{1 5}]} false; {36 171 0 0 0 0 [{-9 5}]} false; {56 18 10 0 0 -1 []} true; {58 177 0 0 0 -1 []} false"
	if strings.Join(got, "; ") != want {
		t.Error(got)
	}
	if got := fmt.Sprint(c.Methods[0].Code.Handlers, c.Bootstraps); got != "[{0 5 10 A}] [{9 [10]}]" {
		t.Error(got)
	}
}

func TestModifiedUTF8(t *testing.T) {
	for text, want := range map[string]string{
		"é한": "é한", "a\xC0\x80b": "a\x00b", "\xED\xA0\xBD\xED\xB8\x80": "😀", "한한": "한한",
		"\xED\xA0\xBDx": "\xED\xA0\xBDx", "\xED\xB8\x80\xED\xA0\xBD": "\xED\xB8\x80\xED\xA0\xBD", "\xC0": "\xC0",
	} {
		if got := classfile.DecodeText(text); got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func TestDescriptors(t *testing.T) {
	const descriptor = "(IJ[[DLa/B$C;Z[LI;)La/B;"
	_, result := classfile.Split(descriptor)
	if got := fmt.Sprint(classfile.ParamNames(descriptor), result); got != "[int long double[][] a.B$C boolean I[]]La/B;" {
		t.Error(got)
	}
}

func TestEachKindOfDamage(t *testing.T) {
	good := sketch{}.bytes()
	code := func(code string) string { return sketch{code: code}.bytes() }
	constants := func(constants ...string) string { return sketch{constants: constants}.bytes() }
	attributes := func(attributes ...string) string { return sketch{attributes: attributes}.bytes() }
	for _, c := range [][2]string{
		{"CAFEBABE", "PK" + good},
		{"version is 44", good[:6] + u2(44) + good[8:]},
		{"1 bytes follow", good + "x"},
		{"unknown tag 2", constants("\x02")},
		{"constant 999 is missing", constants("\x07" + u2(999))},
		{"constant 11 is missing, or of the wrong kind", constants("\x07" + u2(extra))},
		{"unknown kind 10", constants("\x0F\x0A" + u2(methodRef))},
		{"wrong kind", constants("\x0F\x01" + u2(methodRef))},
		{`"()V" is not a descriptor`, constants("\x09" + u2(thisClass, nameAndType))},
		{`"(L;)V" is not a descriptor`, constants(utf("(L;)V"), "\x10"+u2(extra))},
		{"lacks its bootstrap", constants("\x12" + u2(0, nameAndType))},
		{"opcode 202 is unknown", code("\xCA")},
		{"cannot be wide", code("\xC4\x00\x00\x00")},
		{"cut off", code("\x11\x00")},
		{"cut off", code("\xAA\x00\x00\x00" + u4(0, 0, 1<<31-1))},
		{"cut off", code("\xAB\x00\x00\x00" + u4(0, 1<<31-1))},
		{"leads out", code("\xA7" + u2(-1))},
		{"leads to 1,", code("\xA7" + u2(1))},
		{"leads to 3,", code("\xA7" + u2(3))},
		{"wrong kind", code("\xB6" + u2(thisClass))},
		{"wrong kind", code("\x12\x01")},
		{"65536 bytes of code", code(strings.Repeat("\x00", 1<<16))},
		{"leads to 2,", sketch{handlers: []string{u2(0, 2, 0, 0)}}.bytes()},
		{"cut off", attributes(u2(nameText) + u4(-1))},
		{"wrong kind", attributes(attribute(bootstrapsText, u2(1, seven, 0)))},
		{"unknown kind 'x'", attributes(annotated("x"))},
		{"nested more than 200", attributes(annotated(strings.Repeat("["+u2(1), 300)))},
	} {
		if _, err := classfile.Parse(c[1]); !errors.Is(err, classfile.ErrDamaged) || !strings.Contains(err.Error(), c[0]) {
			t.Errorf("got %v, want %s", err, c[0])
		}
	}
	for whole, n := rich.bytes(), 0; n < len(whole); n++ {
		if _, err := classfile.Parse(whole[:n]); !errors.Is(err, classfile.ErrDamaged) {
			t.Errorf("the first %d bytes: %v", n, err)
		}
	}
}

// use calls all that a parsed class promises cannot fail.
func use(t *testing.T, c *classfile.Class) {
	for i := range c.Constants() {
		c.Constant(uint16(i))
	}
	c.Canonical()
	for _, m := range c.Methods {
		classfile.ParamNames(m.Descriptor)
		for in := range m.Code.Instructions() {
			if in.Target >= len(m.Code.Bytes) || in.Index != 0 && c.Constant(in.Index).Tag == 0 {
				t.Errorf("%+v was let through", in)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sketch{}.bytes()))
	f.Add([]byte(rich.bytes()))
	f.Add([]byte(sketch{constants: []string{utf("InnerClasses")}, attributes: []string{attribute(extra, u2(1, thisClass, thisClass, nameText, 0))}}.bytes()))
	f.Fuzz(func(t *testing.T, data []byte) {
		if c, err := classfile.Parse(string(data)); err == nil {
			use(t, c)
		} else if !errors.Is(err, classfile.ErrDamaged) {
			t.Error(err)
		}
	})
}
