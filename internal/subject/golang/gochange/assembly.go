package gochange

import (
	"crypto/sha256"
	"hash"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/scanner"
	"unicode"
)

// An assembly is what a package's .s files define, with their macros and headers taken into account.
type assembly struct {
	// symbols are keyed as nodes are: "f" for ·f, and "table<>" for a name that Go code cannot see.
	symbols map[string]*symbol
	// foreign are the symbols of other packages that it names, such as "runtime.memmove".
	foreign []string
	// incomplete says that it includes a header that was not found.
	incomplete bool
}

// A symbol is a function or a piece of data.
type symbol struct {
	sum hash.Hash
	// names has every identifier in it and in its macros, in the form of assembly.symbols' keys.
	names map[string]bool
	// shared says that other packages may use it in a way that no import shows.
	shared bool
}

// private ends the key of a name that is not a Go declaration's.
const private = "<>"

// toolchainHeaders come with the toolchain, or are made from the package's Go code.
var toolchainHeaders = strings.Fields("textflag.h funcdata.h go_asm.h asm_amd64.h asm_ppc64x.h asm_riscv64.h")

// deepestInclude stops a header that includes itself.
const deepestInclude = 20

// assembly reads the package's assembly once. With cgo the C compiler gets those files, and they count as C.
func (p *pkg) assembly() *assembly {
	if p.assembled != nil {
		return p.assembled
	}
	a := &assembly{symbols: map[string]*symbol{}}
	p.assembled = a
	if p.Standard || p.hasForeignCode() {
		return a
	}
	for _, name := range p.SFiles {
		lines := a.read(p.Dir, name, 0)
		file := &assemblyFile{assembly: a, path: p.path(), macros: map[string][][]string{}}
		if !file.split(lines) {
			file.addWhole(lines)
		}
	}
	return a
}

func (a *assembly) digests() map[string]string {
	digests := map[string]string{}
	for name, s := range a.symbols {
		digests[name] = string(s.sum.Sum(nil))
	}
	return digests
}

// read returns the tokens of each line, without comments and with headers in place of their #include.
func (a *assembly) read(dir, name string, depth int) (lines [][]string) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	text, err := os.ReadFile(name)
	if err != nil || depth > deepestInclude {
		a.incomplete = a.incomplete || !slices.Contains(toolchainHeaders, filepath.Base(name))
		return [][]string{{"#", "include", filepath.Base(name)}}
	}
	for _, line := range tokenise(string(text)) {
		if len(line) == 3 && line[0] == "#" && line[1] == "include" {
			lines = append(lines, a.read(dir, strings.Trim(line[2], `"`), depth+1)...)
		} else {
			lines = append(lines, line)
		}
	}
	return lines
}

