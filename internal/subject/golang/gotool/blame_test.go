package gotool

import (
	"errors"
	"testing"

	"github.com/tare-bench/tare/internal/sys/surroundings"
)

func TestOnlyTheCodesFaultsAreCompileErrors(t *testing.T) {
	const code, machine, unknown = "the code", "the surroundings", "nobody"
	for message, want := range map[string]string{
		"# m [m.test]\n./p_test.go:5:28: undefined: Gone\nFAIL\tm [build failed]":                       code,
		`./p.go:3:13: cannot use "no such host" (untyped string constant) as int value in assignment`:   code,
		"package m\n\timports m/a from p.go: import cycle not allowed":                                  code,
		"p.go:3:8: missing go.sum entry for module providing package example.org/dep":                   code,
		"link: mapping output file failed: no space left on device":                                     machine,
		"p.go:3:8: example.org/dep@v1.0.0: reading https://proxy.example/dep/@v/v1.0.0.zip: 403 Nope":   machine,
		"p.go:3:8: module lookup disabled by GOPROXY=off":                                               machine,
		"go: go.mod requires go >= 1.99 (running go 1.26.0; GOTOOLCHAIN=local)":                         machine,
		"./p.go:3:11: fatal error: zstd.h: No such file or directory":                                   machine,
		"/usr/bin/ld: cannot find -lzstd: No such file or directory":                                    machine,
		"m: /usr/local/go/pkg/tool/linux_amd64/compile: signal: killed":                                 machine,
		"failed to initialize build cache at /cache/go-build: mkdir /cache/go-build: permission denied": unknown,
	} {
		err, got := blame(errors.New(message)), unknown
		if _, ok := errors.AsType[*CompileError](err); ok {
			got = code
		} else if errors.Is(err, surroundings.ErrFault) {
			got = machine
		}
		if got != want {
			t.Errorf("%q is blamed on %s, want %s", message, got, want)
		}
	}
}
