package format

import (
	"cmp"
	"strings"

	"github.com/tare-bench/tare/report"
)

// outcome takes a line that says that a benchmark failed or was skipped.
func (s *goStream) outcome(text string) bool {
	f := &goFailure{pkg: s.pkg, status: report.Failed}
	switch kind, name, _ := strings.Cut(text, ": "); kind {
	case "--- SKIP", "--- FAIL":
		if f.name, _, _ = strings.Cut(name, " "); kind == "--- SKIP" {
			f.status = report.Skipped
		}
	case "panic", "fatal error":
		if f.name, f.message = cmp.Or(s.waiting, s.announced), text; f.name == "" {
			s.panic = text
		} else {
			s.accounted = true
		}
	}
	if !isBenchmarkName(f.name) {
		return false
	}
	s.noteFailure(f)
	if !s.open {
		s.orphans = append(s.orphans, f)
	}
	s.waiting, s.announced, s.failure, s.failed = "", "", f, s.failed || f.status == report.Failed
	return true
}

// mayBeOutcome spares outcome the lines of a log, by their first word.
func mayBeOutcome(word string) bool { return word == "---" || word == "panic:" || word == "fatal" }

// end takes go test's last line on a package.
func (s *goStream) end(failed bool, pkg, text string) {
	// Without a case to show for it, the package's missing results would pass as removed.
	if failed && (!s.failed || !s.accounted) {
		s.noteFailure(&goFailure{pkg: pkg, name: s.waiting, status: report.Failed, message: cmp.Or(s.panic, "FAIL "+text)})
		s.waiting = ""
	}
	s.giveUp()
	for _, f := range s.orphans {
		f.pkg = pkg
	}
	s.readEarly(pkg)
	s.open, s.failed, s.accounted, s.orphans, s.announced, s.panic = false, false, false, nil, "", ""
}

type goFailure struct {
	pkg, name, message string
	status             report.Status
}

func (g *goText) noteFailure(f *goFailure) {
	g.failures = append(g.failures, f)
	// addFailures marks each of its parents.
	records := 2 + strings.Count(f.name, "/")
	g.hold(0, entrySize*records+len(f.name)+len(f.message))
}

func (g *goText) addFailures(procs *goProcs) {
	parents, index := map[[2]string]bool{}, map[string]int{}
	markParents := func(pkg, name string) {
		for i := range name {
			if name[i] == '/' {
				parents[[2]string{pkg, name[:i]}] = true
			}
		}
	}
	for _, f := range g.failures {
		if f.status == report.Failed {
			markParents(f.pkg, f.name)
		}
	}
	for i, c := range g.cases {
		index[c.ID()] = i
	}
	for _, f := range g.failures {
		if g.err != nil {
			return
		}
		if parents[[2]string{f.pkg, f.name}] {
			continue // go test fails a parent along with its sub-benchmark
		}
		for _, id := range procs.identifyFailure(f, g.packages[f.pkg]) {
			declared := g.books[f.pkg].Of("Benchmark" + id.Name)
			if i, ok := index[id.ID()]; !ok && !declared.Filtered {
				index[id.ID()] = len(g.cases)
				c := report.Case{Identity: id, Source: f.name, Status: f.status, Message: f.message}
				declared.Apply(&c)
				g.keep(0, c)
			} else if ok && i < len(g.cases) && f.status == report.Failed {
				g.cases[i].Status, g.cases[i].Message = f.status, f.message
			}
		}
	}
}
