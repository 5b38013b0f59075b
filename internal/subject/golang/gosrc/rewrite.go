package gosrc

import (
	"bytes"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// rewritten returns the tests with each file's source passed through edit.
func (t *Tests) rewritten(edit func(*file) []byte) *Tests {
	var files []*file
	for _, f := range t.files {
		files = append(files, &file{path: f.path, source: edit(f)})
	}
	return parse(files)
}

// replacing returns the tests with some tokens written anew. Lines keep their numbers.
func (t *Tests) replacing(replacement func(lexeme) string) *Tests {
	return t.rewritten(func(f *file) []byte {
		var source []byte
		copied := 0
		for l := range lexemes(f.source) {
			if text := replacement(l); text != "" {
				source = append(source, f.source[copied:l.offset]...)
				source = append(source, text...)
				copied = l.offset + len(l.text)
			}
		}
		return append(source, f.source[copied:]...)
	})
}

// Renamed returns the tests with some identifiers replaced.
func (t *Tests) Renamed(names map[string]string) *Tests {
	return t.replacing(func(l lexeme) string { return names[l.text] })
}

// Rebased returns the tests of one folder with their paths such as "../testdata" as they would read in another.
func (t *Tests) Rebased(from, to string) *Tests {
	return t.replacing(func(l lexeme) string {
		text, err := strconv.Unquote(l.text)
		if l.kind != token.STRING || err != nil || !strings.HasPrefix(text, "../") || from == to {
			return ""
		}
		moved, err := filepath.Rel(to, filepath.Join(from, text))
		if err != nil {
			return ""
		}
		if strings.HasSuffix(text, "/") {
			moved += "/"
		}
		return strconv.Quote(filepath.ToSlash(moved))
	})
}

// With returns the tests with other sources for some files, by their base names.
func (t *Tests) With(sources map[string][]byte) *Tests {
	return t.rewritten(func(f *file) []byte {
		if source, ok := sources[filepath.Base(f.path)]; ok {
			return source
		}
		return f.source
	})
}

// A Place is where a package lies, and what it is called.
type Place struct{ ImportPath, Name string }

// Moved returns the tests of one package as they would read in another. Lines keep their numbers.
func (t *Tests) Moved(from, to Place) *Tests {
	return t.rewritten(func(f *file) []byte {
		source := f.source
		// From the end, so that an edit leaves the earlier offsets as they are.
		for _, imp := range slices.Backward(f.imports) {
			if imp.names[1] != from.ImportPath {
				continue
			}
			spec := strconv.Quote(to.ImportPath)
			if imp.names[0] == "" {
				spec = from.Name + " " + spec
			}
			text := bytes.Replace(source[imp.start:imp.end], []byte(strconv.Quote(from.ImportPath)), []byte(spec), 1)
			source = slices.Concat(source[:imp.start], text, source[imp.end:])
		}
		if f.packageName == "" {
			return source
		}
		name := to.Name
		if strings.HasSuffix(f.packageName, "_test") {
			name += "_test"
		}
		return slices.Concat(source[:f.packageEnd-len(f.packageName)], []byte(name), source[f.packageEnd:])
	})
}
