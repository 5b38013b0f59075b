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

// Renamed returns the tests with some identifiers replaced. Lines keep their numbers.
func (t *Tests) Renamed(names map[string]string) *Tests {
	return t.rewritten(func(f *file) []byte {
		var source []byte
		copied := 0
		for l := range lexemes(f.source) {
			if name, ok := names[l.text]; ok && l.kind == token.IDENT {
				source = append(source, f.source[copied:l.offset]...)
				source = append(source, name...)
				copied = l.offset + len(l.text)
			}
		}
		return append(source, f.source[copied:]...)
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
