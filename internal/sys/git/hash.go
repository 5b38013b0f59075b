package git

import "regexp"

var hash = regexp.MustCompile(`^[0-9a-f]{7,64}$`)

// IsHash reports whether id could be a commit's hash, whole or abbreviated.
func IsHash(id string) bool { return hash.MatchString(id) }
