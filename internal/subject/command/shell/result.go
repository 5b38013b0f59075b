package shell

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// fileClock is more than the step of a file's modification time.
const fileClock = 20 * time.Millisecond

// read runs a command, and reads its standard output or its result.
func (s *Shell) read(ctx context.Context, side Side) (*report.Report, error) {
	path := cmp.Or(side.ResultPath(), filepath.Join(s.scratch.Path, "output"))
	var results *report.Report
	var ended ending
	var err error
	if side.Result == "" {
		results, ended, err = s.readOutput(ctx, side, path)
	} else {
		results, ended, err = s.readResult(ctx, side, path)
	}
	const separator = string(filepath.Separator)
	shorten := strings.NewReplacer(
		filepath.Join(s.scratch.Path, "output"), "the command's output",
		filepath.Join(s.scratch.Path, "fresh")+separator, "",
		side.Dir+separator, "",
	)
	switch {
	case errors.Is(err, limit.ErrExceeded):
		// Taken for a side's failure, this would let head pass against a base that is too large to read.
		return nil, errors.New(shorten.Replace(err.Error()))
	case err != nil:
		ended.err = &engine.Failure{Message: shorten.Replace(err.Error())}
	}
	if ended.err != nil {
		return nil, ended.explained()
	}
	for i, note := range results.Notes {
		results.Notes[i].Text = shorten.Replace(note.Text)
	}
	return results, nil
}

// readOutput stores standard output at path. Its error is that of reading, and the ending has that of running.
func (s *Shell) readOutput(ctx context.Context, side Side, path string) (*report.Report, ending, error) {
	stdout, err := os.Create(path)
	if err != nil {
		return nil, ending{err: err}, nil
	}
	defer func() { _ = stdout.Close() }()
	ended := s.runTo(ctx, side, stdout)
	size, _ := stdout.Seek(0, io.SeekEnd)
	end, _ := io.ReadAll(io.NewSectionReader(stdout, max(0, size-2*shownBytes), 2*shownBytes))
	ended.stdout = shown(end)
	if ended.err != nil {
		return nil, ended, nil
	}
	results, err := format.Read(format.ReadOptions{}, path)
	if errors.Is(err, format.ErrUnknown) {
		err = fmt.Errorf("%w; if it writes its results to a file, name that with --result", err)
	}
	return results, ended, err
}

// readResult is readOutput for a command that writes a file or folder at path.
func (s *Shell) readResult(ctx context.Context, side Side, path string) (*report.Report, ending, error) {
	before := written(path)
	earlier, _ := readStart(path)
	for _, at := range before {
		time.Sleep(min(fileClock, time.Until(at.Add(fileClock))))
	}
	ended := s.heard(ctx, side)
	if ended.err != nil {
		return nil, ended, nil
	}
	results, err := s.readFresh(path, before)
	if len(earlier) == 0 || errors.Is(err, limit.ErrExceeded) {
		return results, ended, err
	}
	if now, _ := readStart(path); len(now) > len(earlier) && bytes.HasPrefix(now, earlier) {
		err = fmt.Errorf("the command added to %s, so that earlier runs would count again; "+
			"it must write the file anew", path)
	}
	return results, ended, err
}

// readStart returns as much of a file as a reader takes or needs to refuse it.
func readStart(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return io.ReadAll(io.LimitReader(f, int64(limit.NewTally().Left(limit.FileSize))+1))
}

// written has the modification time of a file, or of each in a folder.
func written(root string) map[string]time.Time {
	times := map[string]time.Time{}
	if info, err := os.Stat(root); err == nil && !info.IsDir() {
		times[root] = info.ModTime()
	}
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, _ error) error {
		path := filepath.Join(root, name)
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			times[path] = info.ModTime()
		}
		return nil
	})
	return times
}

// readFresh leaves out the files of earlier runs, which would pass for new rounds.
func (s *Shell) readFresh(path string, before map[string]time.Time) (*report.Report, error) {
	fresh := written(path)
	all := len(fresh)
	maps.DeleteFunc(fresh, func(file string, at time.Time) bool { return at.Equal(before[file]) })
	if len(fresh) == all {
		return format.Read(format.ReadOptions{}, path)
	}
	if len(fresh) == 0 {
		return nil, fmt.Errorf("the command did not write %s, which is from an earlier run", path)
	}
	// A folder's layout matters to its reader.
	dir := filepath.Join(s.scratch.Path, "fresh", filepath.Base(path))
	err := os.RemoveAll(dir)
	for file := range fresh {
		to := filepath.Join(dir, strings.TrimPrefix(file, path))
		data, readErr := readStart(file)
		err = errors.Join(err, readErr, os.MkdirAll(filepath.Dir(to), 0o777), os.WriteFile(to, data, 0o666))
	}
	if err != nil {
		return nil, err
	}
	return format.Read(format.ReadOptions{}, dir)
}
