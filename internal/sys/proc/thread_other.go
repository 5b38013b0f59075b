//go:build !linux

package proc

import "errors"

// Threads are not known on this system.
func Threads(int) map[int]Thread { return nil }

// Children are not known on this system.
func Children(int) []int { return nil }

// PinThread is not supported on this system.
func PinThread(int, int) error { return errors.ErrUnsupported }
