package surroundings

import "testing"

func TestFindInCommand(t *testing.T) {
	for output, isFault := range map[string]bool{
		"ERROR: No matching distribution found for numpy":           true,
		"error: no such command: `nextest`":                         true,
		"    is not a full path and was not found in the PATH.":     true,
		"cp: error writing 'big': No space left on device":          true,
		"app.c:1:10: fatal error: app.h: No such file or directory": false,
		"error[E0425]: cannot find value `n` in this scope":         false,
	} {
		if fault := FindInCommand("building\n" + output); (fault != nil) != isFault {
			t.Errorf("%s: %v", output, fault)
		}
	}
}
