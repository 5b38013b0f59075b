package builds

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/tare-bench/tare/internal/input/limit"
)

// A trail is one of several namesakes across builds.
type trail struct {
	// latest is the test in the latest build that had it.
	latest  *namesake
	history []byte
}

// A follower finds the trails in a folder of cubes.
type follower struct {
	sizes familySizes
	// paths are the cubes, in the order of a history's letters. files has each build's place among them.
	paths  []string
	files  map[string]int
	tally  *limit.Tally
	trails map[Test][]*trail
}

// follow reads the cubes, each after the build before it, since a namesake is known only by pairing.
func (f *follower) follow(l *lineage) error {
	// A build's namesakes are kept until the last build that is paired with it.
	previous, uses := make([]int, len(l.builds)), make([]int, len(l.builds))
	for i, b := range l.order[1:] {
		previous[b] = l.order[i]
		if len(l.before[b]) > 0 {
			previous[b] = l.before[b][0]
		}
		uses[previous[b]]++
	}
	kept := map[int]map[Test][]*namesake{}
	for _, b := range l.order {
		place := f.files[l.builds[b].ID]
		cube, err := ReadCube(f.paths[place])
		if err != nil {
			return err
		}
		families := f.sizes.namesakes(cube.Facts)
		for family, cases := range families {
			if err := f.extend(family, kept[previous[b]][family], cases, place); err != nil {
				return refuse(codeCubeShape, "%s: %v", f.paths[place], err)
			}
		}
		if b != l.order[0] {
			uses[previous[b]]--
		}
		kept[b] = families
		maps.DeleteFunc(kept, func(b int, _ map[Test][]*namesake) bool { return uses[b] == 0 })
	}
	return nil
}

// extend adds one build's cases of a family to the trails. before has those of the build before it.
func (f *follower) extend(family Test, before, cases []*namesake, place int) (err error) {
	// The first matching is that of the pair's own comparison. What it leaves may be a test that comes back.
	partners := match(before, cases)
	if len(partners) < len(cases) {
		left := slices.DeleteFunc(slices.Clone(cases), func(c *namesake) bool { return partners[c] != nil })
		maps.Copy(partners, match(lacking(f.trails[family], before), left))
	}
	for _, c := range cases {
		if partner := partners[c]; partner != nil {
			c.trail = partner.trail
		} else {
			c.trail = &trail{history: bytes.Repeat([]byte{absent}, len(f.paths))}
			f.trails[family] = append(f.trails[family], c.trail)
			err = cmp.Or(err, f.tally.Add(limit.Memory, historySize(c.Test, len(f.paths))))
			// The family has been counted as one test.
			if len(f.trails[family]) > 1 {
				err = cmp.Or(err, f.tally.Add(limit.Tests, 1))
			}
		}
		c.trail.history[place] = letterOf(c.facts)
		c.trail.latest = c
		// The rows would keep the whole cube in memory.
		c.facts = &CaseFacts{Status: c.facts.Status}
	}
	return err
}

// lacking returns the tests that a build with these cases does not have.
func lacking(trails []*trail, cases []*namesake) (gone []*namesake) {
	present := map[*trail]bool{}
	for _, c := range cases {
		present[c.trail] = true
	}
	for _, t := range trails {
		if !present[t] {
			gone = append(gone, t.latest)
		}
	}
	return gone
}

// replace puts the trails in place of their families' histories.
func (f *follower) replace(histories map[Test][]byte) {
	maps.DeleteFunc(histories, func(family Test, _ []byte) bool { return f.sizes[family] > 0 })
	names := distinctNames{}
	for test := range histories {
		names.claim(test)
	}
	for _, family := range slices.SortedFunc(maps.Keys(f.trails), Test.compare) {
		for _, t := range f.trails[family] {
			histories[names.claim(t.latest.Test)] = t.history
		}
	}
}
