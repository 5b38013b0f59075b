package gosrc

import (
	"path/filepath"
	"slices"
)

// startUp names the functions that run before any benchmark.
var startUp = []string{"TestMain", "init"}

// Imports lists the paths that the test files import.
func (t *Tests) Imports() []string {
	var paths []string
	for _, f := range t.files {
		for _, imp := range f.imports {
			paths = append(paths, imp.names[1])
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Files returns the test files' contents by base name.
func (t *Tests) Files() map[string][]byte {
	files := map[string][]byte{}
	for _, f := range t.files {
		files[filepath.Base(f.path)] = f.source
	}
	return files
}

// packageName is that of the first file with a benchmark.
func (t *Tests) packageName() string {
	i := slices.IndexFunc(t.files, func(f *file) bool { return benchmarkLine.Match(f.source) })
	if i < 0 {
		return ""
	}
	return t.files[i].packageName
}

// Extract is like Files, but blanks out all that the given benchmarks do not
// need, so that a test of a new function cannot keep them from compiling
// against older code. Lines keep their numbers. packageNames maps each import
// path to its package's name.
func (t *Tests) Extract(benchmarks []string, packageNames map[string]string) map[string][]byte {
	keep := t.reach(slices.Concat(benchmarks, startUp)...)
	files, name := map[string][]byte{}, t.packageName()
	for _, f := range t.files {
		needed := slices.ContainsFunc(f.benchmarks, func(name string) bool { return slices.Contains(benchmarks, name) }) ||
			slices.ContainsFunc(f.declarations, func(d *declaration) bool { return keep[d] }) ||
			slices.ContainsFunc(f.imports, func(imp *declaration) bool { return imp.names[0] == "_" })
		// Even its package clause may be wrong.
		if !needed && name != "" {
			files[filepath.Base(f.path)] = []byte("package " + name + "\n")
			continue
		}
		source := slices.Clone(f.source)
		blank := func(d *declaration) {
			for i := d.start; i < d.end; i++ {
				if source[i] != '\n' {
					source[i] = ' '
				}
			}
		}
		var kept []*declaration
		for _, d := range f.declarations {
			if keep[d] {
				kept = append(kept, d)
			} else {
				blank(d)
			}
		}
		for _, imp := range f.imports {
			name := imp.names[0]
			if name == "" {
				name = packageNames[imp.names[1]]
			}
			needed := slices.ContainsFunc(kept, func(d *declaration) bool { return name == "." || d.uses[name+"."] })
			if name != "_" && !needed {
				blank(imp)
			}
		}
		files[filepath.Base(f.path)] = source
	}
	return files
}
