package harness

// This file gives a compiled suite its layouts, or else has its verdicts allow for the lack of them.

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/harness/layout"
	"github.com/tare-bench/tare/report"
)

// varyLayout sets the layouts of a pair's programs, and whether some of their changed code has none.
func (s *Subject) varyLayout(ctx context.Context, p *pair) {
	base, head := p.programs[job.Base], p.programs[job.Head]
	if !head.works() || !base.works() && !s.Alone() {
		return
	}
	libraries := s.differingLibraries(p)
	if obstacle := s.makeLayouts(ctx, p, libraries); obstacle != nil && s.compiledCodeDiffers(p, libraries) {
		p.fixedLayout = true
		s.Note(report.HowMeasured, "the layout of %s cannot be varied, since %s", p.group, s.Shorten(obstacle.Error()))
	}
}

// compiledCodeDiffers is false where the sides have the same luck anyway, as when only their data differs.
func (s *Subject) compiledCodeDiffers(p *pair, libraries []string) bool {
	if s.Alone() || len(libraries) > 0 {
		return true
	}
	base, head := s.sites[job.Base].Tree, s.sites[job.Head].Tree
	name, _ := head.OwnName(p.programs[job.Head].Executable)
	return !head.RunsAlike(base, name)
}

// makeLayouts returns what keeps the sides from having any, if something does.
func (s *Subject) makeLayouts(ctx context.Context, p *pair, libraries []string) error {
	switch compiled := p.programs[job.Head].Executable != ""; {
	case !compiled && len(libraries) > 0:
		return errors.New("the change is in the compiled module " + path.Base(libraries[0]))
	case !compiled:
		return nil
	case p.unfit() != "":
		return errors.New("it runs as a whole")
	}
	var all [2]*layout.Program
	for side, program := range p.programs {
		if program == nil {
			continue
		}
		var own []string
		for _, name := range libraries {
			if program.used[name] {
				own = append(own, s.sites[side].Tree.OwnPath(name))
			}
		}
		var err error
		all[side], err = s.layouts.Of(ctx, layout.Build{
			Executable: program.Executable, Libraries: own, Env: program.Env, LinkOf: program.LinkOf,
		}, all[1-side])
		if err != nil {
			return err
		}
	}
	for side, program := range p.programs {
		if program != nil {
			program.layouts = all[side]
		}
	}
	return nil
}

// differingLibraries has the names, as by OwnName, of the shared libraries and other programs that hold some of the change.
func (s *Subject) differingLibraries(p *pair) []string {
	if s.Alone() || p.programs[job.Base].used == nil {
		return nil
	}
	names := slices.DeleteFunc(s.differing(p), func(name string) bool {
		return !layout.IsLinked(s.sites[job.Base].Tree.OwnPath(name)) && !layout.IsLinked(s.sites[job.Head].Tree.OwnPath(name))
	})
	for side, program := range p.programs {
		own, _ := s.sites[side].Tree.OwnName(program.Executable)
		names = slices.DeleteFunc(names, func(name string) bool { return name == own })
	}
	slices.Sort(names)
	return names
}

// NotLinked is the error of a Program's LinkOf for a file whose link is not known.
func NotLinked(file string) error { return fmt.Errorf("tare has not linked %s", filepath.Base(file)) }
