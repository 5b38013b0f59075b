package tare

import (
	"os"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/secret"
	"github.com/tare-bench/tare/report"
)

// newBlanker knows the variables that tare inherited, and all that the options add.
func newBlanker(o ABOptions) *secret.Blanker {
	env := slices.Concat(os.Environ(), o.Build.Env, o.Base.Build.Env, o.Head.Build.Env)
	for _, variant := range o.Variants {
		env = append(env, variant.Env...)
	}
	return secret.New(env)
}

// startBlanking gives a new job its blanker, and puts that before the caller's Progress.
func (j *job) startBlanking() {
	j.blanker = newBlanker(j.ABOptions)
	tell := j.Progress
	j.Progress = func(p Progress) {
		p.Current = j.blanker.Name(p.Current)
		p.Warning = j.hide(p.Warning)
		p.Notice = j.hide(p.Notice)
		tell(p)
	}
}

func (j *job) hide(text string) string { return j.blanker.Text(text) }

// blankResult is deferred by AB.
func (j *job) blankResult(_ **compare.Analysis, err *error) {
	*err = j.blanker.Error(*err)
}

// blankSides returns the two sides' reports without their secrets. The cases given are left as they are.
func (j *job) blankSides(base, head *report.Report) (_, _ *report.Report) {
	for _, r := range []*report.Report{base, head} {
		for i := range r.Cases {
			r.Cases[i].Name = j.blanker.Name(r.Cases[i].Name)
			r.Cases[i].Source = j.blanker.Name(r.Cases[i].Source)
			r.Cases[i].Message = j.hide(r.Cases[i].Message)
		}
	}
	return base, head
}

// commandName is what a command without a name of its own is called.
func (j *job) commandName(c Command) string {
	return j.hide(strings.TrimSpace(c.Line))
}
