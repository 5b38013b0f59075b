// Package dotted compares names such as "org.shop.Cart" with the shorter forms in which harnesses print them.
package dotted

import (
	"slices"
	"strings"
)

// Shortens reports whether a dotted name is the end of another. JMH prints only the initials of packages.
func Shortens(short, full string) bool {
	if short == "" {
		return true
	}
	parts, fullParts := strings.Split(short, "."), strings.Split(full, ".")
	if len(parts) > len(fullParts) {
		return false
	}
	return slices.EqualFunc(parts, fullParts[len(fullParts)-len(parts):], func(part, fullPart string) bool {
		isInitial := len(part) == 1 && part == strings.ToLower(part)
		return part == fullPart || isInitial && strings.HasPrefix(fullPart, part)
	})
}
