package gosrc

import (
	"cmp"
	"go/token"
	"maps"
	"slices"
	"strings"
)

// Code has the declarations of files that are no tests, by name. A method is under its own.
type Code map[string][]*declaration

// ReadCode indexes the code that benchmarks measure.
func ReadCode(paths []string) (Code, error) {
	all, err := Read(paths)
	if err != nil {
		return nil, err
	}
	code := Code{}
	for _, f := range all.files {
		for _, d := range f.declarations {
			names := d.names
			if method, ok := all.methods[d]; ok {
				names = []string{method}
			}
			for _, name := range names {
				code[name] = append(code[name], d)
			}
		}
	}
	return code, nil
}

// A Likeness is what tells a benchmark from others once its name or its package has changed.
type Likeness struct {
	name string
	// shape is that of its own code and its helpers'.
	shape shape
	// used has all names in that code. subjects has those that the code under test declares.
	used     map[string]bool
	subjects map[string]shape
	// numbers and strings are its literals, which choose the size and kind of its input.
	numbers, strings map[string]bool
	// changed has the declarations of all changed files on its side.
	changed Code
}

// Likeness describes a benchmark. own is its package's code, and changed that of the files that the change touches.
func (t *Tests) Likeness(benchmark string, own, changed Code) *Likeness {
	reached := t.reach(benchmark)
	l := &Likeness{
		name: benchmark, shape: shape{}, used: usedBy(reached), subjects: map[string]shape{},
		numbers: map[string]bool{}, strings: map[string]bool{}, changed: changed,
	}
	for d := range reached {
		l.shape.add(d, benchmark)
		for word := range d.lexemes() {
			switch word.kind {
			case token.INT, token.FLOAT:
				// A 0 comes and goes with the form of a loop.
				if word.text != "0" {
					l.numbers[word.text] = true
				}
			case token.STRING:
				l.strings[word.text] = true
			}
		}
	}
	for name := range l.used {
		declarations := own[name]
		if len(declarations) == 0 {
			declarations = changed[name]
		}
		if len(declarations) == 0 || name == "_" {
			continue
		}
		l.subjects[name] = shape{}
		for _, d := range declarations {
			l.subjects[name].add(d, name)
		}
	}
	return l
}

// alike is the similarity from which two pieces of code count as versions of one. It is git's default for a renamed file.
const alike = 0.5

// nearlyEqual leaves room for a package's name before a call or two.
const nearlyEqual = 0.9

// Resemblance scores how surely head's benchmark is base's under another name or
// in another package. It is 0 if it is not. relatives says that the packages are
// one, or have one name; otherwise it must be nearly untouched, or measure code that is alike.
func Resemblance(base, head *Likeness, relatives bool) float64 {
	ownCode := similarity(base.shape, head.shape)
	if ownCode < alike {
		return 0
	}
	sameName := base.name == head.name
	if !sameName && !subset(base.numbers, head.numbers) {
		return 0
	}
	lost, gained := base.subjectsNotIn(head), head.subjectsNotIn(base)
	oldNames, newNames := renamedSubjects(base, head, lost, gained)
	var measuredCode float64
	switch {
	case len(oldNames) > 0 && len(newNames) > 0:
		measuredCode = similarity(base.shapeOf(oldNames), head.shapeOf(newNames))
		related := extends(oldNames, newNames) || sameName && relatives
		if measuredCode < alike && !related {
			return 0
		}
	// It may have gained something new, such as the type that its function is now a method of.
	case !sameName && (len(lost) > 0 || len(gained) > len(newNames) || !subset(base.strings, head.strings)):
		return 0
	default:
		shared := base.subjectsSharedWith(head)
		measuredCode = similarity(base.shapeOf(shared), head.shapeOf(shared))
		untouched := sameName && ownCode >= nearlyEqual
		if measuredCode < alike && !relatives && !untouched || !sameName && len(gained) > 0 && len(shared) == 0 {
			return 0
		}
	}
	return ownCode + measuredCode + similarity(spelling(base.name), spelling(head.name))
}

