package job

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/input/glob"
	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/report"
)

// Loosens records a way in which the change itself weakens the gate.
func (j *Job) Loosens(how string) {
	how = j.Blanker.Text(how)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.loosened = appendNew(j.loosened, how)
}

// compareSettings finds how the change loosens the settings file, and drops the
// acceptances that are not its own. A forgotten one would accept every later slowdown.
func (j *Job) compareSettings(ctx context.Context) {
	if j.SettingsFile == "" {
		return
	}
	// A version with a mistake still has what could be read, and the change may be what mends it.
	base, _ := settings.Load(filepath.Join(j.Sides[Base].Tree.Root, j.SettingsFile), nil)
	head, _ := settings.Load(filepath.Join(j.Sides[Head].Tree.Root, j.SettingsFile), nil)
	for _, way := range settings.Loosened(base, head) {
		j.Loosens(j.SettingsFile + " " + way)
	}
	// The checkout may be at neither side. What has been committed there belongs to some other change.
	var others []compare.Acceptance
	if j.Repo.Tracks(ctx, j.SettingsFile) && !slices.Contains(j.Repo.Edited(ctx), j.SettingsFile) {
		checkout, _ := settings.Load(filepath.Join(j.Repo.Root, j.SettingsFile), nil)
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
func (j *Job) noteLapsed(a *compare.Analysis) {
	for _, lapsed := range j.lapsed {
		blocked := func(c compare.Case) bool {
			matches := glob.Group(lapsed.Group, c.Group) && glob.Name(lapsed.Name, c.Name)
			return matches && c.Verdict == compare.Worse && !c.Accepted
		}
		if slices.ContainsFunc(a.Cases, blocked) {
			j.Note(report.NoEffect, "the [[accept]] for %s belongs to another change; "+
				"to accept this slowdown too, give it a new reason",
				settings.Describe(lapsed.Selector))
		}
	}
}
