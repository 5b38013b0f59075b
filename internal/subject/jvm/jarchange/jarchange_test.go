package jarchange

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/testutil/jmhtest"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/plan"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t testing.TB, path string) *classfile.Jar {
	jar := must(classfile.Open(path))
	t.Cleanup(jar.Close)
	return jar
}

func shop(t testing.TB, version int) string {
	return jmhtest.Build(t, jmhtest.Shop(t, version, jmhtest.NewJMH))
}

func analyse(t testing.TB, base, head string) (*plan.Coverage, *plan.Change) {
	t.Helper()
	coverage, change, err := Analyse(t.Context(), open(t, base), open(t, head), must(jmh.Find(base)), must(jmh.Find(head)))
	if err != nil {
		t.Fatal(err)
	} else if err := coverage.Validate(); err != nil {
		t.Fatal(err)
	}
	return coverage, change
}

// edited compiles one side of all edits. The sides also differ in their version and their debug information.
func edited(t testing.TB, side int) string {
	var many strings.Builder
	for i := range 300 {
		fmt.Fprintf(&many, `"%d", `, i)
	}
	files, choice := map[string]string{}, regexp.MustCompile(`«([^|]*)\|([^»]*)»`)
	for _, e := range edits {
		source := strings.Replace(choice.ReplaceAllString(e.source, fmt.Sprintf("${%d}", side+1)), "MANY", many.String(), 1)
		files[e.name+"/B.java"] = "package " + e.name + "; import java.util.*; import java.util.function.*; import org.openjdk.jmh.annotations.*;\n" +
			"@State(Scope.Thread) public class B {" + source + "}"
	}
	files["lines/Lines.java"] = fmt.Sprintf("package lines; class Lines {\nint f() { return %d; }\nint g() { return 0; }\n}", side)
	flags := [][]string{{"--release", "11"}, {"--release", "14", "-g", "-parameters"}}[side]
	return jmhtest.Compile(t, files, append(flags, "-proc:none", "-cp", shop(t, 1))...)
}

func TestEdits(t *testing.T) {
	_, change := analyse(t, edited(t, baseSide), edited(t, headSide))
	for _, e := range edits {
		if got, known := change.Reasons[e.name+".B run"]; !known || got != strings.ReplaceAll(e.reason, "@", e.name) {
			t.Errorf("%s: got %q, want %q", e.name, got, e.reason)
		}
	}
	_, change = analyse(t, edited(t, headSide), edited(t, headSide))
	for id, reason := range change.Reasons {
		if reason != "" {
			t.Errorf("without a change, %s %s", id, reason)
		}
	}
}

func TestChanged(t *testing.T) {
	affected := must(Changed(t.Context(), open(t, edited(t, baseSide)), open(t, edited(t, headSide))))
	for unit, want := range map[plan.Unit]bool{
		{Group: "called.B", Name: "f"}:                              true,
		{Group: "called.B", Name: "f", File: "B.java", Line: 2}:     true,
		{Group: "called.B", Name: "g", File: "B.java", Line: 2}:     false,
		{Group: "called.B", Name: "run"}:                            false,
		{Group: "argument.B", Name: "f", Signature: "int"}:          true,
		{Group: "argument.B", Name: "f", Signature: "long"}:         false,
		{Group: "constructor.B", Name: "run"}:                       true,
		{Group: "fixture.B", Name: "run"}:                           true,
		{Group: "initialiser.B$X", Name: "<init>"}:                  true,
		{Group: "field.B$X", Name: "<init>"}:                        true,
		{Group: "hierarchy.B$X", Name: "<init>"}:                    true,
		{Group: "callback.B$X", Name: "hashCode"}:                   true,
		{Group: "lambda.B", Name: "run"}:                            false,
		{Group: "renumbered.B", Name: "run"}:                        false,
		{Group: "renumbered.B", Name: "lambda$run$1"}:               false,
		{Group: "wide.B", Name: "run"}:                              false,
		{File: "Lines.java", Line: 2}:                               true,
		{File: "Lines.java", Line: 3}:                               false,
		{Group: "lines.Lines", File: "Lines.java", Line: 2}:         true,
		{Group: "absent.Class", Name: "f", File: "B.java", Line: 2}: false,
	} {
		if affected(unit) != want {
			t.Errorf("%+v is affected: %t", unit, !want)
		}
	}
}

func TestShop(t *testing.T) {
	coverage, change := analyse(t, shop(t, 1), shop(t, 2))
	if json := change.Reasons["shop.bench.JsonBench roundTrip"]; !strings.Contains(json, "com.google.gson") {
		t.Errorf("Gson's reflection gave %q", json)
	}
	delete(change.Reasons, "shop.bench.JsonBench roundTrip")
	want := map[string]string{
		"shop.bench.TaxBench rate": "calls shop.Tax.rate, which changed", "shop.bench.FillBench fill": "is new",
		"shop.bench.CartBench total": "", "shop.bench.CartBench cheapest": "", "shop.bench.TaxBench.Ledger shared": "",
	}
	if !maps.Equal(change.Reasons, want) {
		t.Errorf("got %q", change.Reasons)
	}
	rate := plan.Unit{Group: "shop.Tax", Name: "rate", Signature: "long"}
	for _, b := range coverage.Benchmarks {
		if b.Name == "rate" && (len(b.Units) != 1 || coverage.Units[b.Units[0]] != rate || b.Probability[0] != 0.5 || !change.Only[rate]) {
			t.Errorf("got %+v of %v", b, coverage.Units)
		}
	}
}

