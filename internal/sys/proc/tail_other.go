//go:build !linux

package proc

import "os"

// enlarge is not supported on this system.
func enlarge(*os.File) bool { return false }
