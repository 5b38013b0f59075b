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
