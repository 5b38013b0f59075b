//go:build !linux

package atomicfile

import (
	"errors"
	"os"
)

func createUnnamed(string, os.FileMode) (*os.File, error) { return nil, errors.ErrUnsupported }

func link(*os.File, string) error { return errors.ErrUnsupported }
