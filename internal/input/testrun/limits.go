package testrun

import (
	"cmp"

	"github.com/tare-bench/tare/internal/input/limit"
)

// What is counted against limit.Memory, in bytes.
const (
	// recordSize is for an attempt or another struct, with its share of the slices and maps that hold it.
	recordSize = 400
	// textWeight is how many times a name or a message is in memory while its cube is written.
	textWeight = 4
)

// A meter counts a run against the limits. It keeps the first refusal, which the readers ask for at each step.
type meter struct {
	run   *run
	tally *limit.Tally
	// counted is the number of attempts that are in the tally.
	counted int
	err     error
}

func (m *meter) add(kind limit.Kind, n int) { m.err = cmp.Or(m.err, m.tally.Add(kind, n)) }

// holdText counts a message, and returns it.
func (m *meter) holdText(text string) string {
	m.add(limit.Memory, textWeight*len(text))
	return text
}

// check counts the attempts that are new, and returns the refusal if the run is past a limit.
// What an attempt is given later is counted where that happens.
func (m *meter) check() error {
	for _, a := range m.run.attempts[m.counted:] {
		text := len(a.item) + len(a.name) + len(a.Message)
		text += len(a.source.Scope) + len(a.source.Suite) + len(a.source.File) + len(a.source.Host)
		for _, figure := range a.Figures {
			text += len(figure.Name) + len(figure.Unit)
			m.add(limit.Samples, len(figure.Values))
		}
		m.add(limit.Facts, 1+len(a.Figures))
		m.add(limit.Memory, recordSize+textWeight*text)
	}
	m.counted = len(m.run.attempts)
	m.err = cmp.Or(m.err, m.tally.Check(limit.Tests, len(m.run.seen)))
	return m.err
}
