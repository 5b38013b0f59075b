package job

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

// Open reads a saved analysis as it was judged. A comparison is judged by the
// policy, and so are results of any other known format, as one side by itself.
// What an older release left of secrets is blanked.
func Open(path string, policy compare.Policy) (*compare.Analysis, error) {
	var data []byte
	opts := format.ReadOptions{}
	if path == "-" {
		// It is read twice.
		text, err := textin.Clean(os.Stdin)
		if err == nil {
			data, err = io.ReadAll(text)
		}
		if err != nil {
			return nil, fmt.Errorf("%w standard input: %w", report.ErrIO, err)
		}
		opts.Stdin = bytes.NewReader(data)
	}
	head, readErr := format.Read(opts, path)
	// A shard may have no cases, or only removed ones, and then holds no results of head's
	// to read. Any other refusal stands: the decoder below has no limits of its own.
	if readErr != nil && !errors.Is(readErr, format.ErrUnknown) {
		return nil, readErr
	}
	if readErr != nil || len(head.Context.Inputs) == 1 && head.Context.Inputs[0].Format == "tare" {
		if data == nil {
			data, _ = textin.ReadFile(path)
		}
		if readErr != nil && candidatesKind.Match(data) {
			return nil, fmt.Errorf("%s: %w. To take the first by itself, run:\n\n"+
				"    jq '.candidates[0].analysis' FILE >one.json", path, ErrCandidates)
		}
		switch a, err := DecodeAnalysis(data, policy); {
		case readErr != nil && (a == nil || a.SchemaVersion != compare.SchemaVersion || a.Run == nil):
			return nil, readErr
		case err != nil:
			return nil, fmt.Errorf("%s: %w: %w", path, report.ErrStructure, err)
		case a != nil:
			return a, nil
		}
	}
	var result Result
	err := result.compare(report.New(report.Context{}), head, compare.Options{}, policy)
	return result.Analysis, err
}

var (
	pairedKind     = regexp.MustCompile(`"kind"\s*:\s*"tare\.(analysis|comparison)"`)
	candidatesKind = regexp.MustCompile(`"kind"\s*:\s*"tare\.candidates"`)
)

var verdicts = []compare.Verdict{
	compare.Worse, compare.Better, compare.Same, compare.Unsure, compare.Unaffected,
	compare.Unmeasured, compare.Skipped, compare.Added, compare.Removed, compare.Failed,
}

// DecodeAnalysis reads an analysis, or a comparison, which it judges by the policy. It returns nil for a report.
func DecodeAnalysis(data []byte, policy compare.Policy) (_ *compare.Analysis, err error) {
	blanker := secret.Inherited()
	defer func() { err = blanker.Error(err) }()
	at := pairedKind.FindIndex(data)
	if at == nil {
		return nil, nil
	}
	var document struct {
		compare.Analysis
		// Loosened is a comparison's. An analysis has it in its gate.
		Loosened []string `json:"loosened"`
	}
	if err := json.NewDecoder(bytes.NewReader(documentAround(data, at[0]))).Decode(&document); err != nil {
		return nil, err
	}
	a := document.Analysis
	a.Gate.Loosened = appendNew(a.Gate.Loosened, document.Loosened...)
	blankAnalysis(blanker, &a)
	for _, c := range a.Cases {
		if c.Base == nil && c.Head == nil || (c.Verdict == "") != (a.Kind == compare.ComparisonKind) {
			return nil, fmt.Errorf("%s lacks its sides or its verdict", c.ID)
		}
		if c.Verdict != "" && !slices.Contains(verdicts, c.Verdict) {
			return nil, fmt.Errorf("%s has the unknown verdict %q", c.ID, c.Verdict)
		}
		for _, m := range c.Metrics {
			if err := checkSeries(c, m); err != nil {
				return nil, fmt.Errorf("%s: %s: %w", c.ID, m.Name, err)
			}
		}
	}
	if a.Kind == compare.AnalysisKind {
		return &a, nil
	}
	return policy.Apply(&compare.Comparison{
		Design: a.Design, Base: a.Base, Head: a.Head, Environment: a.Environment,
		Notes: a.Notes, Loosened: a.Gate.Loosened, Cases: a.Cases,
	})
}

// documentAround returns the data from the start of the document that has a key at an offset.
// A log may surround the document. Its own braces are at the start of a line.
func documentAround(data []byte, offset int) []byte {
	return data[max(0, bytes.LastIndex(data[:offset], []byte("\n{"))):]
}

// checkSeries also gives each side the Samples that Compare would.
func checkSeries(c compare.Case, m compare.Metric) error {
	sides := []*compare.Series{m.Base, m.Head}
	if slices.Contains(sides, nil) && (m.Delta != nil || m.Basis != "") {
		return errors.New("it has a change, but not both sides")
	}
	for _, s := range sides {
		if s == nil {
			continue
		}
		s.Samples = cmp.Or(s.Samples, &report.Samples{})
		one := report.Metric{Direction: m.Direction, Samples: *s.Samples, Summary: s.Summary}
		alone := report.Case{Identity: report.Identity{Name: c.Name}, Status: report.Measured, Metrics: []report.Metric{one}}
		if err := report.New(report.Context{}, alone).Validate(); err != nil {
			return err
		}
	}
	return nil
}
