package render

import (
	"strings"

	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/sys/secret"
)

// BenchPattern is the --bench pattern for a Go benchmark's full name. If a secret was
// blanked in that, the pattern ends before it, and so selects its siblings too.
func BenchPattern(source string) string {
	start, blanked := secret.BeforeBlank(source)
	if !blanked {
		return gobench.ExactPattern(source)
	}
	return strings.TrimSuffix(gobench.ExactPattern(start), "$")
}
