package job

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

// ErrCandidates is Open's error for a saved compare.CandidateSet.
var ErrCandidates = errors.New("it holds the analyses of several candidates")

// CompareCandidates is Compare for several sets of results in the place of head, under one error rate.
// A candidate that cannot be read or compared is an error, which comes with the others' results.
func CompareCandidates(opts CompareSettings, paths []string) (*compare.CandidateSet, error) {
	if opts.Head != "" {
		return nil, errors.New("the candidates take the place of Head, which must be empty")
	}
	if opts.Base == "-" && slices.Contains(paths, "-") {
		return nil, errors.New("only one side can come from standard input")
	}
	if err := errors.Join(checkCandidateNames(paths), opts.Policy.Validate(), opts.Compare.Validate()); err != nil {
		return nil, err
	}
	base, err := format.Read(format.ReadOptions{KeepSecrets: true}, opts.Base)
	if err != nil {
		return nil, err
	}
	heads := make([]*report.Report, len(paths))
	errs := make([]error, len(paths))
	reports := []*report.Report{base}
	for i, path := range paths {
		if heads[i], errs[i] = format.Read(format.ReadOptions{KeepSecrets: true}, path); errs[i] == nil {
			heads[i].Notes.Add(opts.Notes...)
			reports = append(reports, heads[i])
		}
	}
	results := candidateResults{blanker: secret.Inherited()}
	results.blanker.Reports(reports...)
	for i, path := range paths {
		var result Result
		if errs[i] == nil {
			errs[i] = result.compareAmong(base, heads[i], opts.Compare, opts.Policy, len(paths))
		}
		results.add(path, nil, result.Analysis, errs[i])
	}
	return results.join(opts.Base)
}

// OpenCandidates reads a saved compare.CandidateSet as it was judged.
func OpenCandidates(path string) (*compare.CandidateSet, error) {
	// The reader of results holds a file to the limits on its size and its depth, which package json would not.
	if _, err := format.Read(format.ReadOptions{}, path); err != nil && !errors.Is(err, format.ErrUnknown) {
		return nil, err
	}
	data, err := textin.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", report.ErrIO, err)
	}
	blanker := secret.Inherited()
	set, err := decodeCandidates(data, blanker)
	if err != nil {
		return nil, blanker.Error(fmt.Errorf("%s: %w", path, err))
	}
	return set, nil
}

var candidateStatuses = []compare.CandidateStatus{
	compare.CandidatePassed, compare.CandidateFailed, compare.CandidateInconclusive,
	compare.CandidateIdentical, compare.CandidateStopped, compare.CandidateError,
}

func decodeCandidates(data []byte, blanker *secret.Blanker) (*compare.CandidateSet, error) {
	var document struct {
		compare.CandidateSet
		Candidates []struct {
			compare.Candidate
			Analysis *json.RawMessage `json:"analysis"`
		} `json:"candidates"`
	}
	if at := candidatesKind.FindIndex(data); at != nil {
		data = documentAround(data, at[0])
	}
	switch err := json.NewDecoder(bytes.NewReader(data)).Decode(&document); {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", report.ErrStructure, err)
	case document.Kind != compare.CandidatesKind || len(document.Candidates) == 0:
		return nil, fmt.Errorf("%w: it holds no candidates", report.ErrStructure)
	case document.SchemaVersion != compare.SchemaVersion:
		return nil, fmt.Errorf("%w: its schema version is %d, and this tare knows %d",
			report.ErrVersion, document.SchemaVersion, compare.SchemaVersion)
	}
	set := &document.CandidateSet
	blanker.Document(set)
	for _, saved := range document.Candidates {
		c := saved.Candidate
		blanker.Document(&c)
		if !slices.Contains(candidateStatuses, c.Status) {
			return nil, fmt.Errorf("%w: %s has the unknown status %q", report.ErrStructure, c.Name, c.Status)
		}
		if saved.Analysis != nil {
			var err error
			if c.Analysis, err = DecodeAnalysis(*saved.Analysis, compare.Policy{}); c.Analysis == nil {
				return nil, fmt.Errorf("%w: %s: %w", report.ErrStructure, c.Name, cmp.Or(err, errNoAnalysis))
			}
		}
		set.Candidates = append(set.Candidates, c)
	}
	return set, nil
}

var errNoAnalysis = errors.New("its analysis is of another kind")
