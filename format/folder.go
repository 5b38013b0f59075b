package format

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// readFolder reads all the results below root. baseline picks one of Criterion's.
func (r *reader) readFolder(root, baseline string) error {
	var paths, samples, passed []string
	// The separator makes the walk follow a root that is a link.
	err := filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return ioFault(path, err)
		}
		if !entry.IsDir() {
			if err := r.tally.Add(limit.Files, 1); err != nil {
				return &fault{report.ErrStructure, root, err}
			}
		}
		switch {
		case entry.IsDir() && entry.Name() == ".git":
			return filepath.SkipDir
		case entry.IsDir() || strings.HasPrefix(entry.Name(), "."):
		case !entry.Type().IsRegular():
			passed = append(passed, path)
		case isCriterionSample(path):
			samples = append(samples, path)
		default:
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil {
		return err
	}
	before := len(r.inputs)
	if len(samples) > 0 || baseline != "" {
		chosen, err := chooseBaseline(samples, baseline)
		if err != nil {
			return &fault{report.ErrStructure, root, err}
		}
		if err := r.readCriterion(chosen); err != nil {
			return err
		}
		paths = slices.DeleteFunc(paths, isCriterionByproduct)
	}
	unknown, doubtful, err := r.readFiles(paths, len(r.inputs) > before)
	if err != nil {
		return err
	}
	passed = append(passed, unknown...)
	if len(r.inputs) == before && len(unknown) == len(paths) {
		return &fault{ErrUnknown, root, errors.New("the folder holds no benchmark results in a format that tare knows")}
	}
	if len(passed) > 0 {
		r.notes.Addf(report.LeftOut, "passed over, as links or as holding no known results: %s", firstFew(passed))
	}
	if len(doubtful) > 0 {
		r.notes.Addf(report.LeftOut, "passed over, as tables that may be no results: %s; "+
			`to have one read, give it a header with "name" and "value"`, firstFew(doubtful))
	}
	return nil
}

// readFiles reads those of a folder's files that are results, and lists the others.
// hasHarness says that a harness's results were found in the folder already.
func (r *reader) readFiles(paths []string, hasHarness bool) (unknown, doubtful []string, err error) {
	var files []*parsedFile
	strongest := textClaim
	if hasHarness {
		strongest = harnessClaim
	}
	for _, path := range paths {
		f := r.parseFile(path)
		switch {
		case errors.Is(f.err, ErrUnknown):
			unknown = append(unknown, path)
		case f.err != nil && (f.claim.isSure() || errors.Is(f.err, limit.ErrExceeded)):
			return nil, nil, f.err
		default:
			files = append(files, f)
			strongest = max(strongest, f.claim)
		}
	}
	for _, f := range files {
		if f.claim.yieldsTo(strongest) {
			doubtful = append(doubtful, f.path)
		} else if err := r.take(f); err != nil {
			return nil, nil, err
		}
	}
	return unknown, doubtful, nil
}

func firstFew(names []string) string {
	const most = 3
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
