package tare

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/gosrc"
)

// loosens records a way in which the change itself weakens the gate.
func (j *job) loosens(how string) {
	how = j.hide(how)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.loosened = appendNew(j.loosened, []string{how})
}

// noteConstrained points out the benchmarks that head still has, but behind a build constraint that base lacks.
func (j *job) noteConstrained(b packageBuild) {
	base, head := b.targets[engine.Base], b.targets[engine.Head]
	if base == nil || head == nil || !j.builtAlike() {
		return
	}
	lost := slices.DeleteFunc(slices.Clone(base.benchmarks), func(name string) bool {
		return slices.Contains(head.tests.Benchmarks, name) || j.rulesFor(b.group).of(caseName(name)).Exclude
	})
	if len(lost) == 0 {
		return
	}
	files, _ := filepath.Glob(filepath.Join(j.dirOf(engine.Head, head), "*_test.go"))
	all, err := gosrc.Read(files)
	for _, name := range lost {
		if err == nil && slices.Contains(all.Benchmarks, name) {
			j.loosens(fmt.Sprintf("head's build tags leave out %s", caseName(name)))
		}
	}
}
