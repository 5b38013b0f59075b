package gobench

import (
	"errors"
	"os"
)

// A TurnFile holds the word through which two processes take turns. Each gets its File as Launch.Shared.
type TurnFile struct{ File *os.File }

// NewTurnFile makes one that has no name in dir, or anywhere.
func NewTurnFile(dir string) (TurnFile, error) {
	file, err := os.CreateTemp(dir, "turns")
	if err != nil {
		return TurnFile{}, err
	}
	t := TurnFile{file}
	return t, errors.Join(os.Remove(file.Name()), t.Reset())
}

// Reset must come before each pair of calls in lock step.
func (t TurnFile) Reset() error {
	_, err := t.File.WriteAt(make([]byte, 4), 0)
	return err
}
