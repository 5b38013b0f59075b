package gochange

import (
	"maps"
	"path"
	"strings"
)

// words are the elements of the paths that some code may build, and its ways to get at files.
type words struct {
	has map[string]bool
	// next has what follows each word in its paths. It is "" where anything may.
	next      map[string]map[string]bool
	abilities ability
}

func newWords() *words { return &words{has: map[string]bool{}, next: map[string]map[string]bool{}} }

func (w *words) can(anyOf ability) bool { return w.abilities&anyOf != 0 }

func (w *words) merge(other *words) {
	maps.Copy(w.has, other.has)
	w.abilities |= other.abilities
	for word, followers := range other.next {
		for follower := range followers {
			w.addNext(word, follower)
		}
	}
}

func (w *words) addNext(word, follower string) {
	if w.next[word] == nil {
		w.next[word] = map[string]bool{}
	}
	w.next[word][follower] = true
}

// wildcards make a word stand for many names, as in "%s.json" and "in-*.json".
const wildcards = "*%?"

// add splits texts that may be paths into their elements.
func (w *words) add(texts ...string) {
	for _, text := range texts {
		elements := strings.FieldsFunc(text, func(r rune) bool { return r == '/' || r == '\\' || r == '=' })
		for i, word := range elements {
			w.has[word] = true
			if i+1 < len(elements) {
				w.addNext(word, fixedStart(elements[i+1]))
			} else {
				w.addNext(word, "")
			}
			if strings.ContainsAny(word, wildcards) && path.Ext(word) != "" {
				w.has["*"+path.Ext(word)] = true
			}
		}
	}
}

// fixedStart is the part of a word with which all that it stands for begins.
func fixedStart(word string) string {
	if i := strings.IndexAny(word, wildcards+"[{$ "); i >= 0 {
		return word[:i]
	}
	return strings.TrimRight(word, ".")
}

// leadsTo reports whether a path that begins in one of a file's folders could go on to that file.
func (w *words) leadsTo(file string) bool {
	elements := strings.Split(file, "/")
	for i, folder := range elements[:len(elements)-1] {
		for follower := range w.next[folder] {
			if strings.HasPrefix(elements[i+1], follower) {
				return true
			}
		}
	}
	return false
}

// addFile takes the whole path of a file, which says nothing of the other files in its folders.
func (w *words) addFile(file string) {
	w.has[path.Base(file)] = true
	if strings.Contains(file, "..") {
		w.has[".."] = true
	}
}

// names reports whether the words have a file's name, or a pattern for its extension.
func (w *words) names(name string) bool {
	extension := path.Ext(name)
	if w.has[name] || extension == "" {
		return w.has[name]
	}
	return w.has["*"+extension] || w.has[extension] && (w.can(lists) || w.has[strings.TrimSuffix(name, extension)])
}

// hasPartOf reports whether some word could be the start or the end of a name that is put together.
func (w *words) hasPartOf(name string) bool {
	for word := range w.has {
		if start := fixedStart(word); start != "" && strings.HasPrefix(name, start) || strings.HasSuffix(name, word) {
			return true
		}
	}
	return false
}
