package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/sys/git"
)

const candidatesHelp = `
Several HEADs, among which "." is the working tree, are each compared with BASE
and shown in one table. So are --vs a,b,c and a repeated --head-cmd or --jar.
That table has the formats text, markdown, json and html, and cannot be combined
with --shard, --costs, --last or --plots.
`

const (
	// workingTree stands for that among several revisions. No branch or tag can have this name.
	workingTree = "."
	// savedCandidates begins the names of the saved files. Scripts take all that begin with "ab" for analyses.
	savedCandidates = "candidates"
)

// candidateFormats are those that a table of candidates has.
var candidateFormats = []string{"text", "markdown", "json", "html"}

// candidateFlags are the versions to compare with base, if there are several.
type candidateFlags struct {
	revisions, commands, jars []string
	siblings                  bool
}

func (c *candidateFlags) given() bool {
	return len(c.revisions) > 0 || len(c.commands) > 0 || len(c.jars) > 0 || c.siblings
}

// takeCandidates returns the arguments that are left for base and head.
func (f *abFlags) takeCandidates(flags *pflag.FlagSet, args []string) ([]string, error) {
	c := &f.several
	c.siblings = len(f.ab.Versus) > 2
	c.commands = takeRepeated(flags, "head-cmd")
	c.jars = takeRepeated(flags, "jar")
	if len(args) > 2 {
		c.revisions = args[1:]
		args = args[:1]
	}
	if slices.Contains(slices.Concat(c.revisions, c.commands, c.jars), "") {
		return nil, errors.New("a candidate is empty; is a variable unset?")
	}
	if len(c.revisions) > 0 && len(c.commands) > 0 || len(c.jars) > 0 && len(c.revisions)+len(c.commands) > 0 {
		return nil, errors.New("the candidates can be revisions, commands or JARs, but only one of these")
	}
	return args, nil
}

// takeRepeated returns the values of a flag that has been given several, and leaves the flag as if it had one.
func takeRepeated(flags *pflag.FlagSet, name string) []string {
	if overwritten(flags, name) == "" {
		return nil
	}
	value := flags.Lookup(name).Value.(*countedValue)
	texts := value.texts
	value.texts = texts[:1]
	return texts
}

// candidates gives each all that the flags say of head.
func (c *candidateFlags) candidates(head tare.Side) (candidates []tare.Candidate) {
	for _, revision := range c.revisions {
		candidate := tare.Candidate{Side: head}
		if revision != workingTree {
			candidate.Revision = revision
		}
		candidates = append(candidates, candidate)
	}
	for _, command := range c.commands {
		candidates = append(candidates, tare.Candidate{Side: head, Command: command})
	}
	for _, jar := range c.jars {
		candidate := tare.Candidate{Name: jar, Side: head}
		candidate.Jar = jar
		candidates = append(candidates, candidate)
	}
	return candidates
}

// runCandidates saves the result in repo, unless that is nil.
func (f *abFlags) runCandidates(cmd *cobra.Command, progress *progress, repo *git.Repo) error {
	var set *compare.CandidateSet
	err := f.output.checkCandidates()
	if err == nil {
		set, err = tare.ABCandidates(cmd.Context(), f.ab, f.several.candidates(f.ab.Head)...)
	}
	progress.stop()
	if set == nil {
		return err
	}
	for _, c := range set.Candidates {
		if c.Analysis != nil {
			recordArguments(cmd, c.Analysis)
		}
	}
	tell := f.save(cmd, repo, savedCandidates, "the analyses were", func(w io.Writer) error {
		return render.CandidatesJSON(w, set)
	})
	defer tell()
	return f.output.deliverCandidates(cmd, set, err)
}

// checkCandidates refuses what only a single analysis has. It follows check.
func (o *output) checkCandidates() error {
	for _, format := range o.format.allowed {
		if o.wants(format) && !slices.Contains(candidateFormats, format) {
			return fmt.Errorf("the format %s holds one candidate; for several, there are %s",
				format, strings.Join(candidateFormats, ", "))
		}
	}
	if o.plots != "" {
		return errors.New("--plots shows one candidate, and cannot be combined with several")
	}
	return nil
}

// deliverCandidates is deliver for several candidates.
func (o *output) deliverCandidates(cmd *cobra.Command, set *compare.CandidateSet, jobErr error) error {
	encode := func(w io.Writer, format string) (err error) {
		switch format {
		case "html":
			err = render.CandidatesHTML(w, set)
		case "json":
			err = render.CandidatesJSON(w, set)
		case "markdown":
			_, err = w.Write(render.CandidatesMarkdown(set, o.full))
		default:
			_, err = w.Write(render.CandidatesText(set, o.screen(w)))
		}
		return err
	}
	err := errors.Join(o.writeAll(cmd, encode), jobErr)
	if err == nil && !set.Gate.Passed {
		return errGate
	}
	return err
}
