package gosrc

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// likeness describes a benchmark that makes one call, in a package whose one file has changed.
func likeness(t *testing.T, name, call, code string) *Likeness {
	t.Helper()
	path := filepath.Join(t.TempDir(), "p.go")
	if err := os.WriteFile(path, []byte("package p\n"+code), 0o600); err != nil {
		t.Fatal(err)
	}
	own, err := ReadCode([]string{path})
	if err != nil {
		t.Fatal(err)
	}
	tests := read(t, fmt.Sprintf("package p\nfunc Benchmark%s(b *testing.B) { for b.Loop() { %s } }", name, call))
	return tests.Likeness("Benchmark"+name, own, own)
}

func TestResemblance(t *testing.T) {
	const (
		parse   = "func Parse(n int) (sum int) { for i := range n { sum += i * i }; return sum }\n"
		read    = "func Read(n int) (sum int) { for i := range 3 * n { sum += i * i }; return sum }\n"
		forward = "func Parse(n int) int { return Read(n) }\n"
		other   = "func Dial(host any) error { conn, err := connect(host); if err != nil { return err }; defer conn.Close(); return nil }\n"
	)
	for _, c := range []struct {
		what                     string
		name, call, code         string
		elsewhere, sameBenchmark bool
	}{
		{"renamed", "Parser", "Parse(10)", parse, false, true},
		{"renamed with its function", "Read", "Read(10)", read, false, true},
		{"whose old name forwards", "Read", "Read(10)", read + forward, false, true},
		{"rewritten under a longer name", "ParseFast", "ParseFast(10)", strings.ReplaceAll(other, "Dial", "ParseFast"), false, true},
		{"moved", "Parse", "Parse(10)", strings.ReplaceAll(read, "Read", "Parse"), true, true},
		{"moved and rewritten", "Parse", "Parse(10)", strings.ReplaceAll(other, "Dial", "Parse"), true, true},
		{"of what is now a method", "ParserParse", "New().Parse(10)", "func New() P\n" + strings.Replace(parse, "func", "func (P)", 1), false, true},
		{"of another size", "ParseLarge", "Parse(1000)", parse, false, false},
		{"of a second function", "Read", "Read(10)", parse + read, false, false},
		{"of an unrelated function", "Dial", "Dial(10)", other, false, false},
		{"of a namesake in another package", "Parse", "_ = Parse(server.Address())", strings.ReplaceAll(other, "Dial", "Parse"), true, false},
	} {
		score := Resemblance(likeness(t, "Parse", "Parse(10)", parse), likeness(t, c.name, c.call, c.code), !c.elsewhere)
		if score > 0 != c.sameBenchmark {
			t.Errorf("a benchmark %s scores %v", c.what, score)
		}
	}
}

func TestMovedTestsKeepTheirLinesAndNames(t *testing.T) {
	tests := read(t, "package wire_test\n\nimport \"m/internal/wire\"\nimport (\n\tw \"m/internal/wire\"\n)\n")
	moved := tests.Moved(Place{"m/internal/wire", "wire"}, Place{"m/codec", "codec"})
	want := "package codec_test\n\nimport wire \"m/codec\"\nimport (\n\tw \"m/codec\"\n)\n"
	if got := string(moved.Files()["p_test.go"]); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestExtractEmptiesAFileThatDoesNotParse(t *testing.T) {
	tests := read(t, "package p\nfunc BenchmarkCut(b *testing.B) {\n")
	if got := string(tests.Extract(nil, nil)["p_test.go"]); got != "package p\n" {
		t.Errorf("got %q", got)
	}
	if got := string(tests.Extract([]string{"BenchmarkCut"}, nil)["p_test.go"]); !strings.Contains(got, "BenchmarkCut") {
		t.Errorf("its own benchmark must get the compiler's message, but the file is %q", got)
	}
}

func TestRebasedTestsFindTheirData(t *testing.T) {
	tests := read(t, "package p\nvar shared, own = \"../../testdata/\", \"testdata/a\"\n")
	want := "package p\nvar shared, own = \"../testdata/\", \"testdata/a\"\n"
	if got := string(tests.Rebased("internal/p", "p").Files()["p_test.go"]); got != want {
		t.Errorf("got:\n%s", got)
	}
}
