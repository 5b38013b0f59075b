//go:build !linux

package doctor

import "errors"

func tryCounters() error { return errors.New("they need Linux") }
