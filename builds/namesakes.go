package builds

import (
	"slices"
	"strings"
	"unicode"
)

// family is the item and name that the input gave a case. Namesakes are the cases of one family.
func (c Case) family() Test {
	if c.Origin != nil && c.Origin.Item != "" {
		return Test{c.Origin.Item, c.Name}
	}
	return c.Test
}

// familySizes has each family in which some cube labels a case, with the most cases that one cube has of it.
// The cases of other families need no pairing: their names are enough.
type familySizes map[Test]int

func (s familySizes) add(cases []Case) {
	counts := map[Test]int{}
	for _, c := range cases {
		if c.family() != c.Test {
			counts[c.family()]++
		}
	}
	for _, c := range cases {
		if c.family() == c.Test && counts[c.Test] > 0 {
			counts[c.Test]++
		}
	}
	for family, n := range counts {
		s[family] = max(s[family], n)
	}
}

// A namesake is a case that is paired with another build's by its origin.
type namesake struct {
	Test
	origin *Origin
	facts  *CaseFacts
	// trail is set only for an index.
	trail *trail
}

// namesakes returns a cube's cases of the families.
func (s familySizes) namesakes(f Facts) map[Test][]*namesake {
	families := map[Test][]*namesake{}
	for len(s) > 0 && len(f.Cases) > 0 {
		c := f.Cases[0]
		facts := f.take(c.Test)
		family := c.family()
		switch size := s[family]; {
		case size > 1 && c.Origin == nil:
			for _, share := range facts.split(size) {
				families[family] = append(families[family], &namesake{Test: c.Test, facts: share})
			}
		case size > 0:
			families[family] = append(families[family], &namesake{Test: c.Test, origin: c.Origin, facts: facts})
		}
	}
	return families
}

// split makes up to n cases of the attempts of one. A cube without origins has namesakes as such attempts.
func (f *CaseFacts) split(n int) []*CaseFacts {
	var firsts, others []*CaseFacts
	seen := map[Status]bool{}
	asserts := f.Asserts
	for i, a := range f.Actions {
		if a.Status == Fail && f.Status != Fail {
			continue // a retry made up for it
		}
		share := &CaseFacts{Status: a.Status, Actions: []Action{a}}
		if a.FailKind == "failure" && a.Message == "" && len(asserts) > 0 {
			share.Asserts, asserts = asserts[:1], asserts[1:]
		}
		if len(f.Telemetry) == len(f.Actions) {
			share.Telemetry = f.Telemetry[i : i+1]
		}
		// Of more attempts than tests some are repeats, and each status is kept before those are.
		if seen[a.Status] {
			others = append(others, share)
		} else {
			firsts = append(firsts, share)
		}
		seen[a.Status] = true
	}
	slices.SortFunc(firsts, func(a, b *CaseFacts) int { return strings.Compare(string(a.Status), string(b.Status)) })
	shares := append(firsts, others...)
	if len(shares) < 2 || !seen[f.Status] {
		return []*CaseFacts{f}
	}
	return shares[:min(n, len(shares))]
}

// A matching finds, for the later build's cases of one family, those of the earlier build.
type matching struct {
	// before and after are still without a partner.
	before, after []*namesake
	partners      map[*namesake]*namesake
}

// match returns the partner of each case in after that has one. It goes from
// the surest evidence to the weakest, so that no namesake takes another's partner.
func match(before, after []*namesake) map[*namesake]*namesake {
	m := &matching{slices.Clone(before), slices.Clone(after), map[*namesake]*namesake{}}
	m.pairBy(func(o Origin) Origin {
		o.Item = ""
		return o
	})
	if len(m.before) == 0 || len(m.after) == 0 {
		return m.partners
	}
	// What only one build has in its origins is a date, a build number, a workspace or the like.
	early, late := vocabulary(m.before), vocabulary(m.after)
	shared := func(text string) string {
		kept := slices.DeleteFunc(words(text), func(word string) bool { return !early[word] || !late[word] })
		return strings.Join(kept, " ")
	}
	m.pairBy(func(o Origin) Origin {
		return Origin{Scope: o.Scope, Suite: shared(o.Suite), File: shared(o.File), Host: shared(o.Host), Job: shared(o.Job)}
	})
	m.pairBy(func(o Origin) Origin { return Origin{Scope: o.Scope} })
	// A case without an origin may be any of the others.
	m.pairAlike(withoutOrigin(m.before), m.after)
	m.dropPaired()
	m.pairAlike(m.before, withoutOrigin(m.after))
	return m.partners
}

// pairBy pairs cases whose origins have the same key.
func (m *matching) pairBy(key func(Origin) Origin) {
	groups := map[Origin][2][]*namesake{}
	for side, cases := range [][]*namesake{m.before, m.after} {
		for _, c := range cases {
			if c.origin != nil {
				k := key(*c.origin)
				group := groups[k]
				group[side] = append(group[side], c)
				groups[k] = group
			}
		}
	}
	for _, group := range groups {
		m.pairAlike(group[0], group[1])
	}
	m.dropPaired()
}

// pairAlike pairs cases that nothing tells apart. Those of one status go together,
// so that their order is no change, and one failure more is a new one.
func (m *matching) pairAlike(before, after []*namesake) {
	waiting := map[Status][]*namesake{}
	for _, c := range before {
		waiting[c.facts.Status] = append(waiting[c.facts.Status], c)
	}
	take := func(c *namesake, status Status) {
		if queue := waiting[status]; len(queue) > 0 && m.partners[c] == nil {
			m.partners[c] = queue[0]
			waiting[status] = queue[1:]
		}
	}
	for _, c := range after {
		take(c, c.facts.Status)
	}
	for _, status := range []Status{Pass, Fail, Skip} {
		for _, c := range after {
			take(c, status)
		}
	}
}

func (m *matching) dropPaired() {
	paired := map[*namesake]bool{}
	for late, early := range m.partners {
		paired[late] = true
		paired[early] = true
	}
	isPaired := func(c *namesake) bool { return paired[c] }
	m.before = slices.DeleteFunc(m.before, isPaired)
	m.after = slices.DeleteFunc(m.after, isPaired)
}

func withoutOrigin(cases []*namesake) []*namesake {
	return slices.DeleteFunc(slices.Clone(cases), func(c *namesake) bool { return c.origin != nil })
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func vocabulary(cases []*namesake) map[string]bool {
	known := map[string]bool{}
	for _, c := range cases {
		if o := c.origin; o != nil {
			for _, word := range words(o.Suite + " " + o.File + " " + o.Host + " " + o.Job) {
				known[word] = true
			}
		}
	}
	return known
}
