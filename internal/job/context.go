package job

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/report"
)

// suppliedContext joins what the user has given directly and in a file.
func suppliedContext(given report.Context, file string) (report.Context, error) {
	if err := given.Validate(); err != nil || file == "" {
		return given, err
	}
	read, err := readContext(file)
	if err != nil {
		return given, fmt.Errorf("the context file %s: %w", file, err)
	}
	given.Runner = cmp.Or(given.Runner, strings.TrimSpace(read.Runner))
	given.Environment = overlay(read.Environment, given.Environment)
	given.Provenance = overlay(read.Provenance, given.Provenance)
	return given, nil
}

// overlay returns a new map with the entries of both. Those of over win.
func overlay(under, over map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}

func readContext(file string) (c report.Context, err error) {
	data, err := textin.ReadSmallFile(file)
	if err != nil {
		return c, fmt.Errorf("%w: %w", report.ErrIO, err)
	}
	var fields map[string]json.RawMessage
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &fields)); ok {
		line := 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
		return c, fmt.Errorf("%w in line %d: %w", report.ErrSyntax, line, syntax)
	} else if fields == nil {
		return c, fmt.Errorf("%w: it is not a JSON object", report.ErrStructure)
	}
	targets := map[string]any{"runner_id": &c.Runner, "environment": &c.Environment, "provenance": &c.Provenance}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if err := settings.OneOf("key", key, slices.Sorted(maps.Keys(targets))...); err != nil {
			return c, fmt.Errorf("%w: %w", report.ErrStructure, err)
		}
		if json.Unmarshal(fields[key], targets[key]) != nil {
			return c, fmt.Errorf("%w: %s must hold only text in quotes", report.ErrStructure, key)
		}
	}
	return c, c.Validate()
}

// aloneContext is that of a report on head by itself, once the subject has described the side.
func (r *runJob) aloneContext() report.Context {
	found := r.Sides[Head].Context
	provenance := maps.Clone(found.Provenance)
	provenance.Set(report.OSKey, runtime.GOOS)
	provenance.Set(report.ArchKey, runtime.GOARCH)
	provenance.Set(report.BuildKey, Version{Build: r.Build}.extras())
	c := report.Context{
		Time: found.Time, Suite: cmp.Or(r.supplied.Suite, found.Suite), Selection: found.Selection,
		Runner: cmp.Or(strings.TrimSpace(r.supplied.Runner), found.Runner), CPU: found.CPU,
		Environment: r.supplied.Environment, Method: report.Alone,
		Provenance: overlay(provenance, r.supplied.Provenance),
	}
	version := cmp.Or(fmt.Sprintf("%.7s", c.Provenance.Commit()), "the working tree")
	if c.Provenance.IsDirty() {
		version += " with changes"
	}
	c.Label = cmp.Or(r.supplied.Label, version+" at "+c.Time.Format("2006-01-02 15:04:05 UTC"))
	return c
}
