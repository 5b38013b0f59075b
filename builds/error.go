package builds

import (
	"fmt"

	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

// An Error is a refusal, with the code that the command prints. It also matches
// report.ErrIO, ErrSyntax, ErrVersion or ErrStructure.
type Error struct {
	// Code is one of those that the package's comment lists, such as "duplicate_build_id".
	Code    string
	Message string
	class   error
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the class of the error.
func (e *Error) Unwrap() error { return e.class }

const (
	codeIO              = "io_error"
	codeEmptyDir        = "empty_cube_dir"
	codeCubeShape       = "invalid_cube_shape"
	codeMissingID       = "missing_build_id"
	codeDuplicateID     = "duplicate_build_id"
	codeMeta            = "invalid_compare_meta"
	codeRelationKind    = "unsupported_relation_kind"
	codeRelationBuild   = "unknown_relation_build"
	codeComparisonShape = "invalid_compare_shape"
	codeIndexShape      = "invalid_compare_index_shape"
)

// refuse returns an error in the content of what was given.
func refuse(code, format string, args ...any) *Error {
	return &Error{Code: code, Message: secret.Inherited().Text(fmt.Sprintf(format, args...)), class: report.ErrStructure}
}

func unreadable(err error) *Error {
	return &Error{Code: codeIO, Message: secret.Inherited().Text(err.Error()), class: report.ErrIO}
}
