package harness

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/command/shell"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/report"
)

// takeTurns is for a suite that the hook cannot steer. Its sides take turns at whole runs, as a parsed command's do.
func (s *Subject) takeTurns(p *pair) (engine.Suite, error) {
	s.Note(report.HowMeasured, "%s is run as a whole, and the sides take turns, which is far less precise: %s",
		p.group, p.unfit())
	dir, err := os.MkdirTemp(s.Space.WorkDir, "results")
	if err != nil {
		return nil, err
	}
	sh, err := shell.New(s.TimeoutOfSuite(), s.AddNote)
	if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, sh.Close)
	c := &shell.Command{Name: p.group, Parse: true}
	c.Keep = func(id report.Identity) bool { return s.selects(id.Group, id.Name) }
	for side, program := range p.programs {
		if program.isBroken() {
			c.Sides[side].Broken = program.Broken
		} else if program != nil {
			result := filepath.Join(dir, engine.SideName(side))
			args, env := program.Whole.Command(result)
			c.Sides[side] = shell.Side{
				Line: cmdline.Line(args...), Dir: program.Dir, Env: slices.Concat(program.Env, env), Result: result,
			}
			c.Identify = func(parsed report.Case) report.Identity {
				return report.Identity{Group: p.group, Name: program.Whole.Name(parsed), Params: s.params()}
			}
		}
	}
	program := sh.Program(c)
	program.Group, program.Params = p.group, s.params()
	program.FixedLayout = p.fixedLayout
	program.Lacks = [2]bool{p.programs[engine.Base] == nil, p.programs[engine.Head] == nil}
	return program, nil
}
