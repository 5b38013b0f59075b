package secret

import "slices"

var public = []string{"GOGC", "GOMEMLIMIT", "GOMAXPROCS", "GODEBUG", "GOEXPERIMENT", "GOAMD64", "GOARM64", "GOTOOLCHAIN", "GOFIPS140", "CGO_ENABLED"}

// Public reports whether a variable is one of Go's, whose value is safe to show.
func Public(name string) bool { return slices.Contains(public, name) }
