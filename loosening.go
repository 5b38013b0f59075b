package tare

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/input/glob"
	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/subject/golang/gosrc"
)

// loosens records a way in which the change itself weakens the gate.
func (j *job) loosens(how string) {
	how = j.hide(how)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.loosened = appendNew(j.loosened, []string{how})
}

// compareSettings finds how the change loosens the settings file, and drops the
// acceptances that are not its own. A forgotten one would accept every later slowdown.
func (j *job) compareSettings(ctx context.Context) {
	if j.SettingsFile == "" || len(j.Versus) > 0 {
		return
	}
	// A version with a mistake still has what could be read, and the change may be what mends it.
	base, _ := settings.Load(filepath.Join(j.sides[engine.Base].tree.Root, j.SettingsFile), nil)
	head, _ := settings.Load(filepath.Join(j.sides[engine.Head].tree.Root, j.SettingsFile), nil)
	for _, way := range settings.Loosened(base, head) {
		j.loosens(j.SettingsFile + " " + way)
	}
	// The checkout may be at neither side. What has been committed there belongs to some other change.
	var others []compare.Acceptance
	if j.repo.Tracks(ctx, j.SettingsFile) && !slices.Contains(j.repo.Edited(ctx), j.SettingsFile) {
		checkout, _ := settings.Load(filepath.Join(j.repo.Root, j.SettingsFile), nil)
		others = checkout.Policy.Accept
	}
	count := func(list []compare.Acceptance, a compare.Acceptance) int {
		return len(slices.DeleteFunc(slices.Clone(list), func(other compare.Acceptance) bool { return other != a }))
	}
	var holding []compare.Acceptance
	for _, a := range j.Policy.Accept {
		added := count(head.Policy.Accept, a) > count(base.Policy.Accept, a)
		if added || !slices.Contains(base.Policy.Accept, a) && !slices.Contains(others, a) {
			holding = append(holding, a)
		} else {
			j.lapsed = append(j.lapsed, a)
		}
	}
	j.Policy.Accept = holding
}

// noteLapsed tells whoever is blocked why an acceptance in the file did not help.
func (j *job) noteLapsed(a *compare.Analysis) {
	for _, lapsed := range j.lapsed {
		blocked := func(c compare.Case) bool {
			return c.Verdict == compare.Worse && !c.Accepted && glob.Group(lapsed.Group, c.Group) && glob.Name(lapsed.Name, c.Name)
		}
		if slices.ContainsFunc(a.Cases, blocked) {
			j.note(fmt.Sprintf("the [[accept]] for %s belongs to another change; to accept this slowdown too, give it a new reason", settings.Describe(lapsed.Selector)))
		}
	}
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
