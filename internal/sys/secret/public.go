package secret

// This file says how much of a build's settings a label or a printed command may show.

import (
	"slices"
	"strings"
)

// public are Go's own variables, whose values are safe to show.
var public = []string{
	"GOGC", "GOMEMLIMIT", "GOMAXPROCS", "GODEBUG", "GOEXPERIMENT", "GOAMD64", "GOARM64", "GOTOOLCHAIN", "GOFIPS140",
	"CGO_ENABLED",
}

// ShownVariable returns a KEY=VALUE entry without its value, unless the variable is one of Go's.
func ShownVariable(entry string) string {
	key, _, _ := strings.Cut(entry, "=")
	if slices.Contains(public, key) {
		return entry
	}
	return key + "=" + Blank
}

// ShownFlags returns build flags without what the linker is to put into variables.
func ShownFlags(flags string) string {
	if before, _, found := strings.Cut(flags, "-X"); found {
		return before + "-X" + Blank
	}
	return flags
}
