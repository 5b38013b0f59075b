package proc

import (
	"runtime"
	"slices"
	"strings"
)

// Getenv returns the value that counts for key in env: the last.
func Getenv(env []string, key string) string {
	for _, entry := range slices.Backward(env) {
		// Windows spells it "Path".
		if k, value, _ := strings.Cut(entry, "="); k == key || runtime.GOOS == "windows" && strings.EqualFold(k, key) {
			return value
		}
	}
	return ""
}
