package surroundings

import (
	"errors"
	"testing"
)

func TestFind(t *testing.T) {
	for output, fault := range map[string]bool{
		"building\ncc: error writing to a.o: No space left on device\n": true,
		"sh: 1: cargo: not found":                                          true,
		"p_test.go:3: failed: /bin/sh: 1: protoc: not found":               true,
		"fork/exec /opt/bin/protoc: no such file or directory":             true,
		"make: protoc: No such file or directory":                          true,
		`p_test.go:9: exec: "convert": executable file not found in $PATH`: true,
		"curl: (6) Could not resolve host: example.invalid":                true,
		"p_test.go:9: key not found":                                       false,
		"p_test.go:9: open testdata/a: no such file or directory":          false,
		"panic: runtime error: index out of range":                         false,
	} {
		if err := Find(output); errors.Is(err, ErrFault) != fault {
			t.Errorf("%q: got %v", output, err)
		}
	}
}
