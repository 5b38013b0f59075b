package report

import (
	"errors"
	"fmt"
	"math"
)

// Errors that callers can tell apart with errors.Is.
var (
	ErrStructure    = errors.New("invalid report")
	ErrVersion      = errors.New("unsupported schema version")
	ErrIncompatible = errors.New("reports cannot be compared")
)

// Validate checks what every user of a report may rely on: a known version,
// unique identities and metric names, known statuses and finite values.
func (r *Report) Validate() error {
	if r.Kind != Kind {
		return fmt.Errorf("%w: kind is %q, not %q", ErrStructure, r.Kind, Kind)
	}
	if r.SchemaVersion != SchemaVersion {
		return fmt.Errorf("%w: %d (this tare knows %d)", ErrVersion, r.SchemaVersion, SchemaVersion)
	}
	seen := make(map[string]bool, len(r.Cases))
	for _, c := range r.Cases {
		id := c.ID()
		if seen[id] {
			return fmt.Errorf("%w: %s occurs twice", ErrStructure, id)
		}
		seen[id] = true
		if err := c.validate(); err != nil {
			return fmt.Errorf("%w: %s: %w", ErrStructure, id, err)
		}
	}
	return nil
}

func (c Case) validate() error {
	switch c.Status {
	case Measured, Failed, Skipped, Unmeasured:
	default:
		return fmt.Errorf("unknown status %q", c.Status)
	}
	seen := make(map[string]bool, len(c.Metrics))
	for _, m := range c.Metrics {
		if seen[m.Name] {
			return fmt.Errorf("metric %q occurs twice", m.Name)
		}
		seen[m.Name] = true
		if m.Direction != Lower && m.Direction != Higher && m.Direction != None {
			return fmt.Errorf("metric %q has the unknown direction %q", m.Name, m.Direction)
		}
		for i, s := range m.Samples {
			if math.IsNaN(s.Value) || math.IsInf(s.Value, 0) {
				return fmt.Errorf("sample %d of metric %q is %v", i+1, m.Name, s.Value)
			}
		}
	}
	return nil
}
