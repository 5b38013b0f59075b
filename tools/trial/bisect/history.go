package main

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare-bench/tare/tools/trial/fixture"
)

const commits = 64

// The library is the toolchain's own text/scanner, and its input is its own source.
const benchmark = `package scanner

import (
	"bytes"
	_ "embed"
	"testing"
)

//go:embed input.txt
var input []byte

func BenchmarkScan(b *testing.B) {
	s, r := new(Scanner), new(bytes.Reader)
	for range b.N {
		r.Reset(input)
		Count(s, r)
	}
}
`

// Scanning 105 times in place of 100 is 5% more of all that it does.
const count = `package scanner

import "bytes"

var owed, Tokens int

func Count(s *Scanner, r *bytes.Reader) {
	for owed += %d; owed >= 100; owed -= 100 {
		r.Seek(0, 0)
		for s.Init(r); s.Scan() != EOF; {
			Tokens++
		}
	}
}
`

// An innocent edit changes the length of a branch that is never taken, in a function that the
// benchmark reaches. That moves the rest of the function, and all code after it.
var cool = []string{"Init", "error", "scanString", "scanEscape", "scanDigits", "scanNumber", "digits"}

// The benchmark spends its time in these. Moving their loops can cost as much as the plant.
var hot = []string{"Scan", "next", "scanIdentifier", "scanComment", "Peek"}

// A history is the state of the repository as it is being written.
type history struct {
	// library has scanner.go, and sites its functions.
	library map[string]string
	sites   []fixture.Site
	// padding has the number of statements in each function's dead branch.
	padding map[string]int
	work    int
	readme  int
	broken  bool
}

// write makes a repository with a first commit and 64 more. It returns their IDs and the culprit's place.
// Three do not build. They are not the culprit or its parent, which no search could then confirm.
func write(ctx context.Context, dir string, number int, edited []string) (ids []string, culprit int, err error) {
	random := rand.New(rand.NewPCG(uint64(number), 64))
	h := history{padding: map[string]int{}, work: 100}
	goroot, err := fixture.Command(ctx, dir, "go", "env", "GOROOT")
	if err != nil {
		return nil, 0, err
	}
	folder := filepath.Join(strings.TrimSpace(string(goroot)), "src/text/scanner")
	if h.library, h.sites, err = fixture.Read(folder, "scanner.go"); err != nil {
		return nil, 0, err
	}
	for _, name := range edited {
		h.padding[name] = 1
	}
	culprit = 1 + random.IntN(commits)
	broken := slices.DeleteFunc(random.Perm(commits), func(i int) bool { return i == 0 || i == culprit || i == culprit-1 })[:3]
	for i := range commits + 1 {
		if h.broken = slices.Contains(broken, i); i == culprit {
			h.work = 105
		}
		if random.IntN(5) == 0 {
			h.readme++
		} else {
			name := edited[random.IntN(len(edited))]
			h.padding[name] = 1 + (h.padding[name]+random.IntN(5))%6
		}
		id, err := h.commit(ctx, dir)
		if err != nil {
			return nil, 0, err
		}
		ids = append(ids, id)
	}
	return ids, culprit, nil
}

// commit adds the present state, in which the library has its dead branches.
func (h history) commit(ctx context.Context, dir string) (string, error) {
	branches := map[fixture.Site]string{}
	for _, site := range h.sites {
		if length := h.padding[strings.TrimPrefix(site.Name, "Scanner.")]; length > 0 {
			branch := "\n\tif Trace != 0 {\n"
			for i := range length {
				branch += fmt.Sprintf("\t\tTraced[%d] += Trace * %d\n", i, 1000+i)
			}
			branches[site] = branch + "\t}"
		}
	}
	if len(branches) != len(h.padding) {
		return "", fmt.Errorf("text/scanner lacks some of %v", slices.Sorted(maps.Keys(h.padding)))
	}
	files := map[string]string{
		"go.mod": "module scanner\n\ngo 1.25\n", "README.md": fmt.Sprintln("Edition", h.readme),
		"input.txt": h.library["scanner.go"], "count.go": fmt.Sprintf(count, h.work), "scanner_test.go": benchmark,
		"scanner.go": fixture.Insert(h.library, branches)["scanner.go"] + "\nvar Trace int\n\nvar Traced [8]int\n",
	}
	if h.broken {
		files["count.go"] += "\nvar _ = undefined\n"
	}
	return fixture.Commit(ctx, dir, files)
}
