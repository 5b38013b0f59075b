package report

import "slices"

// Gates reports whether a case with these tags is a measurement, and so can
// fail a gate. It is unless it has the tag "perspective" or "diagnostic".
func Gates(tags []string) bool {
	return !slices.Contains(tags, "perspective") && !slices.Contains(tags, "diagnostic")
}
