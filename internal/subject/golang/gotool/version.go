package gotool

import (
	"context"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/tare-bench/tare/internal/sys/proc"
)

// Required returns the oldest toolchain that may build with a go.mod or a go.work, such as "go1.25.0".
// It is "" if the file does not say, or cannot be read.
func Required(file string) string {
	data, _ := os.ReadFile(file)
	// The lax parser passes over the directives of a go.work, and those of a newer Go.
	parsed, err := modfile.ParseLax(filepath.Base(file), data, nil)
	if err != nil || parsed.Go == nil {
		return ""
	}
	name := "go" + parsed.Go.Version
	// Since Go 1.21, a language's first release ends in .0.
	if version.Lang(name) == name && version.Compare(name, "go1.21") >= 0 {
		name += ".0"
	}
	return name
}

// Pinned returns the toolchain that GOTOOLCHAIN holds g to. It is "" if g may
// switch to the one that a module needs, or if the version is not a release's.
func (g Go) Pinned(ctx context.Context) string {
	g.Env = append(slices.Clip(g.Env), "GOWORK=off", "GO111MODULE=off")
	out, _ := proc.Output(ctx, g.command("env", "GOTOOLCHAIN", "GOVERSION"))
	words := strings.Fields(string(out))
	if len(words) < 2 || strings.HasSuffix(words[0], "auto") || strings.HasSuffix(words[0], "path") {
		return ""
	}
	if !version.IsValid(words[1]) {
		return ""
	}
	return words[1]
}
