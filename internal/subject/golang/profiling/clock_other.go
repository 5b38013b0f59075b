//go:build !linux

package profiling

import "errors"

// Without a CPU clock to weigh samples by, the rate must be one that every system keeps.
const timerHertz = 100

func interrupt(int) (stop func(), err error) { return nil, errors.ErrUnsupported }
