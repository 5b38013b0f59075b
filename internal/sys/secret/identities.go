package secret

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/tare-bench/tare/report"
)

// Param blanks the value of a benchmark's parameter, or of a fact that has a key.
func (b *Blanker) Param(key, value string) string {
	blanked := b.Name(value)
	if k, last := kindOf(key); blanked == value && k > doubtful && last && !isStandIn(value) && generated(value, k) {
		return Blank
	}
	return blanked
}

// identity blanks one identity, and returns the texts that it changed, as they were.
func (b *Blanker) identity(id *report.Identity) (originals string) {
	for _, text := range [...]*string{&id.Group, &id.Name} {
		if blanked := b.Name(*text); blanked != *text {
			originals += *text + "\x00"
			*text = blanked
		}
	}
	var changed []string
	for key, value := range id.Params {
		if b.Param(key, value) != value {
			changed = append(changed, key)
		}
	}
	if len(changed) > 0 {
		id.Params = maps.Clone(id.Params)
		slices.Sort(changed)
	}
	for _, key := range changed {
		originals += key + "=" + id.Params[key] + "\x00"
		id.Params[key] = b.Param(key, id.Params[key])
	}
	return originals
}

// digestOf is long enough that no two of a report's names share one.
func digestOf(originals string) string {
	sum := sha256.Sum256([]byte(originals))
	return hex.EncodeToString(sum[:12])
}

// Becomes reports whether an identity is a blanked one, or would become that, with or without a mark.
func (b *Blanker) Becomes(id, blanked report.Identity) bool {
	originals := b.identity(&id)
	if mark, isMarked := strings.CutPrefix(blanked.Name, id.Name+"#"); isMarked && originals != "" && strings.HasPrefix(digestOf(originals), mark) {
		id.Name = blanked.Name
	}
	return id.ID() == blanked.ID()
}

// A twin is an identity that was blanked, and may now equal others.
type twin struct {
	id *report.Identity
	// set is the index of the set that it is in.
	set int
	// digest is of what was blanked.
	digest string
}

// shortestMark is the number of a digest's hexadecimal digits that a name gets. Eight
// bits tell a few names apart, and are too few to confirm a guess at a password.
const shortestMark = 2

// Identities blanks sets of identities, such as the cases of two sides, so that
// those that differ within a set still do, and those that are equal in two sets still are.
//
// An identity that blanking makes equal to another of its set gets a mark at the end
// of its name, such as #3f. The mark comes from what was blanked, and not from the
// order, so that a case keeps it from run to run and is never taken for its twin.
// An identity without a twin gets none, and so stays the same when its secret is changed.
func (b *Blanker) Identities(sets ...[]*report.Identity) {
	families := map[string][]twin{}
	var untouched []twin
	for set, ids := range sets {
		for _, id := range ids {
			if originals := b.identity(id); originals != "" {
				key := id.ID()
				families[key] = append(families[key], twin{id, set, digestOf(originals)})
			} else if hasBlank(id) {
				untouched = append(untouched, twin{id: id, set: set})
			}
		}
	}
	// A saved report's names have been blanked, and marked, before.
	earlier := map[string][]int{}
	for _, t := range untouched {
		earlier[t.id.ID()] = append(earlier[t.id.ID()], t.set)
	}
	for key, family := range families {
		if needsMarks(family, earlier[key], earlier) {
			mark(family, earlier)
		}
	}
}

func hasBlank(id *report.Identity) bool {
	for _, value := range id.Params {
		if mayBeBlanked(value) {
			return true
		}
	}
	return mayBeBlanked(id.Group) || mayBeBlanked(id.Name)
}

// needsMarks takes the sets that already have the family's blanked identity.
func needsMarks(family []twin, holders []int, earlier map[string][]int) bool {
	for i, t := range family {
		if i > 0 && family[i-1].set == t.set && family[i-1].digest != t.digest || slices.Contains(holders, t.set) {
			return true
		}
		if len(earlier) > 0 && len(earlier[marked(*t.id, t.digest[:shortestMark]).ID()]) > 0 {
			return true
		}
	}
	return false
}

func marked(id report.Identity, mark string) report.Identity {
	id.Name += "#" + mark
	return id
}

// mark gives each twin the shortest start of its digest that no other has.
func mark(family []twin, earlier map[string][]int) {
	followChangedSecrets(family)
	digests := make([]string, len(family))
	for i, t := range family {
		digests[i] = t.digest
	}
	slices.Sort(digests)
	digests = slices.Compact(digests)
	for _, t := range family {
		at, _ := slices.BinarySearch(digests, t.digest)
		length := shortestMark
		for _, other := range digests[max(0, at-1):min(len(digests), at+2)] {
			for other != t.digest && other[:length] == t.digest[:length] {
				length++
			}
		}
		for len(earlier) > 0 && length < len(t.digest) && slices.Contains(earlier[marked(*t.id, t.digest[:length]).ID()], t.set) {
			length++
		}
		*t.id = marked(*t.id, t.digest[:length])
	}
}

// followChangedSecrets pairs, in their order, the twins that only one of two sides
// has, if each side has as many. The sides then differ in their secrets, not in their cases.
func followChangedSecrets(family []twin) {
	sides := map[string]int{}
	for _, t := range family {
		if t.set > 1 {
			return
		}
		sides[t.digest] |= 1 << t.set
	}
	var alone [2][]*twin
	for i, t := range family {
		if sides[t.digest] == 1<<t.set {
			alone[t.set] = append(alone[t.set], &family[i])
		}
	}
	if len(alone[0]) == len(alone[1]) {
		for i, t := range alone[0] {
			t.digest = alone[1][i].digest
		}
	}
}
