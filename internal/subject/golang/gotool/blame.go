package gotool

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/surroundings"
)

// A CompileError says that the code is at fault. It holds the compiler's message.
type CompileError struct{ Message string }

func (e *CompileError) Error() string { return e.Message }

// goFaults are the go command's own ways to report a fault of the surroundings.
// Most come with a position in the source, as a compiler's message does.
var goFaults = []struct {
	cause string
	words *regexp.Regexp
}{
	{"the Go toolchain is missing or too old", regexp.MustCompile(
		`requires go >= |requires newer Go version|go: download go\S+|cannot find GOROOT|does not match go tool version|no such tool|note: module requires Go`)},
	{"a module could not be downloaded", regexp.MustCompile(
		`(?m)\S+@v\d\S*: (reading|Get |verifying|git |unrecognized|read |zip: |stream error|unexpected EOF|mkdir |open |write |no secure protocol)`)},
	{"a C compiler, header or library is missing", regexp.MustCompile(
		`C(\+\+)? compiler .* not found|fatal error: .*(No such file or directory|file not found)|cannot find -l|library .*not found|pkg-config search path`)},
	{"a build step was killed", regexp.MustCompile(`signal: killed|Killed signal terminated|fatal error: (runtime: )?out of memory`)},
}

// codeFaults matches what the go command says of source that is wrong in itself.
var codeFaults = regexp.MustCompile(strings.Join([]string{
	`\.\w+:\d+(:\d+)?: `,
	`import cycle not allowed`, `found packages `, `build constraints exclude all Go files`, `no (non-test )?Go files in`,
	`use of internal package`, `wrong signature for`, `multiple definitions of TestMain`, `source files not allowed when`, `use of cgo in test`,
	`errors parsing `, `missing go\.sum entry`, `updates to go\.mod needed`, `inconsistent vendoring`, `listed in go\.work`, `\(replaced by `,
	`relocation target`, `undefined reference`, `multiple definition of`, `invalid reference to`, `duplicated definition`, `nosplit stack overflow`,
}, "|"))

// blame turns a failure of the go command into a *CompileError only if the
// message shows the code to be at fault. Whatever else fails on both sides, or
// in base, would otherwise let a change pass that was never compared.
func blame(failure error) error {
	if errors.Is(failure, context.Canceled) || errors.Is(failure, context.DeadlineExceeded) {
		return failure
	}
	message := tidy(failure.Error())
	if fault := surroundings.Find(withoutQuotedSource(message)); fault != nil {
		return fault
	}
	for _, fault := range goFaults {
		if fault.words.MatchString(message) {
			return fmt.Errorf("%w: %s: %s", surroundings.ErrFault, fault.cause, message)
		}
	}
	if codeFaults.MatchString(message) {
		return &CompileError{message}
	}
	return fmt.Errorf("the go command failed: %s", message)
}

var typeError = regexp.MustCompile(`(?m)^.*\.go:\d+:\d+: (cannot use|cannot convert|invalid operation|syntax error).*$`)

// withoutQuotedSource drops the compiler's messages that may repeat a string of the program's, such as "no such host".
func withoutQuotedSource(message string) string { return typeError.ReplaceAllString(message, "") }

// tidy drops the lines of the go command's output that say nothing of the cause.
func tidy(output string) string {
	lines := slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool {
		return strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "FAIL") || strings.HasPrefix(line, "go: downloading ")
	})
	if len(lines) == 0 {
		return output
	}
	return strings.Join(lines, "\n")
}

var missingHeader = regexp.MustCompile(`fatal error: '?([^\s:']+)'?:? (?:No such file or directory|file not found)`)

// BlameOwnHeader turns a fault into a *CompileError if it is that a header is missing, and isOwn knows that for the project's.
func BlameOwnHeader(err error, isOwn func(header string) bool) error {
	if err == nil {
		return nil
	}
	if m := missingHeader.FindStringSubmatch(err.Error()); m != nil && isOwn(m[1]) {
		return &CompileError{m[0]}
	}
	return err
}

// LacksCompiler reports that the go command has turned cgo off by itself, for want of a C compiler.
func (g Go) LacksCompiler(ctx context.Context) bool {
	out, err := proc.Output(ctx, g.command("env", "CGO_ENABLED", "CC"))
	settings := strings.Fields(string(out))
	if err != nil || len(settings) < 2 || settings[0] != "0" || proc.Getenv(g.Env, "CGO_ENABLED") != "" {
		return false
	}
	_, err = exec.LookPath(settings[1])
	return err != nil
}

// CheckCgo returns a fault if the package in dir needs cgo, and that is off. The go
// command turns it off without a word where it finds no C compiler, and the
// declarations that are then missing look like a mistake in the code.
func (g Go) CheckCgo(ctx context.Context, dir string) error {
	g.Dir = dir
	enabled, err := proc.Output(ctx, g.command("env", "CGO_ENABLED"))
	if err != nil || strings.TrimSpace(string(enabled)) != "0" {
		return ctx.Err()
	}
	g.Env = append(slices.Clip(g.Env), "CGO_ENABLED=1")
	listed, _ := g.Output(ctx, "list", "-e", "-deps", "-test", "-f", "{{if and .CgoFiles (not .Standard)}}{{.ImportPath}}{{end}}", ".")
	if users := strings.Fields(string(listed)); len(users) > 0 {
		return fmt.Errorf("%w: %s uses cgo, which is off; install a C compiler, and do not set CGO_ENABLED=0", surroundings.ErrFault, users[0])
	}
	return ctx.Err()
}
