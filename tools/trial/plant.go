package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"

	"github.com/tare-bench/tare/tools/trial/fixture"
)

//go:embed testdata/cpu/work.go
var cpuSource string

//go:embed testdata/wall/work.go
var wallSource string

// workloads has the source of each package.
var workloads = map[string]string{"cpu": cpuSource, "wall": wallSource}

const goMod = "module trial\n\ngo 1.25\n"

// An experiment says which workloads a run has, and what head does to them.
type experiment struct {
	packages []string
	// plants are the percentages of extra work, handed out in rotation.
	plants []int
	// changed gives head the wall workloads' own changes.
	changed bool
}

var experiments = map[string]experiment{
	"cpu":    {packages: []string{"cpu"}, plants: []int{0, 3, 5}},
	"wall":   {packages: []string{"wall"}, plants: []int{0, 5, 20}},
	"layout": {packages: []string{"cpu", "wall"}, plants: []int{0}},
	"lies":   {packages: []string{"wall"}, plants: []int{0}, changed: true},
}

var workloadName = regexp.MustCompile(`(?m)^func ([A-Z]\w*)\((?:b? ?B)?\) func\(\)`)

// Running an operation 105 times in place of 100 is 5% more of all that it does.
const plantSource = `
func planted(op func(), percent int) func() {
	owed := 0
	return func() {
		op()
		if owed += percent; owed >= 100 {
			owed -= 100
			op()
		}
	}
}
`

const benchmarkSource = `
func Benchmark%[1]s(b *testing.B) {
	op := planted(%[1]s(%[2]s), extra[%[1]q])
	b.ResetTimer()
	for range b.N {
		op()
	}
}
`

// side returns the files of one side of an experiment, and what is planted in them.
func (e experiment) side(head bool, number int) (map[string]string, map[string]int) {
	files := map[string]string{"go.mod": goMod}
	planted := map[string]int{}
	for _, pkg := range e.packages {
		source := workloads[pkg]
		// Half of the wall runs start from the changed versions, which wait and run in parallel.
		changed := e.changed && head || !e.changed && number%2 == 1
		plant := fmt.Sprintf("package %s\n\nconst changed = %t\n%s", pkg, changed, plantSource)
		plant += "\nvar extra = map[string]int{\n"
		tests := fmt.Sprintf("package %s\n\nimport \"testing\"\n", pkg)
		for i, m := range workloadName.FindAllStringSubmatch(source, -1) {
			if planted[m[1]] = 0; head {
				planted[m[1]] = e.plants[(i+number)%len(e.plants)]
			}
			plant += fmt.Sprintf("\t%q: %d,\n", m[1], planted[m[1]])
			tests += fmt.Sprintf(benchmarkSource, m[1], map[string]string{"wall": "b"}[pkg])
		}
		files[pkg+"/work.go"], files[pkg+"/plant.go"], files[pkg+"/work_test.go"] = source, plant+"}\n", tests
		if head {
			files[pkg+"/a_padding.go"] = padding(pkg, rand.New(rand.NewPCG(1, uint64(number))))
		}
	}
	return files, planted
}

// workloads takes one run of an experiment. Its time includes compiling the workloads and all linking.
func (l *lab) workloads(ctx context.Context, p part, number int) (run, error) {
	e := experiments[p.Experiment]
	// Each load has plants and padding of its own.
	number += map[string]int{bursty: 101, stolen: 202}[p.Load]
	base, head, err := l.sides()
	if err != nil {
		return run{}, err
	}
	baseFiles, _ := e.side(false, number)
	headFiles, planted := e.side(true, number)
	_, err = fixture.Commit(ctx, head, baseFiles)
	if err := errors.Join(err, fixture.Write(base, baseFiles), fixture.Write(head, headFiles)); err != nil {
		return run{}, err
	}
	stop, err := p.disturb(ctx)
	if err != nil {
		return run{}, err
	}
	defer stop()
	var r run
	// With --all, tare also measures the workloads that it can tell are unchanged, as the recipe does.
	switch p.Tool {
	case toolTare:
		r, err = l.ab(ctx, p, head, "HEAD", "--all")
	case toolOnePercent:
		r, err = l.ab(ctx, p, head, "HEAD", "--all", "--threshold=1%")
	default:
		r, err = l.benchstat(ctx, p, base, head)
	}
	for i := range r.Cases {
		r.Cases[i].Planted = planted[r.Cases[i].Name]
	}
	if err == nil && len(r.Cases) != len(planted) {
		err = fmt.Errorf("%d results for %d workloads", len(r.Cases), len(planted))
	}
	return r, err
}

// padding is code and data that is linked but never used, and moves all the rest.
func padding(pkg string, random *rand.Rand) string {
	var code, calls strings.Builder
	for i := range 1 + random.IntN(20) {
		fmt.Fprintf(&code, "\nvar table%d = [%d]byte{1}\n\n//go:noinline\nfunc pad%[1]d(n int) {\n",
			i, 1+random.IntN(3000))
		for range 1 + random.IntN(12) {
			fmt.Fprintf(&code, "\tprintln(%q, table%d[n])\n", strings.Repeat("x", random.IntN(90)), i)
		}
		code.WriteString("}\n")
		fmt.Fprintf(&calls, "\t\tpad%d(never)\n", i)
	}
	return fmt.Sprintf("package %s\n\nvar never int\n\nfunc init() {\n\tif never > 0 {\n%s\t}\n}\n%s",
		pkg, &calls, &code)
}
