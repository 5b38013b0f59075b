//go:build !linux

package main

import (
	"errors"

	"github.com/tare-bench/tare/internal/sys/proc"
)

func stealFrom(*proc.Child) (float64, error) {
	return 0, errors.New("stolen time can be imitated only on Linux")
}
