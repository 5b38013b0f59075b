// Package costs remembers, in .tare, what each top-level benchmark takes to measure.
//
// The figures only guide the plan of the next run, which finds them anew, so a
// file that cannot be read counts as empty.
package costs

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/sys/atomicfile"
	"github.com/tare-bench/tare/internal/sys/saved"
)

const kind, schemaVersion = "tare.costs", 1

// A Table has seconds on one lane, by group and then by name.
type Table map[string]map[string]float64

type document struct {
	Kind          string `json:"kind"`
	SchemaVersion int    `json:"schema_version"`
	Seconds       Table  `json:"seconds"`
}

func path(root string) string { return filepath.Join(root, ".tare", "costs.json") }

// Of returns a benchmark's cost, or 0.
func (t Table) Of(group, name string) time.Duration {
	const day = 24 * 60 * 60 // bounds a figure that was edited by hand
	return time.Duration(max(0, min(day, t[group][name])) * float64(time.Second))
}

// Load returns the costs of the repository at root.
func Load(root string) Table {
	var d document
	data, err := os.ReadFile(path(root))
	if err != nil || json.Unmarshal(data, &d) != nil || d.Kind != kind || d.SchemaVersion != schemaVersion || d.Seconds == nil {
		return Table{}
	}
	return d.Seconds
}

// Save adds a run's costs to those that are there.
func Save(root string, costs map[engine.Key]time.Duration) error {
	table := Load(root)
	for key, cost := range costs {
		if table[key.Group] == nil {
			table[key.Group] = map[string]float64{}
		}
		table[key.Group][key.Name] = cost.Round(time.Millisecond).Seconds()
	}
	data, err := json.MarshalIndent(document{kind, schemaVersion, table}, "", "  ")
	if err != nil {
		return err
	}
	if err := saved.Prepare(root); err != nil {
		return err
	}
	return atomicfile.Write(path(root), append(data, '\n'))
}
