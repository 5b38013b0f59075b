package builds

import (
	"cmp"
	"os"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
)

// rowSize is the bytes that a row of any table takes, with its strings.
const rowSize = 200

// itemSize is the bytes that an item takes in the list with a key.
func itemSize(key []byte, _ int) int {
	// A number is copied once after it is decoded.
	const numberSize = 16
	if string(key) == "values" {
		return numberSize
	}
	return rowSize
}

// indexCopies is how many times its text is in memory while an index is written.
const indexCopies = 3

// buildSize is the memory that an index takes for a build.
func buildSize(b Build) int {
	size := rowSize + indexCopies*(len(b.ID)+len(b.ReportMode)+len(b.InventorySHA256)+len(b.SuiteSHA256))
	for key, value := range b.Meta {
		size += rowSize + indexCopies*(len(key)+len(value))
	}
	return size
}

// historySize is the memory that an index takes for a test: its row, and a letter for each build.
func historySize(t Test, builds int) int {
	return rowSize + indexCopies*(len(t.Item)+len(t.Name)+builds)
}

// checkSize holds a cube to the limits within which one is made.
func (f *cubeFile) checkSize(tally *limit.Tally) error {
	samples := 0
	for _, row := range f.Facts.Telemetry {
		samples += len(row.Values)
	}
	facts := len(f.Facts.Actions) + len(f.Facts.Asserts) + len(f.Facts.Telemetry)
	return cmp.Or(tally.Check(limit.Tests, len(f.Facts.Cases)),
		tally.Check(limit.Samples, samples), tally.Check(limit.Facts, facts))
}

// unpackedSize returns a file's size, or most if it is larger or cannot be known beforehand.
func unpackedSize(path string, most int) int {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return most
	}
	f, err := os.Open(path)
	if err != nil {
		return most
	}
	defer func() { _ = f.Close() }()
	in, err := textin.Admit(f, limit.NewTally().With(limit.FileSize, most))
	if err != nil {
		return most
	}
	return in.Size
}
