package classfile_test

import (
	"fmt"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/testutil"
	"github.com/tare-bench/tare/internal/testutil/jmhtest"
)

const sample = `package p;
import java.lang.annotation.*;

@A.Seen(number = -3, big = 1L << 40, real = 0.5, text = "a\0😀", type = int[].class, kind = ElementType.FIELD, inner = @Deprecated, many = {'a', 'b'})
@A.Unseen
public abstract class A<T> extends Thread implements Cloneable {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Seen { int number(); long big(); double real(); String text(); Class<?> type(); ElementType kind(); Deprecated inner(); char[] many(); }
    @interface Unseen {}
    static class In$ner { class Most {} }

    static final int I = -70000; static final long J = -1L << 40; static final float F = 1.5f; static final double D = -2.5; static final String S = "é\0";

    abstract void none() throws java.io.IOException;

    Object all(int n, java.util.List<T> list) {
        long %s;
        int far = n + -100 + -30000 + 70000;
        far += 1000; n -= 2;
        switch (n) { case -1: n++; case 0: break; case 1: return new int[n][2][]; }
        switch (far) { case -5000: return new long[n]; case 9: return new String[1]; default: }
        try { while (list != null && n < J) n += list.size() * D; } catch (RuntimeException e) { throw e; } finally { setName("x" + n); }
        Runnable r = Object::new;
        return list instanceof Cloneable ? (Cloneable) list : new Object() {};
    }
}`

func compileSample(t *testing.T) *classfile.Jar {
	// So many locals make those after them wide.
	var locals []string
	for i := range 130 {
		locals = append(locals, fmt.Sprint("l", i, " = 0"))
	}
	return open(t, jmhtest.Compile(t, map[string]string{"A.java": fmt.Sprintf(sample, strings.Join(locals, ", "))}))
}

func class(t *testing.T, jar *classfile.Jar, name string) *classfile.Class {
	t.Helper()
	c, err := jar.Class(name)
	if c == nil {
		t.Fatal(name, err)
	}
	return c
}

func TestDeclarationsAsJavacWritesThem(t *testing.T) {
	jar := compileSample(t)
	c := class(t, jar, "p/A")
	constant := func(name, descriptor string) classfile.Constant { return c.Constant(c.Field(name, descriptor).Value) }
	element := func(name string) classfile.Value {
		v, _ := c.Annotation("p/A$Seen").Get(name)
		return v
	}
	var handles []string
	for _, b := range c.Bootstraps {
		for _, i := range b.Arguments {
			if k := c.Constant(i); k.Tag == classfile.MethodHandle {
				handles = append(handles, fmt.Sprint(k.Op == classfile.New, k.Ref))
			}
		}
	}
	for want, got := range map[string][]any{
		"java/lang/Thread [java/lang/Cloneable] A.java true":            {c.Super, c.Interfaces, c.SourceFile, c.Flags.Has(classfile.Abstract)},
		"<T:Ljava/lang/Object;>Ljava/lang/Thread;Ljava/lang/Cloneable;": {c.Signature},
		"-70000 -1099511627776 é\x00":                                   {int32(constant("I", "I").Bits), int64(constant("J", "J").Bits), constant("S", "Ljava/lang/String;").Text},
		"1.5 -2.5":                                                      {math.Float32frombits(uint32(constant("F", "F").Bits)), math.Float64frombits(constant("D", "D").Bits)},
		"[java/io/IOException] <nil>":                                   {c.Method("none", "()V").Exceptions, c.Method("none", "()V").Code},
		"[{0 6}]":                                                       {c.Method("<init>", "()V").Code.Lines},
		"true false <nil>":                                              {c.Annotation("p/A$Seen").Visible, c.Annotation("p/A$Unseen").Visible, c.Annotation("p/None")},
		"-3 1099511627776 0.5 a\x00😀 [I":                                {element("number").Int, element("big").Int, math.Float64frombits(uint64(element("real").Int)), element("text").Text, element("type").Text},
		"Ljava/lang/annotation/ElementType; FIELD java/lang/Deprecated 98": {element("kind").Enum, element("kind").Text, element("inner").Annotation.Type, element("many").Items[1].Int},
		"[true {java/lang/Object <init> ()V}]":                             {handles},
		"p.A p.A.In$ner.Most ":                                             {c.Canonical(), class(t, jar, "p/A$In$ner$Most").Canonical(), class(t, jar, "p/A$1").Canonical()},
	} {
		if text := fmt.Sprintln(got...); text != want+"\n" {
			t.Errorf("got %q, want %q", text, want)
		}
	}
}

