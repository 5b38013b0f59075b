package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare-bench/tare/tools/trial/fixture"
)

const experimentCases = "cases"

var (
	casesByTare  = part{experimentCases, toolTare, idle}
	casesByPlain = part{experimentCases, toolPlain, idle}
)

// runCases measures each folder's change with tare, and with pairs of plain runs.
func (l *lab) runCases(ctx context.Context, folders []string) error {
	for _, folder := range folders {
		if err := l.runCase(ctx, folder); err != nil {
			return fmt.Errorf("%s: %w", folder, err)
		}
	}
	return nil
}

func (l *lab) runCase(ctx context.Context, folder string) error {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	subject := filepath.Base(folder)
	base, head, err := l.sides()
	if err != nil {
		return err
	}
	if err := layOutCase(ctx, folder, base, head); err != nil {
		return err
	}
	for len(l.log.of(casesByTare).about(subject)) < orDefault(l.runs, 3) {
		if err := l.recordAB(ctx, run{part: casesByTare, Subject: subject}, head, "HEAD"); err != nil {
			return err
		}
	}
	for number := len(l.log.of(casesByPlain).about(subject)); number < orDefault(l.pairs, 3); number++ {
		take := func() ([]outcome, error) { return plainPair(ctx, base, head, number, "ns/op", "-bench=.", "./...") }
		if err := l.recordPlain(ctx, casesByPlain, subject, take); err != nil {
			return err
		}
	}
	return nil
}

// layOutCase makes two repositories of the folder's base/, and edits the working tree of the second:
// head/ has the files that differ, and head.deleted, if it is there, lists those to remove.
func layOutCase(ctx context.Context, folder, base, head string) error {
	for _, dir := range []string{base, head} {
		if err := copyOver(dir, filepath.Join(folder, "base")); err != nil {
			return err
		}
		if _, err := fixture.Commit(ctx, dir, nil); err != nil {
			return err
		}
	}
	deleted, err := os.ReadFile(filepath.Join(folder, "head.deleted"))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	for name := range strings.FieldsSeq(string(deleted)) {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("head.deleted names %s, which is outside of the case", name)
		}
		err = errors.Join(err, os.Remove(filepath.Join(head, name)))
	}
	return errors.Join(err, copyOver(head, filepath.Join(folder, "head")))
}

// copyOver copies a folder's files into another, in place of any with the same names.
func copyOver(target, source string) error {
	files := os.DirFS(source)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return os.RemoveAll(filepath.Join(target, name))
	})
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	return os.CopyFS(target, files)
}

// casesTables has a row for each folder, and then one for each benchmark.
func (l runLog) casesTables() (folders, benchmarks table) {
	folders = newTable("Case", "Outcomes", "Mean time")
	benchmarks = newTable("Case", "Benchmark", "Plain runs (range)", "tare", "Size within a quarter", "Methods")
	for _, subject := range distinct(l.of(casesByTare), func(r run) string { return r.Subject }) {
		runs := l.of(casesByTare).about(subject)
		var seen []string
		folders.add(subject, strings.Join(each(runs, run.conclusion), ", "), seconds(runs.meanSeconds()))
		for _, o := range runs.outcomes(anyOutcome) {
			if !slices.Contains(seen, o.id()) {
				seen = append(seen, o.id())
				benchmarks.add(caseRow(subject, o, runs, l.of(casesByPlain).about(subject))...)
			}
		}
	}
	return folders, benchmarks
}

func caseRow(subject string, benchmark outcome, runs, plain runLog) []string {
	same := func(o outcome) bool { return o.Group == benchmark.Group && o.Name == benchmark.Name }
	var pairs []pair
	for _, o := range plain.outcomes(same) {
		pairs = append(pairs, o.Pairs...)
	}
	findings := each(runs.outcomes(same), outcome.finding)
	methods := distinct(runs.outcomes(same), func(o outcome) string { return o.Method })
	reference, near := none, none
	if size := medianChange(pairs); size != nil {
		all := changes(pairs)
		least, most := slices.Min(all), slices.Max(all)
		reference = fmt.Sprintf("%s (%s … %s)", percent(size), percent(&least), percent(&most))
		near = runs.share(same, func(o outcome) bool {
			return o.Change != nil && math.Abs(*o.Change-*size) <= math.Abs(*size)/4
		})
	}
	return []string{
		subject, benchmark.Name, reference, strings.Join(findings, ", "), near, strings.Join(methods, ", "),
	}
}
