package shell

import (
	"bytes"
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

func (s *shell) read(ctx context.Context, side Side, result string) (r *report.Report, err error) {
	err = s.withOutput(func(stdout, stderr *os.File) (err error) {
		r, err = s.runAndRead(ctx, side, result, stdout, stderr)
		return err
	})
	return r, err
}

func (s *shell) runAndRead(ctx context.Context, side Side, result string, stdout, stderr *os.File) (*report.Report, error) {
	var earlier []byte
	path, before := stdout.Name(), map[string]time.Time{}
	if result != "" {
		path = result
		before = written(path)
		earlier, _ = readStart(path)
		for _, at := range before {
			time.Sleep(min(fileClock, time.Until(at.Add(fileClock))))
		}
	}
	if _, err := s.run(ctx, side, stdout, stderr, result == ""); err != nil {
		return nil, err
	}
	r, err := s.readFresh(path, before)
	// Taken for a side's failure, this would let head pass against a base that is too large to read.
	if errors.Is(err, limit.ErrExceeded) {
		return nil, errors.New(strings.ReplaceAll(err.Error(), stdout.Name(), "the command's output"))
	}
	if len(earlier) > 0 {
		if now, _ := readStart(path); len(now) > len(earlier) && bytes.HasPrefix(now, earlier) {
			err = fmt.Errorf("the command added to %s, so that earlier runs would count again; it must write the file anew", path)
		}
	}
	shorten := strings.NewReplacer(stdout.Name(), "the command's output", filepath.Join(s.dir, "fresh")+string(filepath.Separator), "", side.Dir+string(filepath.Separator), "")
	if err == nil {
		for i, note := range r.Notes {
			r.Notes[i] = shorten.Replace(note)
		}
		return r, nil
	}
	message := shorten.Replace(err.Error())
	if result == "" && errors.Is(err, format.ErrUnknown) {
		message += "; if it writes its results to a file, name that with --result"
	}
	return nil, &engine.Failure{Message: message + tail(stdout) + tail(stderr)}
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
func (s *shell) readFresh(path string, before map[string]time.Time) (*report.Report, error) {
	fresh := written(path)
	all := len(fresh)
	maps.DeleteFunc(fresh, func(file string, at time.Time) bool { return at.Equal(before[file]) })
	if len(fresh) == all {
		return format.Read(format.ReadOptions{}, path)
	} else if len(fresh) == 0 {
		return nil, fmt.Errorf("the command did not write %s, which is from an earlier run", path)
	}
	// A folder's layout matters to its reader.
	dir := filepath.Join(s.dir, "fresh", filepath.Base(path))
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
