package main

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/tools/trial/fixture"
)

// suites has twelve workloads for each harness, in a folder of its name.
//
//go:embed testdata/harnesses
var suites embed.FS

const (
	workloadCount = 12
	// toolMoved is tare on an edit that plants nothing, and toolOwn the harness's own comparison.
	toolMoved = "moved code"
	toolOwn   = "its own"
)

// A harness is one of those that tare finds by itself.
type harness struct {
	name string
	// dead returns a function that never runs, with so many statements.
	dead func(name string, statements int) string
	// install, if set, is the command that the suite's own folder needs first.
	install string
	own     ownComparison
}

var harnesses = []harness{
	{
		name: "google-benchmark",
		dead: func(name string, n int) string {
			return fmt.Sprintf("void %s(volatile int* x) { %s }", name, strings.Repeat("*x += 3; ", n))
		},
		own: comparePy, install: "cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build",
	},
	{
		name: "criterion",
		dead: func(name string, n int) string {
			return fmt.Sprintf("fn %s() { %s }", name, strings.Repeat("std::hint::black_box(3); ", n))
		},
		own: criterionBaseline, install: "cargo bench --bench suite --no-run",
	},
	{
		name: "pytest",
		dead: func(name string, n int) string {
			return fmt.Sprintf("def %s(x):%s", name, strings.Repeat("\n    x += 3", n))
		},
		own: pytestCompare,
	},
	{
		name: "vitest",
		dead: func(name string, n int) string {
			return fmt.Sprintf("export function %s(x) { %s }", name, strings.Repeat("x.y += 3; ", n))
		},
		own: vitestCompare, install: "npm install",
	},
}

// harnessParts lists the parts for the harnesses, and how many runs each gets.
func harnessParts() (all []scheduled) {
	for _, h := range harnesses {
		for _, load := range []string{idle, bursty} {
			all = append(all,
				scheduled{part{h.name, toolTare, load}, 4},
				scheduled{part{h.name, toolMoved, load}, 10},
				scheduled{part{h.name, toolOwn, load}, 1})
		}
	}
	return all
}

var moveMark = regexp.MustCompile(`(?m)^(//|#) MOVE$`)

// files returns the suite with some percentages of more work. Its dead code goes by the seed.
func (h harness) files(planted []int, seed uint64) (map[string]string, error) {
	random := rand.New(rand.NewPCG(seed, 0))
	files := map[string]string{".gitignore": "build\ntarget\nnode_modules\n__pycache__\nresults\n"}
	root := path.Join("testdata/harnesses", h.name)
	return files, fs.WalkDir(suites, root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := suites.ReadFile(file)
		var names []string
		text := moveMark.ReplaceAllStringFunc(string(data), func(string) string {
			names = append(names, fmt.Sprint("dead", len(names)))
			return h.dead(names[len(names)-1], 1+random.IntN(40))
		})
		// Rust's linker would drop what nothing names.
		if path.Ext(file) == ".rs" && len(names) > 0 {
			text += fmt.Sprintf("pub static DEAD: [fn(); %d] = [%s];\n", len(names), strings.Join(names, ", "))
		}
		percentages := strings.Join(each(planted, strconv.Itoa), ", ")
		files[strings.TrimPrefix(file, root+"/")] = strings.Replace(text, "PLANTED", percentages, 1)
		return err
	})
}

// harness takes one run. Every other workload gets 5% more work, and which ones changes from run to run.
func (l *lab) harness(ctx context.Context, h harness, p part, number int) (run, error) {
	planted := make([]int, workloadCount)
	for i := range planted {
		if p.Tool != toolMoved {
			planted[i] = 5 * ((i + number) % 2)
		}
	}
	base, err := h.files(make([]int, workloadCount), 0)
	if err != nil {
		return run{}, err
	}
	head, err := h.files(planted, uint64(1+number))
	if err != nil {
		return run{}, err
	}
	// One folder serves all runs, as a user's checkout does, and so keeps the dependencies.
	dir := filepath.Join(l.dir, h.name)
	if err := os.RemoveAll(filepath.Join(dir, ".git")); err != nil {
		return run{}, err
	}
	if _, err := fixture.Git(ctx, l.dir, "init", "-q", dir); err != nil {
		return run{}, err
	}
	var r run
	if p.Tool == toolOwn {
		r, err = h.compareByItself(ctx, p, dir, [2]map[string]string{base, head})
	} else {
		r, err = l.compareByTare(ctx, h, p, dir, [2]map[string]string{base, head})
	}
	if err == nil && len(r.Cases) != workloadCount {
		return r, fmt.Errorf("%s has given %d results for %d workloads", p.Tool, len(r.Cases), workloadCount)
	}
	for i, o := range r.Cases {
		index, _ := strconv.Atoi(workloadNumber.FindString(o.Name))
		r.Cases[i].Planted = planted[index]
	}
	return r, err
}

var workloadNumber = regexp.MustCompile(`\d+`)

func (l *lab) compareByTare(ctx context.Context, h harness, p part, dir string, sides [2]map[string]string) (run, error) {
	if err := fixture.Write(dir, sides[0]); err != nil {
		return run{}, err
	}
	// Only Node's packages are the user's to install.
	if h.name == "vitest" {
		if _, err := fixture.Command(ctx, dir, "sh", "-c", h.install); err != nil {
			return run{}, err
		}
	}
	for _, args := range [][]string{{"add", "--all"}, {"commit", "-qm", "base"}} {
		if _, err := fixture.Git(ctx, dir, args...); err != nil {
			return run{}, err
		}
	}
	if err := fixture.Write(dir, sides[1]); err != nil {
		return run{}, err
	}
	stop, err := p.disturb(ctx)
	if err != nil {
		return run{}, err
	}
	defer stop()
	return l.ab(ctx, p, dir, "HEAD")
}

// harnessesTable has a row for each part. The time leaves out the builds.
func (l runLog) harnessesTable() table {
	t := newTable("Harness", "Tool", "Load", "Runs", "+5% found", "Unchanged: `same`", "Unchanged: `worse` or `better`",
		"Not on one CPU", "Mean time")
	for _, s := range harnessParts() {
		runs := l.of(s.part)
		if len(runs) == 0 {
			continue
		}
		same := runs.share(planted(0), is(compare.Same))
		if s.Tool == toolOwn {
			same = none
		}
		var measuring float64
		for _, r := range runs {
			measuring += (r.Seconds - r.Building) / float64(len(runs))
		}
		t.add(s.Experiment, s.Tool, s.Load, fmt.Sprint(len(runs)), runs.share(planted(5), is(compare.Worse)), same,
			runs.share(planted(0), is(compare.Worse, compare.Better)),
			runs.share(outcome.measured, outcome.byWallClock), seconds(measuring))
	}
	return t
}
