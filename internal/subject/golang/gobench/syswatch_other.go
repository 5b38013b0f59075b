//go:build !linux || !(amd64 || arm64)

package gobench

import (
	"errors"
	"os/exec"
)

var errNoSystemWatch = errors.New("that needs Linux on amd64 or arm64")

type systemWatch struct{}

func newSystemWatch(*exec.Cmd) (*systemWatch, error) { return &systemWatch{}, nil }

func (*systemWatch) begin()                 {}
func (*systemWatch) close()                 {}
func (*systemWatch) take() (Contact, error) { return Contact{}, errNoSystemWatch }
