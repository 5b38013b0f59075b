package format

import (
	"maps"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/benchtext"
	"github.com/tare-bench/tare/report"
)

// goProcs are the values of GOMAXPROCS that a file is known to have run with.
// go test appends one to a name unless it is 1, so "size-8" may be either.
type goProcs struct {
	known map[string]bool
	// params is shared by all the cases with one value.
	params map[string]map[string]string
}

// cutProcs splits off what could be a GOMAXPROCS suffix.
func cutProcs(name string) (stem, procs string) {
	stem = strings.TrimRight(name, "0123456789")
	if procs = name[len(stem):]; procs == "" || procs[0] == '0' || len(procs) > 4 || !strings.HasSuffix(stem, "-") {
		return name, ""
	}
	return stem[:len(stem)-1], procs
}

func findProcs(cases []*goCase, failures []*goFailure, books map[string]*benchtext.Book) *goProcs {
	p := &goProcs{known: map[string]bool{}, params: map[string]map[string]string{}}
	endings, bare := map[string]int{}, map[[2]string]bool{}
	for _, c := range cases {
		stem, procs := cutProcs(c.name)
		switch endings[procs]++; {
		case procs == "":
			p.known["1"], bare[[2]string{c.pkg, c.name}] = true, true
		case books[c.pkg].Describes(stem) && !books[c.pkg].Describes(c.name):
			p.known[procs] = true
		case !strings.Contains(stem, "/"):
			p.known[procs] = true // a function's name has no hyphen
		}
	}
	// Under -cpu 1,4 each name comes once bare and once with the suffix, unless one of the two failed.
	twins := map[string]int{}
	for _, c := range cases {
		if stem, procs := cutProcs(c.name); procs != "" && bare[[2]string{c.pkg, stem}] {
			twins[procs]++
		}
	}
	for procs, n := range endings {
		if procs != "" && (n == len(cases) || 3*twins[procs] >= 2*len(bare) && len(bare) > 0) {
			p.known[procs] = true
		}
	}
	for _, f := range failures {
		if stem, procs := cutProcs(f.name); procs != "" && !strings.Contains(stem, "/") {
			p.known[procs] = true
		}
	}
	return p
}

// identify strips a suffix only if it is known to be in force. siblings are the package's names.
func (p *goProcs) identify(pkg, source string, siblings map[string]*goCase) report.Identity {
	name, procs := cutProcs(source)
	// With -cpu 1,4 there may be "size-4" and "size-4-4".
	// go test never writes "-1", but tare does after a top-level name such as "sha-256".
	if !p.known[procs] || procs == "1" && strings.Contains(name, "/") || p.known["1"] && siblings[source+"-"+procs] != nil {
		name, procs = source, "1"
	}
	return p.identity(pkg, name, procs)
}

func (p *goProcs) identity(pkg, name, procs string) report.Identity {
	id := report.Identity{Group: pkg, Name: name}
	if short := strings.TrimPrefix(id.Name, "Benchmark"); short != "" && short[0] != '/' {
		id.Name = short
	}
	if p.known[procs] && p.params[procs] == nil {
		p.params[procs] = map[string]string{"cpu": procs}
	}
	id.Params = p.params[procs]
	return id
}

// identifyFailure gives the cases that a failure stands for. One in a
// benchmark's first call is printed without a suffix, and holds for all.
func (p *goProcs) identifyFailure(f *goFailure, siblings map[string]*goCase) (ids []report.Identity) {
	if f.name == "" {
		return []report.Identity{{Group: f.pkg, Name: "(package)"}}
	}
	if _, procs := cutProcs(f.name); p.known[procs] || len(p.known) == 0 {
		return []report.Identity{p.identify(f.pkg, f.name, siblings)}
	}
	for _, procs := range slices.Sorted(maps.Keys(p.known)) {
		ids = append(ids, p.identity(f.pkg, f.name, procs))
	}
	return ids
}
