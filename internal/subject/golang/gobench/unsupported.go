package gobench

import (
	"errors"
	"regexp"
	"strings"

	"github.com/tare-bench/tare/internal/sys/surroundings"
	"github.com/tare-bench/tare/report"
)

// ErrNoFit is a toolchain that the hook cannot be added to.
var ErrNoFit = errors.New("the hook does not fit")

func hookMayBeAtFault(err error) bool {
	return err != nil && !errors.Is(err, surroundings.ErrFault)
}

// warnUnsupported says once for each part of a toolchain that the hook does not fit it, and what follows.
func (b *Builder) warnUnsupported(part string, cause error, consequence string) {
	if _, told := b.unsupported.LoadOrStore(part, true); !told {
		b.Warn(report.HowMeasured.Notef("tare cannot extend %s (%s), so %s: slower and less precise",
			part, brief(cause), consequence))
	}
}

var (
	// position is how the compiler starts a message.
	position = regexp.MustCompile(`^.*?\.go:\d+(:\d+)?: `)
	// folders are those of a path in an error from package os.
	folders = regexp.MustCompile(`\b(open|read|stat) .*[/\\]`)
)

// brief gives the first line of a cause without its paths, which lead to temporary files.
func brief(cause error) string {
	line, _, _ := strings.Cut(cause.Error(), "\n")
	line = position.ReplaceAllString(line, "")
	return folders.ReplaceAllString(line, "$1 ")
}
