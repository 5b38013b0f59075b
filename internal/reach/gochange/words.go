package gochange

import (
	"maps"
	"path"
	"strings"
)

// words are the elements of the paths that some code may build, and its ways to get at files.
type words struct {
	has       map[string]bool
	abilities ability
}

func newWords() *words { return &words{has: map[string]bool{}} }

func (w *words) can(anyOf ability) bool { return w.abilities&anyOf != 0 }

func (w *words) merge(other *words) {
	maps.Copy(w.has, other.has)
	w.abilities |= other.abilities
}

// wildcards make a word stand for many names, as in "%s.json" and "in-*.json".
const wildcards = "*%?"

// add splits texts that may be paths into their elements.
func (w *words) add(texts ...string) {
	for _, text := range texts {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '/' || r == '\\' || r == '=' }) {
			w.has[word] = true
			if strings.ContainsAny(word, wildcards) && path.Ext(word) != "" {
				w.has["*"+path.Ext(word)] = true
			}
		}
	}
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
		if i := strings.IndexAny(word, wildcards); i > 0 {
			word = word[:i]
		}
		if strings.HasPrefix(name, word) || strings.HasSuffix(name, word) {
			return true
		}
	}
	return false
}
