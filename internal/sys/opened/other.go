//go:build !linux || !(amd64 || arm64)

package opened

import (
	"context"
	"errors"
	"os/exec"
)

// Run cannot watch on this system. It leaves cmd unstarted, and returns errors.ErrUnsupported.
func Run(context.Context, *exec.Cmd) (Record, error) {
	return (&log{}).record(), errors.ErrUnsupported
}

// A Watch sees nothing on this system.
type Watch struct{}

// NewWatch leaves cmd as it is.
func NewWatch(*exec.Cmd) (*Watch, error) { return &Watch{}, nil }

// Begin does nothing.
func (*Watch) Begin() {}

// Close does nothing.
func (*Watch) Close() {}

// Take says why nothing can be seen.
func (*Watch) Take() (Activity, error) {
	return Activity{}, errors.New("that needs Linux on amd64 or arm64")
}
