package textin

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tare-bench/tare/internal/input/limit"
)

func cleaned(r io.Reader, most int) (string, error) {
	in, err := Admit(r, limit.NewTally().With(limit.FileSize, most))
	if err != nil {
		return "", err
	}
	data, err := in.ReadAll()
	return string(data), err
}

func TestStampsAreRemovedAndIndentationIsKept(t *testing.T) {
	for _, stamp := range []string{
		"2026-01-02T03:04:05.1234567Z ", "bench\tRun it\t2026-01-02T03:04:05.1234567Z ", "2026-01-02T03:04:05.123456Z 01O ",
		"[2026-01-02T03:04:05.123Z] ", "03:04:05  ", "[03:04:05] ", "Jan  2 03:04:05 ", "2026/01/02 03:04:05 ", "\x1b[1;32m",
	} {
		if got, _ := cleaned(strings.NewReader(stamp+"a 1\r\n"+stamp+"\tb\n"), 1e6); got != "a 1\n\tb\n" {
			t.Errorf("%q: %q", stamp, got)
		}
	}
	for _, text := range []string{"2026-01-02 03:04:05,parse,12\n", "a 03:04:05 b\n", `"date": "2026-01-02T03:04:05Z",` + "\n"} {
		if got, _ := cleaned(strings.NewReader(text), 1e6); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestTheLimitHoldsAfterUnpacking(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := w.Write(bytes.Repeat([]byte("a\n"), 1e6)); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	if _, err := cleaned(&packed, 1e6); !errors.Is(err, limit.ErrExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestScannerCountsLinesAcrossRefills(t *testing.T) {
	text := strings.Repeat("short\n", 20_000) + strings.Repeat("x", 3*chunk) + "\nlast"
	s, number := NewScanner(iotest.HalfReader(strings.NewReader(text))), 0
	for want := range strings.Lines(text) {
		got := s.PeekLine(1 << 20)
		if number++; string(got) != want || s.Line() != number {
			t.Fatalf("line %d is %.20q, and is called %d", number, got, s.Line())
		}
		s.Skip(len(got))
	}
	if len(s.PeekLine(10)) != 0 || s.Err() != nil {
		t.Errorf("no clean end: %v", s.Err())
	}
}

func FuzzClean(f *testing.F) {
	f.Add([]byte("\xff\xfea\x00\r\x00\n\x00"))
	f.Add([]byte("[03:04:05] \x1b[1mx\r\n03:04:05\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		whole, err := cleaned(bytes.NewReader(data), 1e6)
		pieces, _ := cleaned(iotest.OneByteReader(bytes.NewReader(data)), 1e6)
		if err == nil && (strings.Contains(whole, "\r") || whole != pieces) {
			t.Errorf("%q at once, %q byte by byte", whole, pieces)
		}
	})
}

func TestAStrayByteSpoilsNothingElse(t *testing.T) {
	for _, mark := range []string{"", "\ufeff"} {
		in, err := Admit(strings.NewReader(mark+"größe\nlog \xff\n"), limit.NewTally())
		if err != nil {
			t.Fatal(err)
		}
		if text, err := in.ReadAll(); string(text) != "größe\nlog \ufffd\n" || err != nil {
			t.Errorf("%q, %v", text, err)
		}
		if _, err := in.readValid(); !errors.Is(err, ErrNotUTF8) || !strings.HasPrefix(err.Error(), "line 2 ") {
			t.Errorf("as a document: %v", err)
		}
	}
}

func TestTheLimitHoldsAfterDecoding(t *testing.T) {
	if _, err := cleaned(strings.NewReader(strings.Repeat("\xff", 100)), 200); !errors.Is(err, limit.ErrExceeded) {
		t.Errorf("got %v", err)
	}
}
