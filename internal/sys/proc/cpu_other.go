//go:build !linux

package proc

import (
	"errors"
)

// Cores is empty, because processes cannot be pinned on this system.
func Cores() []int { return nil }

// CPUModel is not known on this system.
func CPUModel() string { return "" }

// Pin is not supported on this system.
func Pin(int, int) error { return errors.ErrUnsupported }

// Unpin does nothing.
func Unpin(int) {}

// A Metronome is of use only with pinning.
type Metronome struct{}

// NewMetronome returns a metronome that does nothing.
func NewMetronome(int) *Metronome { return &Metronome{} }

// Start does nothing.
func (*Metronome) Start() {}

// Do calls f.
func (*Metronome) Do(f func()) { f() }

// Stop does nothing.
func (*Metronome) Stop() {}

// Close does nothing.
func (*Metronome) Close() {}