// tokenise splits text as Go's assembler does.
func tokenise(text string) (lines [][]string) {
	var s scanner.Scanner
	s.Init(strings.NewReader(text))
	s.Whitespace = 1<<'\t' | 1<<'\r' | 1<<' '
	s.Mode = scanner.GoTokens &^ scanner.ScanRawStrings
	s.Error = func(*scanner.Scanner, string) {} // the build reports those
	s.IsIdentRune = func(r rune, i int) bool { return startsName(r) || i > 0 && unicode.IsDigit(r) }
	var line []string
	for kind := s.Scan(); ; kind = s.Scan() {
		switch last := len(line) - 1; {
		case kind != '\n' && kind != scanner.EOF:
			line = append(line, s.TokenText())
			// Only a macro with no space before its parenthesis has parameters.
			if len(line) == 3 && line[1] == "define" && s.Peek() != '(' {
				line = append(line, " ")
			}
		case kind == '\n' && last >= 0 && line[last] == `\`:
			line[last] = ";"
		case last >= 0:
			lines, line = append(lines, line), nil
		}
		if kind == scanner.EOF {
			return lines
		}
	}
}

func startsName(r rune) bool { return unicode.IsLetter(r) || r == '_' || r == '·' || r == '∕' }

// An assemblyFile shares out the lines of one file among its symbols.
type assemblyFile struct {
	*assembly
	path string
	// macros has each name's #define and #undef lines so far, each after its conditions.
	macros map[string][][]string
	// conditions are the open #ifdef, #ifndef and #else lines.
	conditions [][]string
}

func defines(token string) bool { return token == "TEXT" || token == "DATA" || token == "GLOBL" }

// split reports false if it cannot tell which symbol a line belongs to.
func (f *assemblyFile) split(lines [][]string) bool {
	var function *symbol
	var functionConditions []string
	for _, line := range lines {
		if line[0] == "#" {
			if slices.ContainsFunc(line, defines) {
				return false
			}
			f.directive(line)
			continue
		}
		conditions, owner := slices.Concat(f.conditions...), function
		if defines(line[0]) && len(line) > 2 && f.macros[line[1]] == nil {
			owner = f.define(line[1], line[2] == "<")
		} else if defines(line[0]) || !hasPrefix(conditions, functionConditions) {
			return false
		}
		if owner == nil || slices.ContainsFunc(line[1:], defines) || line[0] != "TEXT" && owner != function && hasSeveral(line) {
			return false
		}
		if line[0] == "TEXT" {
			function, functionConditions = owner, conditions
		}
		f.add(owner, append(conditions, line...), map[string]bool{})
	}
	return true
}

func hasPrefix(tokens, prefix []string) bool {
	return len(tokens) >= len(prefix) && slices.Equal(tokens[:len(prefix)], prefix)
}

// hasSeveral reports a line with more than one statement.
func hasSeveral(line []string) bool { return slices.Contains(line[:len(line)-1], ";") }

func (f *assemblyFile) directive(line []string) {
	open := len(f.conditions)
	switch verb := strings.Join(line[:min(2, len(line))], ""); {
	case verb == "#ifdef" || verb == "#ifndef":
		f.conditions = append(f.conditions, line)
	case verb == "#else" && open > 0:
		f.conditions[open-1] = slices.Concat(f.conditions[open-1], line)
	case verb == "#endif" && open > 0:
		f.conditions = f.conditions[:open-1]
	case (verb == "#define" || verb == "#undef") && len(line) > 2:
		f.macros[line[2]] = append(f.macros[line[2]], append(slices.Concat(f.conditions...), line...))
	}
}

// add makes a line, and the macros that it names, part of a symbol.
func (f *assemblyFile) add(s *symbol, line []string, expanded map[string]bool) {
	_, _ = io.WriteString(s.sum, strings.Join(line, " ")+"\n")
	for _, token := range line {
		if strings.IndexFunc(token, startsName) != 0 {
			continue
		}
		s.names[f.key(token)] = true
		if definitions := f.macros[token]; definitions != nil && !expanded[token] {
			expanded[token] = true
			for _, definition := range definitions {
				f.add(s, definition, expanded)
			}
		}
	}
}

// addWhole lets every name in a file stand for all of it, as when macros define its functions.
func (f *assemblyFile) addWhole(lines [][]string) {
	whole := &symbol{sum: sha256.New(), names: map[string]bool{}}
	f.macros = nil
	for _, line := range lines {
		f.add(whole, line, nil)
	}
	for name := range whole.names {
		if !strings.HasSuffix(name, private) {
			s := f.symbol(name)
			_, _ = s.sum.Write(whole.sum.Sum(nil))
			maps.Copy(s.names, whole.names)
		}
	}
}

func (f *assemblyFile) define(token string, static bool) *symbol {
	key := f.key(token)
	s := f.symbol(key)
	s.shared = s.shared || !static && strings.HasSuffix(key, private)
	return s
}

func (a *assembly) symbol(key string) *symbol {
	if a.symbols[key] == nil {
		a.symbols[key] = &symbol{sum: sha256.New(), names: map[string]bool{}}
	}
	return a.symbols[key]
}

var symbolSpelling = strings.NewReplacer("·", ".", "∕", "/")

// key also notes the symbols of other packages.
func (f *assemblyFile) key(token string) string {
	if !strings.Contains(token, "·") {
		return token + private
	}
	name := symbolSpelling.Replace(token)
	for _, own := range []string{".", f.path + "."} {
		if rest, ok := strings.CutPrefix(name, own); ok {
			return rest
		}
	}
	if !slices.Contains(f.foreign, name) {
		f.foreign = append(f.foreign, name)
	}
	return name + private
}

// declarationsBehind lists the declarations that a name in assembly may stand
// for. go_asm.h has const_C for a constant, and T_field and T__size for a struct.
func declarationsBehind(key string) []string {
	names := []string{key}
	name, plain := strings.CutSuffix(key, private)
	if !plain {
		return names
	}
	if constant, ok := strings.CutPrefix(name, "const_"); ok {
		names = append(names, constant)
	}
	for i, r := range name {
		if r == '_' && i > 0 {
			names = append(names, name[:i])
		}
	}
	return names
}
