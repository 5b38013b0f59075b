package format

import (
	"bytes"
	"regexp"

	"github.com/tare-bench/tare/report"
)

// A cargoRun is the executable that cargo has started last.
type cargoRun struct {
	target string
	// crate is the last one whose own tests ran. Cargo runs those just before the crate's bench targets.
	crate string
}

// cargoRunning matches the executable in "Running benches/json.rs (target/release/deps/json-0123456789abcdef)".
var cargoRunning = regexp.MustCompile(`\bRunning\s.*[/\\]deps[/\\]([\w-]+)-[0-9a-f]{16}(?:\.exe|\.wasm)?(?:\)?$|\s|` + "`)")

// cargoTarget returns the target that a line of cargo's says is starting, or "".
// The hash is left out, since it changes with the dependencies and the compiler.
func cargoTarget(line []byte) string {
	if !bytes.Contains(line, []byte("Running ")) || bytes.Contains(line, []byte("--crate-name")) {
		return ""
	}
	if match := cargoRunning.FindSubmatch(bytes.TrimSpace(line)); match != nil {
		return string(match[1])
	}
	return ""
}

// starts takes a line that starts another executable, and refuses any other.
func (r *cargoRun) starts(line []byte) bool {
	target := cargoTarget(line)
	if target == "" {
		return false
	}
	r.target = target
	if bytes.Contains(line, []byte(" unittests ")) {
		r.crate = target
	}
	return true
}

// newCase is a case of this executable, which may be unknown.
func (r cargoRun) newCase(name string) report.Case {
	c := report.Case{Identity: report.Identity{Name: name}}
	c.Tag(report.TargetTrait, r.target)
	c.Tag(report.CrateTrait, r.crate)
	return c
}
