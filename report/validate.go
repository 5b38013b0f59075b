package report

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Errors that callers can tell apart with errors.Is.
var (
	ErrIO           = errors.New("cannot read")
	ErrSyntax       = errors.New("syntax error")
	ErrStructure    = errors.New("invalid content")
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
	if err := r.Context.Validate(); err != nil {
		return err
	}
	seen := make(map[string]bool, len(r.Cases))
	for i := range r.Cases {
		c := &r.Cases[i]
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

func (c *Case) validate() error {
	switch c.Status {
	case Measured, Failed, Skipped, Unmeasured, Unaffected:
	default:
		return fmt.Errorf("unknown status %q", c.Status)
	}
	seen := make(map[string]bool, len(c.Metrics))
	for i := range c.Metrics {
		m := &c.Metrics[i]
		if seen[m.Name] {
			return fmt.Errorf("metric %q occurs twice", m.Name)
		}
		seen[m.Name] = true
		if m.Direction != Lower && m.Direction != Higher && m.Direction != None {
			return fmt.Errorf("metric %q has the unknown direction %q", m.Name, m.Direction)
		}
		if err := errors.Join(m.Samples.validate(), m.Summary.validate()); err != nil {
			return fmt.Errorf("metric %q: %w", m.Name, err)
		}
	}
	return nil
}

func (s *Samples) validate() error {
	for _, n := range []int{len(s.Weight), len(s.Iterations), len(s.Instance), len(s.Trial), len(s.Process), len(s.Batch), len(s.Round), len(s.Layout)} {
		if n != 0 && n != len(s.Value) {
			return fmt.Errorf("it has %d values, but a column of %d", len(s.Value), n)
		}
	}
	if i := slices.IndexFunc(s.Value, notFinite); i >= 0 {
		return fmt.Errorf("sample %d is %v", i+1, s.Value[i])
	}
	if i := slices.Index(s.Weight, 0); i >= 0 {
		return fmt.Errorf("sample %d has a weight of 0", i+1)
	}
	return nil
}

func (s *Summary) validate() error {
	if s == nil {
		return nil
	}
	if s.Median == nil && s.Mean == nil {
		return errors.New("its summary has neither a median nor a mean")
	}
	for i, x := range []*float64{s.Median, s.Mean, s.SD, s.Error} {
		if x != nil && (notFinite(*x) || i >= 2 && *x < 0) {
			return fmt.Errorf("its summary holds %v", *x)
		}
	}
	return nil
}

// notFinite also refuses what is too large to be squared.
func notFinite(x float64) bool { return !(math.Abs(x) < 1e150) }
