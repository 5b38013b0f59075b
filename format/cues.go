package format

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// A cuedReader is a lineReader that needs no line before the first with one of its cues, which have four bytes or more.
type cuedReader interface {
	lineReader
	cues() []string
}

// An audience offers lines to readers. One pass over a line looks for the cues of all that
// are still waiting, so a log does not get slower to read with each format that is added.
type audience struct {
	listening []lineReader
	waiting   []cuedReader
	// cues are those of the waiting readers. starts is set at the hash of the first four bytes of each.
	cues   [][]byte
	starts [1 << cueHashBits]bool
}

const cueHashBits = 13

func cueHash(text []byte) uint32 {
	const goldenRatio = 0x9e3779b1
	return binary.LittleEndian.Uint32(text) * goldenRatio >> (32 - cueHashBits)
}

func (a *audience) add(reader lineReader) {
	cued, ok := reader.(cuedReader)
	if !ok {
		a.listening = append(a.listening, reader)
		return
	}
	a.waiting = append(a.waiting, cued)
	a.markCues()
}

func (a *audience) line(number int, text []byte) {
	for rest := text; len(rest) >= 4; rest = rest[1:] {
		if a.starts[cueHash(rest)] && a.beginsWithCue(rest) {
			a.wake(text)
			break
		}
	}
	for _, reader := range a.listening {
		reader.line(number, text)
	}
}

func (a *audience) beginsWithCue(text []byte) bool {
	return slices.ContainsFunc(a.cues, func(cue []byte) bool { return bytes.HasPrefix(text, cue) })
}

func (a *audience) wake(text []byte) {
	present := func(cue string) bool { return bytes.Contains(text, []byte(cue)) }
	a.waiting = slices.DeleteFunc(a.waiting, func(reader cuedReader) bool {
		woken := slices.ContainsFunc(reader.cues(), present)
		if woken {
			a.listening = append(a.listening, reader)
		}
		return woken
	})
	a.markCues()
}

func (a *audience) markCues() {
	a.cues = a.cues[:0]
	clear(a.starts[:])
	for _, reader := range a.waiting {
		for _, cue := range reader.cues() {
			a.cues = append(a.cues, []byte(cue))
			a.starts[cueHash([]byte(cue))] = true
		}
	}
}