// OldNames maps the names that the change has given to what a benchmark measures, to those that base has for it.
func OldNames(base, head *Likeness) map[string]string {
	oldNames, newNames := renamedSubjects(base, head, base.subjectsNotIn(head), head.subjectsNotIn(base))
	slices.Sort(oldNames)
	slices.Sort(newNames)
	names := map[string]string{}
	if len(oldNames) != len(newNames) {
		return names
	}
	for _, name := range newNames {
		score := func(old string) float64 {
			return similarity(base.subjects[old], head.subjects[name]) + similarity(spelling(old), spelling(name))
		}
		best := slices.MaxFunc(oldNames, func(a, b string) int { return cmp.Compare(score(a), score(b)) })
		names[name] = best
		oldNames = slices.DeleteFunc(oldNames, func(old string) bool { return old == best })
	}
	return names
}

// SameNumbers reports whether two versions of a benchmark have the same literals to choose their inputs' sizes by.
func SameNumbers(base, head *Tests, benchmark string) bool {
	return maps.Equal(base.Likeness(benchmark, nil, nil).numbers, head.Likeness(benchmark, nil, nil).numbers)
}

// renamedSubjects picks the lost names that head no longer has, and the gained ones that base does not have yet.
func renamedSubjects(base, head *Likeness, lost, gained []string) (oldNames, newNames []string) {
	for _, name := range gained {
		if len(head.changed[name]) > len(base.changed[name]) {
			newNames = append(newNames, name)
		}
	}
	// An old name is often kept for a while, as a call of the new one.
	forwards := func(d *declaration) bool {
		return slices.ContainsFunc(newNames, func(name string) bool { return d.uses[name] })
	}
	for _, name := range lost {
		if len(head.changed[name]) < len(base.changed[name]) || slices.ContainsFunc(head.changed[name], forwards) {
			oldNames = append(oldNames, name)
		}
	}
	return oldNames, newNames
}

// extends reports a new name that holds an old one or is held by it, as with Parse and ParseBytes.
func extends(oldNames, newNames []string) bool {
	for _, before := range oldNames {
		for _, after := range newNames {
			before, after := strings.ToLower(before), strings.ToLower(after)
			if strings.Contains(after, before) || strings.Contains(before, after) {
				return true
			}
		}
	}
	return false
}

func (l *Likeness) subjectsNotIn(other *Likeness) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(l.subjects)), func(name string) bool { return other.used[name] })
}

func (l *Likeness) subjectsSharedWith(other *Likeness) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(l.subjects)), func(name string) bool { return other.subjects[name] == nil })
}

func (l *Likeness) shapeOf(subjects []string) shape {
	all := shape{}
	for _, name := range subjects {
		for pair, count := range l.subjects[name] {
			all[pair] += count
		}
	}
	return all
}

func subset(part, whole map[string]bool) bool {
	for item := range part {
		if !whole[item] {
			return false
		}
	}
	return true
}

// A shape counts the pairs of neighbouring tokens in some code.
type shape map[[2]string]int

// add counts a declaration, in which ownName stands for any name.
func (s shape) add(d *declaration, ownName string) {
	previous := ""
	for word := range d.lexemes() {
		if word.text == ownName {
			word.text = ""
		}
		s[[2]string{previous, word.text}]++
		previous = word.text
	}
}

// spelling is the shape of a name's letters.
func spelling(name string) shape {
	s, previous := shape{}, ""
	for _, letter := range strings.TrimPrefix(name, "Benchmark") {
		s[[2]string{previous, string(letter)}]++
		previous = string(letter)
	}
	return s
}

// similarity is the Dice coefficient: 0 with nothing in common, and 1 for equal shapes.
func similarity(a, b shape) float64 {
	common, total := 0, 0
	for pair, count := range a {
		common += min(count, b[pair])
		total += count
	}
	for _, count := range b {
		total += count
	}
	if total == 0 {
		return 1
	}
	return 2 * float64(common) / float64(total)
}
