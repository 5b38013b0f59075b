package gobench

import (
	"errors"
	"os"
)

// A Baton is the word through which two processes take turns. Each gets its File as Launch.Shared.
type Baton struct{ File *os.File }

// NewBaton makes one that has no name in dir, or anywhere.
func NewBaton(dir string) (Baton, error) {
	file, err := os.CreateTemp(dir, "baton")
	if err != nil {
		return Baton{}, err
	}
	b := Baton{file}
	return b, errors.Join(os.Remove(file.Name()), b.Reset())
}

// Reset must come before each pair of calls in lock step.
func (b Baton) Reset() error {
	_, err := b.File.WriteAt(make([]byte, 4), 0)
	return err
}