var mnemonics = map[classfile.Op]string{
	classfile.BIPush: "bipush", classfile.SIPush: "sipush", classfile.Ldc: "ldc", classfile.ILoad: "iload", classfile.ALoad: "aload",
	classfile.IStore: "istore", classfile.IStore + 1: "lstore", classfile.AStore: "astore", classfile.IInc: "iinc", classfile.Goto: "goto",
	classfile.TableSwitch: "tableswitch", classfile.LookupSwitch: "lookupswitch", classfile.AReturn: "areturn", classfile.Return: "return",
	classfile.InvokeVirtual: "invokevirtual", classfile.InvokeSpecial: "invokespecial", classfile.InvokeInterface: "invokeinterface",
	classfile.InvokeDynamic: "invokedynamic", classfile.New: "new", classfile.ANewArray: "anewarray", classfile.MultiANewArray: "multianewarray",
	classfile.AThrow: "athrow", classfile.CheckCast: "checkcast", classfile.InstanceOf: "instanceof", classfile.IfNull: "ifnull",
	classfile.IfEq: "ifeq", classfile.Dup: "dup", classfile.NewArray: "newarray",
}

// operands returns the numbers that javap prints for an instruction.
func operands(in classfile.Instruction) (numbers []int) {
	for _, k := range in.Cases {
		numbers = append(numbers, k.Key, k.Target)
	}
	switch name := mnemonics[in.Op]; {
	case in.Target >= 0:
		return append(numbers, in.Target)
	case in.Op == classfile.MultiANewArray:
		return []int{int(in.Index), in.Value}
	case in.Index != 0:
		return []int{int(in.Index)}
	case in.Op == classfile.IInc:
		return []int{in.Local, in.Value}
	case strings.HasSuffix(name, "push"):
		return []int{in.Value}
	case strings.HasSuffix(name, "load"), strings.HasSuffix(name, "store"):
		return []int{in.Local}
	}
	return nil
}

func TestInstructionsAgreeWithJavap(t *testing.T) {
	testutil.Need(t, "javap")
	if testing.Short() {
		t.Skip("this runs a JVM")
	}
	jar := compileSample(t)
	output, err := exec.CommandContext(t.Context(), "javap", "-J-XX:TieredStopAtLevel=1", "-c", "-p", "-cp", jar.Path, "p.A").Output()
	if err != nil {
		t.Fatal(err)
	}
	plain := regexp.MustCompile(`//.*|2?_w`).ReplaceAllString(string(output), "")
	printed := regexp.MustCompile(`(?m)^ +(\d+): ([a-z][a-z0-9]*)( +\{[^}]*|.*)`).FindAllStringSubmatch(plain, -1)
	var decoded []classfile.Instruction
	for _, m := range class(t, jar, "p/A").Methods {
		decoded = slices.AppendSeq(decoded, m.Code.Instructions())
	}
	if len(decoded) != len(printed) {
		t.Fatalf("%d instructions, but javap has %d", len(decoded), len(printed))
	}
	seen, number := map[classfile.Op]bool{}, regexp.MustCompile(`-?\d+`)
	for i, in := range decoded {
		got, want := operands(in), number.FindAllString(printed[i][3], -1)
		name, named := mnemonics[in.Op]
		if fmt.Sprint(in.PC) != printed[i][1] || named && name != printed[i][2] || len(want) < len(got) || fmt.Sprint(got) != fmt.Sprint(want[:len(got)]) {
			t.Errorf("%+v, but javap has %s", in, printed[i][0])
		}
		seen[in.Op] = true
	}
	for op, name := range mnemonics {
		if !seen[op] {
			t.Errorf("the sample has no %s", name)
		}
	}
}
