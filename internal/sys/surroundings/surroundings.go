// Package surroundings tells a fault of the machine, such as a full disk or a
// failed download, from a fault of the code. Taken for broken code, such a
// fault would let a change pass that was never compared. So the output of a
// failed build comes here before a benchmark is called broken.
package surroundings

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	// ErrFault is wrapped by every error that Find returns.
	ErrFault = errors.New("a fault of the surroundings")
	// ErrNetwork is wrapped too if the cause lies in a connection. Code that
	// talks to a server of its own can bring that about by itself.
	ErrNetwork = errors.New("a download or connection failed")
)

// A symptom is how the system and common tools word one cause.
type symptom struct {
	cause error
	words *regexp.Regexp
}

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.Join(patterns, "|"))
}

var symptoms = []symptom{
	{errors.New("the disk is full"), anyOf(`no space left on device`, `disk quota exceeded`, `not enough space on the disk`)},
	{errors.New("the disk cannot be written"), anyOf(`read-only file system`, `input/output error`)},
	{errors.New("the machine is out of resources"), anyOf(`fork/exec .*(cannot allocate memory|resource temporarily unavailable)`, `too many open files in system`)},
	{errors.New("git refuses the repository"), anyOf(`detected dubious ownership`)},
	{errors.New("a tool is missing"), anyOf(
		`executable file not found in`, `command not found`, `(^|[\s/])(ba|da|z)?sh: .*: not found$`,
		`fork/exec /\S+: no such file or directory`, `is not recognized as an internal or external command`,
		`^make(\[\d+\])?: \S+: no such file or directory$`, `^(/usr/bin/)?env: .*: no such file or directory$`, `toolchain not available`,
	)},
	{ErrNetwork, anyOf(
		`no such host`, `could not resolve host`, `temporary failure in name resolution`, `network is unreachable`, `server misbehaving`,
		`dial (tcp|udp).*(connection refused|i/o timeout)`, `dial unix .*: connect: `, `proxyconnect`, `tls handshake timeout`, `x509: certificate`, `failed to connect to`,
		`module lookup disabled by`, `\b(408 request timeout|429 too many requests|502 bad gateway|503 service unavailable|504 gateway time-?out)`,
		`\b(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ETIMEDOUT)\b`, `failed to establish a new connection`, `could not transfer artifact`,
	)},
}

// Find returns an error that names the cause, if the output of a program that
// failed shows a fault of the surroundings, and otherwise nil.
func Find(output string) error {
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		for _, s := range symptoms {
			if s.words.MatchString(line) {
				return fmt.Errorf("%w: %w: %s", ErrFault, s.cause, line)
			}
		}
	}
	return nil
}
