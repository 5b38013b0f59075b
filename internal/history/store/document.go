package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
)

// The kinds and the schema version of a folder's files.
const (
	runKind     = "tare.history.run"
	ackKind     = "tare.history.ack"
	fileVersion = 1
)

// A document is one file of a folder. What an index needs comes first.
type document struct {
	Kind          string            `json:"kind"`
	SchemaVersion int               `json:"schema_version"`
	Ack           *Ack              `json:"ack,omitempty"`
	Run           *Head             `json:"run,omitempty"`
	Benchmarks    []json.RawMessage `json:"benchmarks,omitempty"`
	*Columns
}

func runDocument(r packed) []byte {
	d := document{Kind: runKind, SchemaVersion: fileVersion, Run: &r.Head, Columns: &r.Columns}
	for line := range bytes.Lines(r.names) {
		d.Benchmarks = append(d.Benchmarks, line)
	}
	return append(encode(d), '\n')
}

func ackDocument(a Ack) []byte {
	return append(encode(document{Kind: ackKind, SchemaVersion: fileVersion, Ack: &a}), '\n')
}

// readStart reads no further than a run's head or an acknowledgement.
func readStart(path string) (d document, err error) {
	f, err := os.Open(path)
	if err != nil {
		return d, err
	}
	defer func() { _ = f.Close() }()
	in := json.NewDecoder(f)
	fields := map[any]any{"kind": &d.Kind, "schema_version": &d.SchemaVersion, "run": &d.Run, "ack": &d.Ack}
	_, err = in.Token()
	for err == nil && (d.Kind == "" || d.SchemaVersion == 0 || d.Run == nil && d.Ack == nil) {
		var key json.Token
		if key, err = in.Token(); err == nil && fields[key] != nil {
			err = in.Decode(fields[key])
		} else if err == nil {
			err = in.Decode(new(json.RawMessage))
		}
		if d.SchemaVersion > fileVersion {
			return d, tooNew(d.SchemaVersion, fileVersion)
		}
	}
	if err != nil {
		return d, damaged(fmt.Errorf("it is no run and no acknowledgement: %w", err))
	} else if d.SchemaVersion < 1 || (d.Kind != runKind || d.Run == nil) && (d.Kind != ackKind || d.Ack == nil) {
		return d, damaged(errors.New("it is no run and no acknowledgement"))
	}
	return d, nil
}

func (c nameCache) readBody(r *Run) error {
	data, err := os.ReadFile(r.key)
	if err != nil {
		return err
	}
	d := document{Columns: &r.Columns}
	if err := json.Unmarshal(data, &d); err != nil {
		return damaged(err)
	}
	r.Benchmarks = make([]*Benchmark, len(d.Benchmarks))
	for i, text := range d.Benchmarks {
		if r.Benchmarks[i], err = c.parse(text); err != nil {
			return err
		}
	}
	return r.check()
}
