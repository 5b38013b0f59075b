// Package runlog keeps a trial's results as lines of JSON, so that it can go on where it stopped.
package runlog

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
)

// Read returns no runs for a log that does not exist.
func Read[Run any](path string) (runs []Run, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for dec := json.NewDecoder(bytes.NewReader(data)); err == nil && dec.More(); {
		var r Run
		if err = dec.Decode(&r); err == nil {
			runs = append(runs, r)
		}
	}
	return runs, err
}

// Append adds a run.
func Append(path string, run any) error {
	f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(f).Encode(run), f.Close())
}
