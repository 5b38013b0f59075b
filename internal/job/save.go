package job

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/sys/atomicfile"
	"github.com/tare-bench/tare/internal/sys/saved"
	"github.com/tare-bench/tare/report"
)

// save fails only if the output that the user asked for cannot be written.
func (r *runJob) save(root string, result *Result) (err error) {
	var inputs []report.Input
	write := func(path string) error {
		digest := sha256.New()
		err := atomicfile.Stream(path, func(w io.Writer) error {
			_, err := format.Write(io.MultiWriter(w, digest), result.Report, format.WriteOptions{})
			return err
		})
		if err == nil {
			result.Saved = append(result.Saved, path)
			inputs = []report.Input{{Path: path, Format: "tare", SHA256: fmt.Sprintf("%x", digest.Sum(nil))}}
		}
		return err
	}
	if !r.opts.NoSave {
		path, err := saved.Path(root, saved.Report, time.Now())
		if err == nil {
			err = write(saved.Short(path))
		}
		if err != nil {
			r.Note(report.LeftOut, "the report was not saved in .tare: %v", err)
		}
	}
	if r.opts.Output != "" {
		err = write(r.opts.Output)
	}
	result.Report.Context.Inputs = inputs
	if r.opts.Keep > 0 {
		r.prune(root, result.Report.Context.Suite)
	}
	return err
}

// prune leaves alone what it cannot read, which may be a newer tare's.
func (r *runJob) prune(root, suite string) {
	paths, _ := saved.List(root, saved.Report)
	kept := 0
	for _, path := range paths {
		if old, err := format.Read(format.ReadOptions{}, path); err != nil || old.Context.Suite != suite {
			continue
		}
		kept++
		if kept > r.opts.Keep {
			if err := os.Remove(path); err != nil {
				r.Note(report.LeftOut, "an old report was not removed: %v", err)
			}
		}
	}
}
