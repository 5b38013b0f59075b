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
	for _, path := range paths {
		if err := r.readFile(path); errors.Is(err, ErrUnknown) {
			passed = append(passed, path)
		} else if err != nil {
			return err
		}
	}
	if len(r.inputs) == before && len(paths) <= len(passed) {
		return &fault{ErrUnknown, root, errors.New("the folder holds no benchmark results in a format that tare knows")}
	}
	if len(passed) > 0 {
		names := strings.Join(passed[:min(len(passed), 3)], ", ")
		if len(passed) > 3 {
			names += fmt.Sprintf(" and %d more", len(passed)-3)
		}
		r.notes.Addf(report.LeftOut, "passed over, as links or as holding no known results: %s", names)
	}
	return nil
}
