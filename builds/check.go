package builds

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
)

var (
	digest    = regexp.MustCompile(`^[0-9a-f]{64}$`)
	failKinds = []string{"failure", "error", "panic", "timeout", "incomplete", "build", "package"}
)

// check reports the first breach of the cube's format.
func (c *Cube) check() error {
	switch b := c.Build; {
	case !digest.MatchString(b.InventorySHA256) || !digest.MatchString(b.SuiteSHA256):
		return errors.New("build.inventory_sha256 and build.suite_sha256 must each be 64 lower-case hexadecimal digits")
	case b.ReportMode != "default" && b.ReportMode != "golden":
		return fmt.Errorf("build.report_mode is %q, not default or golden", b.ReportMode)
	}
	places := make(map[string]int, len(c.Facts.Cases))
	for i, row := range c.Facts.Cases {
		if err := c.Facts.checkCase(i, places); err != nil {
			return fmt.Errorf("facts.cases[%d] %w", i, err)
		}
		places[row.ID] = i
	}
	for _, err := range []error{
		checkRows("actions", c.Facts.Actions, places), checkRows("asserts", c.Facts.Asserts, places), checkRows("telemetry", c.Facts.Telemetry, places),
	} {
		if err != nil {
			return err
		}
	}
	if m := c.Facts.measures(); m != c.Measures {
		return fmt.Errorf("its measures are not the counts of its rows: case_pass %d, case_fail %d, case_skip %d, action_fail %d, assert_fail %d",
			m.CasePass, m.CaseFail, m.CaseSkip, m.ActionFail, m.AssertFail)
	}
	return nil
}

func (f *Facts) checkCase(i int, earlier map[string]int) error {
	row := f.Cases[i]
	if _, seen := earlier[row.ID]; seen {
		return fmt.Errorf("repeats the case_id %q", row.ID)
	} else if row.ID == "" || !row.named() {
		return errors.New("needs a case_id, an item_id and a test_name")
	} else if i > 0 && f.Cases[i-1].compare(row.Test) >= 0 {
		return fmt.Errorf("(%q, %q) is repeated, or out of bytewise order", row.Item, row.Name)
	}
	return checkStatus(row.Status, Pass, Fail, Skip)
}

func (t Test) named() bool { return t.Item != "" && t.Name != "" }

func checkStatus(s Status, allowed ...Status) error {
	if !slices.Contains(allowed, s) {
		return fmt.Errorf("has the status %q, not one of %v", s, slices.Clone(allowed))
	}
	return nil
}

// A child is a row that belongs to a case.
type child interface {
	owner() string
	check() error
}

func checkRows[R child](table string, rows []R, places map[string]int) error {
	last := 0
	for i, row := range rows {
		place, known := places[row.owner()]
		err := row.check()
		if !known {
			err = fmt.Errorf("names the unknown case %q", row.owner())
		} else if place < last {
			err = errors.New("does not follow the order of the cases")
		}
		if err != nil {
			return fmt.Errorf("facts.%s[%d] %w", table, i, err)
		}
		last = place
	}
	return nil
}

func (a Action) owner() string    { return a.Case }
func (a Assert) owner() string    { return a.Case }
func (t Telemetry) owner() string { return t.Case }

func (a Action) check() error {
	switch {
	case a.Name == "":
		return errors.New("names no action")
	case a.FailKind != "" && a.Status != Fail:
		return errors.New("has a fail_kind, but did not fail")
	case a.FailKind != "" && !slices.Contains(failKinds, a.FailKind):
		return fmt.Errorf("has the fail_kind %q, not one of %v", a.FailKind, failKinds)
	}
	return checkStatus(a.Status, Pass, Fail, Skip)
}

func (a Assert) check() error { return checkStatus(a.Status, Pass, Fail) }

func (t Telemetry) check() error {
	switch {
	case t.Name == "":
		return errors.New("has no name")
	case t.Kind == scalar && t.Value != nil && finite(*t.Value) && t.Values == nil:
	case t.Kind == vector && t.Value == nil && len(t.Values) > 0 && !slices.ContainsFunc(t.Values, func(x float64) bool { return !finite(x) }):
	default:
		return errors.New("is neither a scalar with a finite value nor a vector with finite values")
	}
	return nil
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