// small is the shop without the bulk of its libraries, so that it packs quickly.
func small(t testing.TB) map[string]string {
	files := jmhtest.Unpack(t, shop(t, 1))
	maps.DeleteFunc(files, func(name, _ string) bool {
		return !strings.HasPrefix(name, "shop/") && !strings.HasPrefix(name, "META-INF/") && !strings.HasPrefix(name, "org/openjdk/jmh/infra/") && name != "jmh.properties"
	})
	return files
}

func TestFiles(t *testing.T) {
	const manifest, hole = "META-INF/MANIFEST.MF", "org/openjdk/jmh/infra/Blackhole.class"
	files := small(t)
	files["data/words.txt"] = "one"
	base, header := jmhtest.Pack(t, files), strings.TrimSpace(files[manifest])+"\n"
	for _, c := range []struct{ file, content, reason string }{
		{"META-INF/maven/org.example/benchmarks/pom.properties", "version=2", ""},
		{manifest, header + "Build-Date: today\n", ""},
		{"shop/bench/jmh_generated/TaxBench_jmhType.class", "", ""},
		{hintsFile, files[hintsFile] + "\ndontinline,shop/Cart.total\n", ""},
		{hintsFile, files[hintsFile] + "\ndontinline,shop/Tax.rate\n", "calls shop.Tax.rate, which has other compiler hints"},
		{hintsFile, files[hintsFile] + "\nexclude,shop/Tax.*\n", "which has other compiler hints"},
		{hintsFile, files[hintsFile] + "\ncompileonly,shop/Cart.total\n", "the compiler hints changed"},
		{hintsFile, files[hintsFile] + "\ndontinline,java/lang/Math.min\n", "the compiler hints changed"},
		{"data/words.txt", "two", "the resource data/words.txt changed"},
		{"data/words.txt", "", "the resource data/words.txt was removed"},
		{"META-INF/native/libfast.so", "ELF", "the resource META-INF/native/libfast.so is new"},
		{manifest, header + "Class-Path: lib/a.jar\n", "the manifest's Class-Path leads outside the JAR"},
		{manifest, header + "Add-Opens: java.base/java.lang\n", "the manifest's Add-Opens changed"},
		{hole, strings.Replace(files[hole], "swordfish", "SWORDFISH", 1), "JMH itself changed"},
	} {
		head := maps.Clone(files)
		if head[c.file] = c.content; c.content == "" {
			delete(head, c.file)
		}
		_, change := analyse(t, base, jmhtest.Pack(t, head))
		if got := change.Reasons["shop.bench.TaxBench rate"]; !strings.HasSuffix(got, c.reason) || (got == "") != (c.reason == "") {
			t.Errorf("%s: got %q, want %q", c.file, got, c.reason)
		}
	}
}

func TestServicesThatTheJDKLoads(t *testing.T) {
	for service, want := range map[string]string{"java.sql.Driver": "constructor.B.<init>", "org.example.Plugin": "", "javax.annotation.processing.Processor": ""} {
		var sides [2]string
		for side := range sides {
			files := jmhtest.Unpack(t, edited(t, side))
			files["META-INF/services/"+service] = "constructor.B\n"
			sides[side] = jmhtest.Pack(t, files)
		}
		_, change := analyse(t, sides[baseSide], sides[headSide])
		if got := change.Reasons["layout.B run"]; !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s gave %q", service, got)
		}
	}
}

func TestMultiRelease(t *testing.T) {
	const tax = "shop/Tax.class"
	files := small(t)
	files["META-INF/MANIFEST.MF"] = "Multi-Release: true\n"
	with := func(release, class string) string {
		all := maps.Clone(files)
		all["META-INF/versions/"+release+"/"+tax] = class
		return jmhtest.Pack(t, all)
	}
	slower := must(open(t, shop(t, 2)).Read(tax))
	for name, base := range map[string]string{"added": jmhtest.Pack(t, files), "edited": with("17", files[tax]), "moved": with("21", slower)} {
		_, change := analyse(t, base, with("17", slower))
		if change.Reasons["shop.bench.TaxBench rate"] == "" || change.Reasons["shop.bench.CartBench total"] != "" {
			t.Errorf("a version that was %s gave %q", name, change.Reasons)
		}
	}
}

func TestDamagedClass(t *testing.T) {
	damaged := open(t, jmhtest.Pack(t, map[string]string{"a/B.class": "cut"}))
	if _, _, err := Analyse(t.Context(), damaged, damaged, nil, nil); !errors.Is(err, classfile.ErrDamaged) {
		t.Errorf("got %v", err)
	}
}
