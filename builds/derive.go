package builds

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tare-bench/tare/internal/input/testrun"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

// DeriveOptions are the settings of Derive.
type DeriveOptions struct {
	// BuildID is required.
	BuildID string
	// ReportMode is "default", which is the default, or "golden".
	ReportMode string
	Meta       map[string]string
	// Stdin is read for the path "-". It defaults to os.Stdin.
	Stdin io.Reader
}

const (
	codeBuildMeta   = "invalid_build_meta"
	codeReportShape = "invalid_report_shape"
	codeUsage       = "invalid_usage"
)

// Derive makes a build's cube from files and folders of go test -json, JUnit XML
// and benchmark results. Tests that failed are facts, not errors. Its error is
// an *Error. See docs/guides/builds.md.
func Derive(opts DeriveOptions, paths ...string) (cube *Cube, warnings []string, err error) {
	build, err := opts.build()
	if err != nil {
		return nil, nil, err
	} else if len(paths) == 0 {
		return nil, nil, refuse(codeUsage, "a cube needs a file or folder of results, or - for standard input")
	}
	cases, warnings, err := testrun.Read(cmp.Or[io.Reader](opts.Stdin, os.Stdin), os.Environ(), paths...)
	if err != nil {
		refusal := refuse(codeReportShape, "%s", err.Error())
		for _, class := range []error{report.ErrSyntax, report.ErrVersion, report.ErrIO} {
			if errors.Is(err, class) {
				refusal.class = class
			}
		}
		if errors.Is(err, report.ErrIO) {
			refusal.Code = codeIO
		}
		return nil, nil, refusal
	}
	facts := Facts{Cases: make([]Case, 0, len(cases)), Actions: make([]Action, 0, len(cases)), Asserts: []Assert{}, Telemetry: []Telemetry{}}
	for _, c := range cases {
		facts.addDerived(c)
	}
	build.InventorySHA256, build.SuiteSHA256 = inventoryHashes(facts.Cases)
	cube = &Cube{K: CubeKind, V: Version, Build: build, Facts: facts, Measures: facts.measures()}
	cube.blank(secret.Inherited())
	return cube, warnings, nil
}

func (o DeriveOptions) build() (Build, error) {
	b := Build{ID: o.BuildID, ReportMode: cmp.Or(o.ReportMode, "default"), Meta: map[string]string{}}
	switch {
	case strings.TrimSpace(b.ID) == "":
		return b, refuse(codeMissingID, "the build has no ID; give one with --build-id")
	case !utf8.ValidString(b.ID):
		return b, refuse(codeBuildMeta, "the build ID %q is not UTF-8", b.ID)
	case b.ReportMode != "default" && b.ReportMode != "golden":
		return b, refuse(codeBuildMeta, `the report mode is %q, not "default" or "golden"`, b.ReportMode)
	}
	for _, key := range slices.Sorted(maps.Keys(o.Meta)) {
		if strings.TrimSpace(key) == "" {
			return b, refuse(codeBuildMeta, "the metadata has a blank key")
		} else if !utf8.ValidString(key) || !utf8.ValidString(o.Meta[key]) {
			return b, refuse(codeBuildMeta, "%q in the metadata is not UTF-8", key)
		}
		b.Meta[key] = o.Meta[key]
	}
	return b, nil
}

func (f *Facts) addDerived(c testrun.Case) {
	id, asserts := "c"+strconv.Itoa(len(f.Cases)+1), len(f.Asserts)
	f.Cases = append(f.Cases, Case{
		ID: id, Test: Test{c.Item, c.Name}, Status: Status(c.Status), Origin: (*Origin)(c.Origin),
	})
	for i, a := range c.Attempts {
		f.Actions = append(f.Actions, Action{Case: id, Index: i, Name: "run", Status: Status(a.Status), FailKind: a.Kind, Message: a.Message})
		for _, message := range a.Asserts {
			f.Asserts = append(f.Asserts, Assert{Case: id, Index: len(f.Asserts) - asserts, Status: Fail, Message: message})
		}
		for _, figure := range a.Figures {
			row := Telemetry{Case: id, Name: figure.Name, Unit: figure.Unit, Kind: vector, Values: figure.Values}
			if row.Values == nil {
				row.Kind, row.Value = scalar, new(figure.Value)
			}
			f.Telemetry = append(f.Telemetry, row)
		}
	}
}

// inventoryHashes digests the sorted cases' keys, and their distinct items.
func inventoryHashes(cases []Case) (inventory, suite string) {
	pairs, items := make([][2]string, len(cases)), make([]string, len(cases))
	for i, c := range cases {
		pairs[i], items[i] = [2]string{c.Item, c.Name}, c.Item
	}
	return hashJSON(pairs), hashJSON(slices.Compact(items))
}

func hashJSON(value any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // strings cannot fail
	sum := sha256.Sum256(bytes.TrimSuffix(text.Bytes(), []byte("\n")))
	return hex.EncodeToString(sum[:])
}
