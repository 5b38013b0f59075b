package textin

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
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
	ahead := ReadAhead(iotest.HalfReader(strings.NewReader(text)))
	defer ahead.Close()
	s, number := NewScanner(ahead), 0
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

func FuzzFloat(f *testing.F) {
	for _, seed := range []string{"0", "12.5", "1.", ".5", "1.2.3", "1..", "999999999999999", "0.1234567890123", "1e3", "NaN", "-1", "100.49876543210987", "9007199254740993", "9999999999999999999", "0.90071992547409935"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, err := strconv.ParseFloat(text, 64)
		if got, ok := Float([]byte(text)); ok != (err == nil) || ok && math.Float64bits(got) != math.Float64bits(want) {
			t.Errorf("%q: %v, %v", text, got, ok)
		}
	})
}

func TestLongDecimalsAreRoundedAsByStrconv(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 200_000 {
		digits := strconv.FormatUint(r.Uint64N(1e18)>>r.IntN(12), 10)
		point := 1 + r.IntN(len(digits))
		text := digits[:point] + "." + digits[point:]
		if want, _ := strconv.ParseFloat(text, 64); first(Float([]byte(text))) != want {
			t.Fatal(text)
		}
	}
}

func first(x float64, _ bool) float64 { return x }
