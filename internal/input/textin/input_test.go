package textin

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tare-bench/tare/internal/input/limit"
)

func TestAPipeWithoutEndIsRefused(t *testing.T) {
	endless := io.MultiReader(strings.NewReader(strings.Repeat("log\n", 200)), rand.NewChaCha8([32]byte{}))
	if _, err := Admit(endless, limit.NewTally().With(limit.FileSize, 10_000)); !errors.Is(err, limit.ErrExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestAPipeAtTheLimitCanBeReadTwice(t *testing.T) {
	in, err := Admit(iotest.HalfReader(strings.NewReader("a\r\nb")), limit.NewTally().With(limit.FileSize, 4))
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if text, err := in.ReadAll(); string(text) != "a\nb" || err != nil {
			t.Errorf("%q, %v", text, err)
		}
	}
}

func TestLinesAreCountedBeforeAnyIsParsed(t *testing.T) {
	for lines, refused := range map[int]bool{10: false, 11: true} {
		_, err := Admit(strings.NewReader(strings.Repeat("a\n", lines)), limit.NewTally().With(limit.Lines, 10))
		if errors.Is(err, limit.ErrExceeded) != refused {
			t.Errorf("%d lines: %v", lines, err)
		}
	}
}

func TestALargeBinaryFileIsNotCalledTooLarge(t *testing.T) {
	if _, err := Admit(bytes.NewReader(make([]byte, 1000)), limit.NewTally().With(limit.FileSize, 10)); !errors.Is(err, ErrBinary) {
		t.Errorf("got %v", err)
	}
}

func TestAFileIsReadFromWhereItStands(t *testing.T) {
	source := strings.NewReader("taken\nleft\n")
	_, _ = source.Seek(6, io.SeekStart)
	if text, err := cleaned(source, 5); text != "left\n" || err != nil {
		t.Errorf("%q, %v", text, err)
	}
}
