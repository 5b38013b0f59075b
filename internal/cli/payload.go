package cli

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tare-bench/tare/builds"
	"github.com/tare-bench/tare/internal/sys/atomicfile"
	"github.com/tare-bench/tare/internal/sys/secret"
)

// The build commands answer with one line of JSON: a result on standard output,
// or an error on standard error.

const compareError = "observer_compare_error"

// errReported is an error whose payload has been printed.
var errReported = errors.New("reported")

// A result is what every payload of success holds.
type result struct {
	K      string `json:"k"`
	V      string `json:"v"`
	Out    string `json:"out"`
	Status string `json:"status"`
}

func newResult(kind, out string) result { return result{kind, builds.Version, out, "ok"} }

func printPayload(w io.Writer, payload any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(payload)
}

// reportAs prints err, if it is a failure to do the job, as a payload of a kind.
func reportAs(cmd *cobra.Command, kind string, err error) error {
	if err == nil || errors.Is(err, errGate) {
		return err
	}
	code := "invalid_usage"
	if refusal, ok := errors.AsType[*builds.Error](err); ok {
		code = refusal.Code
	}
	// A payload is bounded, and a message can quote its input.
	const longest = 1000
	message := secret.Inherited().Text(err.Error())
	if len(message) > longest {
		message = strings.ToValidUTF8(message[:longest], "") + "…"
	}
	_ = printPayload(cmd.ErrOrStderr(), struct {
		K      string `json:"k"`
		V      string `json:"v"`
		Code   string `json:"code"`
		Msg    string `json:"msg"`
		Status string `json:"status"`
	}{kind, builds.Version, code, message, "error"})
	return errReported
}

func writeFailure(err error) error {
	if err == nil {
		return nil
	}
	return &builds.Error{Code: "io_error", Message: err.Error()}
}

func saveDocument[D builds.Cube | builds.Comparison | builds.Index](path string, document *D) error {
	return writeFailure(atomicfile.Stream(path, func(w io.Writer) error { return builds.Write(w, document) }))
}

// isBuildFlag tells, from a command line that does not parse, that its caller awaits a payload.
func isBuildFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return name == "--cube" || name == "--cube-dir" || name == "--compare" || name == "--compare-index"
}
