package format

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/report"
)

// asv keeps the results of all commits in one folder, which is thus a history and no one version of the code.

// asvCommits lists the commits of the asv results that have been read.
func (r *reader) asvCommits() []string {
	var commits []string
	for _, part := range r.parts {
		if r.formatOf[part] == "asv" {
			commits = append(commits, part.Context.Provenance.Commit())
		}
	}
	slices.Sort(commits)
	return slices.Compact(commits)
}

func (r *reader) refuseASVHistory(paths []string) error {
	commits := r.asvCommits()
	if len(commits) < 2 {
		return nil
	}
	return &fault{report.ErrStructure, strings.Join(paths, ", "), fmt.Errorf(
		"it has asv's results of %d commits, such as %.8s and %.8s; name the files of one commit, "+
			"which begin with its hash, or give the folder to `tare history add`", len(commits), commits[0], commits[1])}
}

// asvRuns gives a report for each commit and machine, the oldest first.
func (r *reader) asvRuns(path string) ([]*report.Report, error) {
	type run struct{ commit, machine string }
	var order []run
	parts := map[run][]*report.Report{}
	for _, part := range r.parts {
		if r.formatOf[part] != "asv" {
			return nil, &fault{report.ErrStructure, path,
				errors.New("it holds both asv's results of several commits and other results; name them one by one")}
		}
		key := run{part.Context.Provenance.Commit(), part.Context.Runner}
		if parts[key] == nil {
			order = append(order, key)
		}
		parts[key] = append(parts[key], part)
	}
	var runs []*report.Report
	for _, key := range order {
		merged := merge(parts[key])
		if err := checkPooled(merged, r.tally); err != nil {
			return nil, &fault{report.ErrStructure, path, err}
		}
		merged.Context.Inputs = []report.Input{{Path: path, Format: "asv"}}
		runs = append(runs, merged)
	}
	slices.SortStableFunc(runs, func(a, b *report.Report) int { return a.Context.Time.Compare(b.Context.Time) })
	runs[0].Notes = append(runs[0].Notes, r.notes...)
	return runs, nil
}
